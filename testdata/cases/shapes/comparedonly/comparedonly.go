// Package comparedonly shows a comparison that was to guard a status write, with no write behind it.
package comparedonly

import (
	"context"

	"k8s.io/apimachinery/pkg/api/equality"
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
	before := g.Status.DeepCopy()
	g.Status.Endpoint = depot.Endpoint(g.Name) // expect: statuslost/unsaved
	if !equality.Semantic.DeepEqual(*before, g.Status) {
		ctrl.LoggerFrom(ctx).Info("the endpoint has moved")
	}
	return ctrl.Result{}, nil
}
