// Package cloned shows that a copy loses the finalizer on its way to becoming another object.
package cloned

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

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
	if !g.DeletionTimestamp.IsZero() {
		if err := r.Depot.Release(ctx, g.Name); err != nil {
			return ctrl.Result{}, err
		}
		controllerutil.RemoveFinalizer(g, release)
		return ctrl.Result{}, r.Update(ctx, g)
	}
	if controllerutil.AddFinalizer(g, release) {
		if err := r.Update(ctx, g); err != nil {
			return ctrl.Result{}, err
		}
	}
	spare := g.DeepCopy()
	spare.Name, spare.ResourceVersion = g.Name+"-spare", ""
	controllerutil.RemoveFinalizer(spare, release)
	if err := client.IgnoreAlreadyExists(r.Create(ctx, spare)); err != nil {
		return ctrl.Result{}, err
	}
	notes := &corev1.ConfigMap{ObjectMeta: *g.ObjectMeta.DeepCopy()}
	notes.Finalizers = nil
	return ctrl.Result{}, client.IgnoreAlreadyExists(r.Create(ctx, notes))
}
