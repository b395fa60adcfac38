// Package refusedaddition adds its finalizer before it tests for deletion. The removal is stored all the same: a pass that
// had to add the finalizer, and could, is not one of deletion.
package refusedaddition

import (
	"context"

	"sigs.k8s.io/cluster-api/util/patch"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

const slot = "shop.example/slot"

type Reconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	helper, err := patch.NewHelper(w, r.Client)
	if err != nil {
		return ctrl.Result{}, err
	}
	if controllerutil.AddFinalizer(w, slot) { // expect: finalizer/add-deleting
		if err := helper.Patch(ctx, w); err != nil {
			return ctrl.Result{}, err
		}
	}
	if !w.DeletionTimestamp.IsZero() {
		if err := r.Depot.Release(ctx, w.Name); err != nil {
			return ctrl.Result{}, err
		}
		controllerutil.RemoveFinalizer(w, slot)
		return ctrl.Result{}, helper.Patch(ctx, w)
	}
	return ctrl.Result{}, r.Depot.Provision(ctx, w.Name, w.Spec.Size)
}
