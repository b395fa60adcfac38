package interfaces

import (
	"context"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

type MendedReconciler struct {
	client.Client
	Depot   *depot.Client
	Buckets Buckets
	Keeper  Keeper
}

func (r *MendedReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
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
	if err := r.Keeper.Keep(ctx, g, release); err != nil {
		return ctrl.Result{}, err
	}
	if _, err := r.Buckets.CreateBucket(ctx, g.Name); err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, nil
}
