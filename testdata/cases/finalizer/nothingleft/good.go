// Package nothingleft shows that the finalizer is kept for as long as the status names a slot, however the cleanup
// went.
package nothingleft

import (
	"context"
	"errors"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

const release = "shop.cases.example/release"

type Reconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	var err error
	if !g.DeletionTimestamp.IsZero() {
		err = r.Depot.Release(ctx, g.Name)
	}
	if g.Status.Endpoint == "" {
		controllerutil.RemoveFinalizer(g, release)
	} else {
		controllerutil.AddFinalizer(g, release)
	}
	return ctrl.Result{}, errors.Join(err, r.Update(ctx, g))
}
