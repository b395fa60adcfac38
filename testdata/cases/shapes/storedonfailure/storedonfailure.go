// Package storedonfailure shows an edit that a helper stores only on a path that then leaves. The path that
// goes on still loses it.
package storedonfailure

import (
	"context"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

type Reconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	g.Status.Endpoint = depot.Endpoint(g.Name)
	if err := r.publish(ctx, g); err != nil {
		return ctrl.Result{}, err
	}
	if err := r.Update(ctx, g); err != nil { // expect: statuslost/overwritten
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

func (r *Reconciler) publish(ctx context.Context, g *shopv1.Gadget) error {
	if err := r.Depot.Publish(ctx, g.Name); err != nil {
		_ = r.Status().Update(ctx, g)
		return err
	}
	return nil
}
