// Package nothingwanted shows that the test for deletion is inside the plan, and an empty plan leads to the removal.
package nothingwanted

import (
	"context"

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
	if plan(g.Spec.Source, g.DeletionTimestamp != nil) == nil {
		return ctrl.Result{}, r.remove(ctx, g)
	}
	if controllerutil.AddFinalizer(g, release) {
		if err := r.Update(ctx, g); err != nil {
			return ctrl.Result{}, err
		}
	}
	return ctrl.Result{}, r.Depot.Provision(ctx, g.Name, g.Spec.Size)
}

func (r *Reconciler) remove(ctx context.Context, g *shopv1.Gadget) error {
	if err := r.Depot.Release(ctx, g.Name); err != nil {
		return err
	}
	controllerutil.RemoveFinalizer(g, release)
	return r.Update(ctx, g)
}

func plan(source string, deleting bool) (slots []rune) {
	for _, slot := range source {
		if !deleting {
			slots = append(slots, slot)
		}
	}
	return slots
}
