// Package deferdecides shows a deferred call for which a pass that asks to be repeated at once is
// no success yet.
package deferdecides

import (
	"context"
	"errors"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
	"cases.example/cases/shapes/mark"
)

type Reconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *Reconciler) Reconcile(ctx context.Context, w *shopv1.Widget) (result ctrl.Result, err error) {
	defer func() {
		if err != nil {
			mark.NotReady(&w.Status.Conditions, err.Error())
		} else if !result.Requeue {
			w.Status.ObservedGeneration = w.Generation
		}
		err = errors.Join(err, r.Status().Update(ctx, w))
	}()
	existed, err := r.Depot.Exists(ctx, w.Name)
	if err != nil {
		return ctrl.Result{}, err
	}
	mark.Ready(&w.Status.Conditions)
	return ctrl.Result{Requeue: !existed}, nil
}
