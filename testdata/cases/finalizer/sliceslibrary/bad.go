// Package sliceslibrary shows that package slices tests and removes the finalizer, and the reply to a status write
// brings it back.
package sliceslibrary

import (
	"context"
	"slices"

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
	if g.DeletionTimestamp != nil {
		if i := slices.Index(g.Finalizers, release); i >= 0 {
			if err := r.Depot.Release(ctx, g.Name); err != nil {
				return ctrl.Result{}, err
			}
			g.Status.Message = "released"
			g.Finalizers = slices.Delete(g.Finalizers, i, i+1) // expect: finalizer/unsaved
			if err := r.Status().Update(ctx, g); err != nil {
				return ctrl.Result{}, err
			}
			return ctrl.Result{}, r.Update(ctx, g)
		}
		return ctrl.Result{}, nil
	}
	if !slices.Contains(g.Finalizers, release) {
		g.Finalizers = append(g.Finalizers, release)
		if err := r.Update(ctx, g); err != nil {
			return ctrl.Result{}, err
		}
	}
	return ctrl.Result{}, r.Depot.Provision(ctx, g.Name, g.Spec.Size)
}
