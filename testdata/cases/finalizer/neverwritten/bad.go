// Package neverwritten shows that the removal is made in memory, and nothing sends it. The name is a field of the
// reconciler.
package neverwritten

import (
	"context"

	xpmeta "github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

const release = "shop.cases.example/release"

type Reconciler struct {
	client.Client
	Depot     *depot.Client
	Finalizer string
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if xpmeta.WasDeleted(g) {
		if err := r.Depot.Release(ctx, g.Name); err != nil {
			return ctrl.Result{}, err
		}
		xpmeta.RemoveFinalizer(g, r.Finalizer) // expect: finalizer/unsaved
		return ctrl.Result{}, nil
	}
	if !xpmeta.FinalizerExists(g, r.Finalizer) {
		xpmeta.AddFinalizer(g, r.Finalizer)
		if err := r.Update(ctx, g); err != nil {
			return ctrl.Result{}, err
		}
	}
	return ctrl.Result{}, r.Depot.Provision(ctx, g.Name, g.Spec.Size)
}
