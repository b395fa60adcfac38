// Package editstatements shows that an edit which is stored excuses only its own statement: not another call
// of the same setter, nor another edit behind the same call to another package.
package editstatements

import (
	"context"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
	"cases.example/cases/shapes/editstatements/steps"
)

func say(g *shopv1.Gadget, message string) {
	g.Status.Message = message
}

type Setter struct {
	client.Client
	Depot *depot.Client
}

func (r *Setter) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	say(g, "working")
	if err := r.Status().Update(ctx, g); err != nil {
		return ctrl.Result{}, err
	}
	say(g, "done") // expect: statuslost/unsaved
	return ctrl.Result{}, nil
}

type Elsewhere struct {
	client.Client
	Depot *depot.Client
}

func (r *Elsewhere) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	return ctrl.Result{}, steps.Publish(ctx, r.Client, g) // expect: statuslost/unsaved
}
