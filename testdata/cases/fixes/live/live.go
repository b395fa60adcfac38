// Package live shows the mend of a finalizer that is added to a deleting object.
package live

import (
	"context"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

const slot = "example.com/slot"

type Reconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	l := &shopv1.Lamp{}
	if err := r.Get(ctx, req.NamespacedName, l); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if controllerutil.AddFinalizer(l, slot) { // expect: finalizer/add-deleting
		if err := r.Update(ctx, l); err != nil {
			return ctrl.Result{}, err
		}
	}
	if !l.DeletionTimestamp.IsZero() {
		if !controllerutil.ContainsFinalizer(l, slot) {
			return ctrl.Result{}, nil
		}
		if err := r.Depot.Release(ctx, l.Name); err != nil {
			return ctrl.Result{}, err
		}
		controllerutil.RemoveFinalizer(l, slot)
		return ctrl.Result{}, r.Update(ctx, l)
	}
	return ctrl.Result{}, r.Depot.Publish(ctx, l.Name)
}
