// Package ownhelpers shows that the reconciler's own helpers make and remove the slot, along with its children.
package ownhelpers

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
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
		if err := r.tearDown(ctx, g); err != nil {
			return ctrl.Result{}, err
		}
		controllerutil.RemoveFinalizer(g, release)
		return ctrl.Result{}, r.Update(ctx, g)
	}
	if err := r.converge(ctx, g); err != nil { // expect: finalizer/late-add
		return ctrl.Result{}, err
	}
	if controllerutil.AddFinalizer(g, release) {
		if err := r.Update(ctx, g); err != nil {
			return ctrl.Result{}, err
		}
	}
	return ctrl.Result{}, nil
}

func (r *Reconciler) converge(ctx context.Context, g *shopv1.Gadget) error {
	for _, name := range []string{g.Name, g.Name + "-spare"} {
		exists, err := r.Depot.Exists(ctx, name)
		if err != nil {
			return err
		} else if !exists {
			if err := r.Depot.Provision(ctx, name, g.Spec.Size); err != nil {
				return err
			}
		}
	}
	return client.IgnoreAlreadyExists(r.Create(ctx, &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: g.Name}}))
}

func (r *Reconciler) tearDown(ctx context.Context, g *shopv1.Gadget) error {
	for _, name := range []string{g.Name, g.Name + "-spare"} {
		if err := r.Depot.Release(ctx, name); err != nil {
			return err
		}
	}
	return nil
}
