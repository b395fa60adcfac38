// Package structcompare shows "write unless unchanged" as a comparison of two structs.
package structcompare

import (
	"context"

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
	err := r.Depot.Provision(ctx, w.Name, w.Spec.Size)
	next := shopv1.KilnStatus{ObservedGeneration: w.Generation, Phase: shopv1.PhaseReady}
	if err != nil {
		next.Phase = shopv1.PhaseFailed
	}
	if w.Status != next {
		w.Status = next
		if uerr := r.Status().Update(ctx, w); uerr != nil {
			return ctrl.Result{}, uerr
		}
	}
	return ctrl.Result{}, err
}
