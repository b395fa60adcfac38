// Package clientfirst makes a client before it stores its finalizer, which leaves nothing to clean up.
package clientfirst

import (
	"context"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

const slot = "shop.example/slot"

type Depots interface {
	CreateClient(ctx context.Context, region string) (*depot.Client, error)
	DeleteSlot(ctx context.Context, name string) error
}

type Reconciler struct {
	client.Client
	Depot  *depot.Client
	Depots Depots
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	api, err := r.Depots.CreateClient(ctx, w.Namespace)
	if err != nil {
		return ctrl.Result{}, err
	}
	if !w.DeletionTimestamp.IsZero() {
		if err := r.Depots.DeleteSlot(ctx, w.Name); err != nil {
			return ctrl.Result{}, err
		}
		controllerutil.RemoveFinalizer(w, slot)
		return ctrl.Result{}, r.Update(ctx, w)
	}
	if controllerutil.AddFinalizer(w, slot) {
		if err := r.Update(ctx, w); err != nil {
			return ctrl.Result{}, err
		}
	}
	return ctrl.Result{}, api.Provision(ctx, w.Name, w.Spec.Size)
}
