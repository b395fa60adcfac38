// Package astarget tells failures apart by the target of errors.As, which only a match fills.
package astarget

import (
	"context"
	"errors"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
	"cases.example/cases/shapes/mark"
)

type refusal struct{ why string }

func (r *refusal) Error() string { return r.why }

type Reconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	err := r.Depot.Provision(ctx, w.Name, w.Spec.Size)
	var refused *refusal
	if errors.As(err, &refused) {
		mark.NotReady(&w.Status.Conditions, "failed")
	}
	if err != nil && refused == nil {
		mark.NotReady(&w.Status.Conditions, "failed")
	} else if err == nil {
		mark.Ready(&w.Status.Conditions)
	}
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
}
