// Package sharedreport shows that a deferred report can fail after the removal. It runs for every object, and so is
// no cleanup.
package sharedreport

import (
	"context"
	"errors"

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

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (_ ctrl.Result, retErr error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	defer func() { retErr = errors.Join(retErr, r.report(ctx, g)) }()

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
	return ctrl.Result{}, r.Depot.Provision(ctx, g.Name, g.Spec.Size)
}

func (r *Reconciler) report(ctx context.Context, g *shopv1.Gadget) error {
	base := g.DeepCopy()
	for _, name := range []string{g.Name, g.Spec.Source} {
		if err := r.Depot.Probe(ctx, name); err != nil {
			return err
		}
	}
	g.Status.Endpoint = depot.Endpoint(g.Name)
	return client.IgnoreNotFound(r.Status().Patch(ctx, g, client.MergeFrom(base)))
}
