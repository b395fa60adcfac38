// Package opaquefill shows that a library which is named for filling in what it is given may change the
// status.
package opaquefill

import (
	"context"

	jsoniter "github.com/json-iterator/go"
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

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := jsoniter.UnmarshalFromString(g.Spec.Source, g); err != nil {
		return ctrl.Result{}, err
	}
	if err := r.Depot.Publish(ctx, g.Name); err != nil {
		return ctrl.Result{}, err
	}
	mark.Ready(&g.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, g)
}
