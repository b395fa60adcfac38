// Package workafterfetch fetches again after a lookup, and then does its work on that copy.
package workafterfetch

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
	exists, err := r.Depot.Exists(ctx, w.Name)
	if err == nil {
		err = r.Get(ctx, req.NamespacedName, w)
	}
	if err == nil && !exists {
		err = r.Depot.Provision(ctx, w.Name, w.Spec.Size)
	}
	w.Status.ObservedGeneration = w.Generation
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
}
