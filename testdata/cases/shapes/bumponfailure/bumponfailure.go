// Package bumponfailure shows a bump that is made on a failure, in a branch for an earlier success. That is no
// sign that only success is to be recorded.
package bumponfailure

import (
	"context"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

type Reconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Probe(ctx, w.Name); err != nil {
		w.Status.Endpoint = ""
	} else if err := r.publish(ctx, w); err != nil {
		return ctrl.Result{}, err
	}
	if err := r.Depot.Provision(ctx, w.Name, 1); err != nil {
		return ctrl.Result{}, err // expect: observedgen/unrecorded
	}
	w.Status.ObservedGeneration = w.Generation
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

func (r *Reconciler) publish(ctx context.Context, w *shopv1.Widget) error {
	if err := r.Depot.Publish(ctx, w.Name); err != nil {
		w.Status.ObservedGeneration = w.Generation
		_ = r.Status().Update(ctx, w)
		return err
	}
	return nil
}
