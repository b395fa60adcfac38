// Package straightline shows that neither an early return on two tests, nor one in a loop, is intent
// to bump on success only.
package straightline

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

func (r *Reconciler) slot(ctx context.Context, w *shopv1.Widget) (*string, error) {
	if err := r.Depot.Probe(ctx, w.Name); err != nil {
		return nil, err
	}
	return &w.Name, nil
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if slot, err := r.slot(ctx, w); slot == nil || err != nil {
		return ctrl.Result{}, err // expect: observedgen/unrecorded
	}
	for range w.Spec.Size {
		if err := r.Depot.Publish(ctx, w.Name); err != nil {
			return ctrl.Result{}, err // expect: observedgen/unrecorded
		}
	}
	w.Status.ObservedGeneration = w.Generation
	return ctrl.Result{}, r.Status().Update(ctx, w)
}
