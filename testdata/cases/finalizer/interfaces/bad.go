// Package interfaces shows that the cloud and the keeper of finalizers are both behind interfaces.
package interfaces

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
	Depot   *depot.Client
	Buckets Buckets
	Keeper  Keeper
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if !g.DeletionTimestamp.IsZero() {
		if err := r.Buckets.DeleteBucket(ctx, g.Name); err != nil {
			return ctrl.Result{}, err
		}
		return ctrl.Result{}, r.Keeper.Drop(ctx, g, release)
	}
	if _, err := r.Buckets.GetRegion(ctx, g.Name); err != nil {
		return ctrl.Result{}, err
	}
	if _, err := r.Buckets.CreateBucket(ctx, g.Name); err != nil { // expect: finalizer/late-add
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, r.Keeper.Keep(ctx, g, release)
}
