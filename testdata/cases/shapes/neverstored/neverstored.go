// Package neverstored shows an edit in a reconciler that writes no status at all, and one on another
// copy than that which is written.
package neverstored

import (
	"context"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

type NoWrite struct {
	client.Client
	Depot *depot.Client
}

func (r *NoWrite) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	g.Status.Endpoint = depot.Endpoint(g.Name) // expect: statuslost/unsaved
	return ctrl.Result{}, nil
}

type OtherCopy struct {
	client.Client
	Depot *depot.Client
}

func (r *OtherCopy) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	latest := g.DeepCopy()
	g.Status.Endpoint = depot.Endpoint(g.Name) // expect: statuslost/unsaved
	latest.Status.Message = "served"
	return ctrl.Result{}, r.Status().Update(ctx, latest)
}
