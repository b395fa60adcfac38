// Package notlost shows edits that a plain Update replaces to no harm: one that is put back in a loop,
// and one whose write was found needless.
package notlost

import (
	"context"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

type PutBack struct {
	client.Client
	Depot *depot.Client
}

func note(g *shopv1.Gadget) {
	for _, owner := range g.OwnerReferences {
		g.Status.Message = owner.Name
	}
}

func (r *PutBack) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	note(g)
	if err := r.Update(ctx, g); err != nil {
		return ctrl.Result{}, err
	}
	note(g)
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

type Needless struct {
	client.Client
	Depot *depot.Client
}

func (r *Needless) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	had := len(g.Status.Message) > 10
	g.Status.Message = ""
	if had {
		if err := r.Status().Update(ctx, g); err != nil {
			return ctrl.Result{}, err
		}
	}
	if err := r.Update(ctx, g); err != nil {
		return ctrl.Result{}, err
	}
	g.Status.Endpoint = depot.Endpoint(g.Name)
	return ctrl.Result{}, r.Status().Update(ctx, g)
}
