// Package literalstatus shows a failure that stores a fresh status without the generation.
package literalstatus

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
	w := &shopv1.Kiln{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Provision(ctx, w.Name, w.Spec.Size); err != nil {
		w.Status = shopv1.KilnStatus{Phase: shopv1.PhaseFailed}
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w)) // expect: observedgen/stale-write
	}
	w.Status = shopv1.KilnStatus{ObservedGeneration: w.Generation, Phase: shopv1.PhaseReady}
	return ctrl.Result{}, r.Status().Update(ctx, w)
}
