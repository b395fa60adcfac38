// Package twofinalizers shows that each step of the cleanup has a finalizer of its own.
package twofinalizers

import (
	"context"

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

const listing = "shop.cases.example/listing"

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if !g.DeletionTimestamp.IsZero() {
		if controllerutil.ContainsFinalizer(g, listing) {
			if err := r.Depot.Release(ctx, g.Name+"-listing"); err != nil {
				return ctrl.Result{}, err
			}
			controllerutil.RemoveFinalizer(g, listing)
			if err := r.Update(ctx, g); err != nil {
				return ctrl.Result{}, err
			}
		}
		if err := r.Depot.Release(ctx, g.Name); err != nil {
			return ctrl.Result{}, err
		}
		controllerutil.RemoveFinalizer(g, release)
		return ctrl.Result{}, r.Update(ctx, g)
	}
	if controllerutil.AddFinalizer(g, release) {
		if err := r.Update(ctx, g); err != nil {
			return ctrl.Result{}, err
		}
	}
	if err := r.Depot.Provision(ctx, g.Name, g.Spec.Size); err != nil {
		return ctrl.Result{}, err
	}
	if controllerutil.AddFinalizer(g, listing) {
		if err := r.Update(ctx, g); err != nil {
			return ctrl.Result{}, err
		}
	}
	return ctrl.Result{}, r.Depot.Publish(ctx, g.Name)
}
