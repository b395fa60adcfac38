// Package stringhelpers shows that helpers for slices of strings test and remove the finalizer, and append adds it.
package stringhelpers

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
	if !containsString(g.Finalizers, release) {
		g.Finalizers = append(g.Finalizers, release) // expect: finalizer/add-deleting
		if err := r.Update(ctx, g); err != nil {
			return ctrl.Result{}, err
		}
	}
	if g.DeletionTimestamp != nil {
		if err := r.Depot.Release(ctx, g.Name); err != nil {
			return ctrl.Result{}, err
		}
		g.SetFinalizers(removeString(g.GetFinalizers(), release)) // expect: finalizer/unsaved
		return ctrl.Result{}, r.Status().Update(ctx, g)
	}
	return ctrl.Result{}, r.Depot.Provision(ctx, g.Name, g.Spec.Size)
}
