// Package recorderwrites shows a helper that is called to handle a failure, and still writes status when its
// own step fails. That is no failed write, so its exit is judged.
package recorderwrites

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
	if err := r.Depot.Publish(ctx, w.Name); err != nil {
		if err := r.rollBack(ctx, w); err != nil {
			return ctrl.Result{}, err // expect: observedgen/stale-write
		}
	}
	w.Status.ObservedGeneration = w.Generation
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

func (r *Reconciler) rollBack(ctx context.Context, w *shopv1.Widget) error {
	if err := r.Depot.Release(ctx, w.Name); err != nil {
		w.Status.Endpoint = ""
		_ = r.Status().Update(ctx, w)
		return err
	}
	return nil
}
