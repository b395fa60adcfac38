// Package compoundguard shows a comparison of generations as the second operand of a test, which is no
// guard.
package compoundguard

import (
	"context"
	"errors"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

type R struct {
	client.Client
	Depot *depot.Client
}

func (r *R) Reconcile(ctx context.Context, req ctrl.Request) (res ctrl.Result, retErr error) {
	w := &shopv1.Vault{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if w.Status.Ready && w.Status.ObservedGeneration == w.Generation {
		return ctrl.Result{}, nil
	}
	err := r.Depot.Provision(ctx, w.Name, w.Spec.Size)
	w.Status.Ready = err == nil
	w.Status.ObservedGeneration = w.Generation
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
}
