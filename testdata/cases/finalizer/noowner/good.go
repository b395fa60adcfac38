package noowner

import (
	"context"

	"sigs.k8s.io/cluster-api/util/finalizers"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

type MendedReconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *MendedReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if added, err := finalizers.EnsureFinalizer(ctx, r.Client, g, release); err != nil || added {
		return ctrl.Result{}, err
	}
	owner, err := ownerOf(ctx, r.Client, g.ObjectMeta)
	if err != nil {
		return ctrl.Result{}, err
	}
	if owner == nil && g.DeletionTimestamp.IsZero() {
		return ctrl.Result{}, nil
	}
	if !g.DeletionTimestamp.IsZero() {
		if err := r.Depot.Release(ctx, g.Name); err != nil {
			return ctrl.Result{}, err
		}
		controllerutil.RemoveFinalizer(g, release)
		return ctrl.Result{}, r.Update(ctx, g)
	}
	return ctrl.Result{}, r.Depot.Provision(ctx, g.Name, g.Spec.Size)
}
