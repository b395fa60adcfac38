// Package exempt shows that exits which need no status count too.
package exempt

import (
	"context"
	"time"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

type NotFetched struct {
	client.Client
}

func (r *NotFetched) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	if err := r.Get(ctx, req.NamespacedName, &shopv1.Gadget{}); err != nil {
		return ctrl.Result{RequeueAfter: time.Minute}, client.IgnoreNotFound(err) // expect: requeue/ignored-delay
	}
	return ctrl.Result{}, nil
}

type NoPrimary struct {
	client.Client
	Depot *depot.Client
}

func (r *NoPrimary) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	if err := r.Depot.Probe(ctx, req.Name); err != nil {
		return ctrl.Result{RequeueAfter: time.Minute}, err // expect: requeue/ignored-delay
	}
	return ctrl.Result{}, nil
}

type Finalizer struct {
	client.Client
}

func (r *Finalizer) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if controllerutil.AddFinalizer(g, "example.com/slot") {
		if err := r.Update(ctx, g); err != nil {
			return ctrl.Result{RequeueAfter: time.Minute}, err // expect: requeue/ignored-delay
		}
	}
	return ctrl.Result{}, nil
}

type Deleting struct {
	client.Client
	Depot *depot.Client
}

func (r *Deleting) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if !g.DeletionTimestamp.IsZero() {
		return r.finalize(ctx, g)
	}
	return ctrl.Result{}, nil
}

func (r *Deleting) finalize(ctx context.Context, g *shopv1.Gadget) (ctrl.Result, error) {
	if err := r.Depot.Probe(ctx, g.Name); err != nil {
		return ctrl.Result{RequeueAfter: time.Minute}, err // expect: requeue/ignored-delay
	}
	if err := r.Update(ctx, g); err != nil {
		return ctrl.Result{RequeueAfter: time.Hour}, err // expect: requeue/ignored-delay
	}
	return ctrl.Result{}, nil
}
