// Package besteffort drops errors that cost little: of a note on a paused object, of pruning, and of a report to another object.
package besteffort

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
	"cases.example/cases/shapes/mark"
)

type Paused struct {
	client.Client
	Depot *depot.Client
}

func (r *Paused) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if w.Spec.Paused {
		w.Status.Message = "paused"
		_ = r.Status().Update(ctx, w)
		return ctrl.Result{}, nil
	}
	w.Status.Message = ""
	mark.Ready(&w.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

type Pruning struct {
	client.Client
	Depot *depot.Client
}

func (r *Pruning) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Delete(ctx, &corev1.Pod{}); err != nil {
		w.Status.Message = "not pruned"
		return ctrl.Result{}, r.Status().Update(ctx, w)
	}
	w.Status.Message = ""
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

type Reporting struct {
	client.Client
	Depot *depot.Client
}

func (r *Reporting) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Status().Update(ctx, &shopv1.Crate{}); err != nil {
		ctrl.LoggerFrom(ctx).Error(err, "telling the crate")
	}
	return ctrl.Result{}, r.Depot.Publish(ctx, w.Name)
}
