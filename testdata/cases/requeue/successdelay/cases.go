// Package successdelay has delays that success has too. Only one that is chosen for a failure is on by default.
package successdelay

import (
	"context"
	"time"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

// Shared has one return for both outcomes.
type Shared struct {
	client.Client
	Depot *depot.Client
}

func (r *Shared) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	err := r.Depot.Provision(ctx, w.Name, w.Spec.Size)
	if err != nil {
		ctrl.LoggerFrom(ctx).Error(err, "provisioning")
	}
	return ctrl.Result{RequeueAfter: time.Minute}, err
}

// Deferred adds its interval to every result.
type Deferred struct {
	client.Client
	Depot *depot.Client
}

func (r *Deferred) Reconcile(ctx context.Context, req ctrl.Request) (result ctrl.Result, _ error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	defer func() { result.RequeueAfter = time.Minute }()
	if err := r.Depot.Provision(ctx, w.Name, w.Spec.Size); err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, nil
}

// Shorter has one return, and another delay for a failure.
type Shorter struct {
	client.Client
	Depot *depot.Client
}

func (r *Shorter) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	result := ctrl.Result{RequeueAfter: time.Minute}
	err := r.Depot.Provision(ctx, w.Name, w.Spec.Size)
	if err != nil {
		result.RequeueAfter = time.Second
	}
	return result, err // expect: requeue/ignored-delay
}
