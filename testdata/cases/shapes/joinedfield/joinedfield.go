// Package joinedfield shows a field that only some paths edit. Once they have met, it is not known to hold
// what is stored.
package joinedfield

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
	if ok, _ := r.Depot.Exists(ctx, g.Name); ok {
		g.Status.Message = depot.Endpoint(g.Name)
	}
	if err := r.Status().Update(ctx, g); err != nil {
		return ctrl.Result{}, err
	}
	if g.Status.Message == "" {
		g.Status.Message = "absent"
	}
	return ctrl.Result{}, r.Status().Update(ctx, g)
}
