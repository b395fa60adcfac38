// Package opaquekinds shows writes that may be of the primary.
package opaquekinds

import (
	"context"
	"errors"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
	"cases.example/cases/shapes/mark"
)

// Namesake fetches two kinds by its key, and writes the second.
type Namesake struct {
	client.Client
	Depot *depot.Client
}

func (r *Namesake) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	w := &shopv1.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, err
	}
	w.Status.Endpoint = g.Status.Endpoint
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

// Ranged writes what a map of its own holds.
type Ranged struct {
	client.Client
	Depot *depot.Client
}

func (r *Ranged) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Probe(ctx, g.Name); err != nil {
		mark.NotReady(&g.Status.Conditions, "probe")
		for _, o := range map[string]client.Object{"gadget": g} {
			err = errors.Join(err, r.Status().Update(ctx, o))
		}
		return ctrl.Result{}, err
	}
	mark.Ready(&g.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, g)
}
