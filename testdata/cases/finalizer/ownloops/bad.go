// Package ownloops shows that the project's own loops test and filter the finalizers of any object.
package ownloops

import (
	"context"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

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
	if isDeleting(g) {
		if !holds(g) {
			return ctrl.Result{}, nil
		}
		letGo(g)
		if err := r.Update(ctx, g); err != nil {
			return ctrl.Result{}, err
		}
		return ctrl.Result{}, r.Depot.Release(ctx, g.Name)
	}
	if !holds(g) {
		g.SetFinalizers(append(g.GetFinalizers(), release))
		if err := r.Update(ctx, g); err != nil {
			return ctrl.Result{}, err
		}
	}
	return ctrl.Result{}, r.Depot.Provision(ctx, g.Name, g.Spec.Size)
}
