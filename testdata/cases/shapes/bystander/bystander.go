// Package bystander shows a reconciler of a fixed object that only now and then has a say in its top.
package bystander

import (
	"context"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
	"cases.example/cases/shapes/mark"
)

type Reconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *Reconciler) Reconcile(ctx context.Context, _ ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, client.ObjectKey{Name: "default"}, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Publish(ctx, g.Name); err != nil {
		return ctrl.Result{}, err
	}
	if g.Status.Message == "restart" {
		mark.Ready(&g.Status.Conditions)
		return ctrl.Result{}, r.Status().Update(ctx, g)
	}
	return ctrl.Result{}, nil
}
