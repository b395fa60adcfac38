// Package lastreturn shows that the last return is not early for a branch that has ended, even if that
// ended with a test.
package lastreturn

import (
	"context"
	"errors"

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
	failed := w.DeepCopy()
	w.Status.ObservedGeneration = w.Generation // expect: observedgen/unsaved
	if w.Spec.Image != "" {
		if err := r.Depot.Probe(ctx, w.Name); err != nil {
			return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
		}
	}
	if err := r.Depot.Publish(ctx, w.Name); err != nil {
		failed.Status.ObservedGeneration = failed.Generation
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, failed))
	}
	return ctrl.Result{}, nil
}
