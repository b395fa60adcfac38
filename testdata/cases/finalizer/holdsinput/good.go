// Package holdsinput shows that the input cannot be missing, as the reconciler puts a finalizer on it.
package holdsinput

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

const inUse = "shop.cases.example/in-use"

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	source := &corev1.Secret{}
	if err := r.Get(ctx, client.ObjectKey{Namespace: g.Namespace, Name: g.Spec.Source}, source); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if !g.DeletionTimestamp.IsZero() {
		controllerutil.RemoveFinalizer(source, inUse)
		if err := r.Update(ctx, source); err != nil {
			return ctrl.Result{}, err
		}
		controllerutil.RemoveFinalizer(g, release)
		return ctrl.Result{}, r.Update(ctx, g)
	}
	if controllerutil.AddFinalizer(source, inUse) {
		if err := r.Update(ctx, source); err != nil {
			return ctrl.Result{}, err
		}
	}
	if controllerutil.AddFinalizer(g, release) {
		if err := r.Update(ctx, g); err != nil {
			return ctrl.Result{}, err
		}
	}
	return ctrl.Result{}, r.Depot.Provision(ctx, g.Name, g.Spec.Size)
}
