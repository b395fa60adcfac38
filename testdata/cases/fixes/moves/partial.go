package moves

import (
	"context"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
)

// PartialReconciler gets no fix: storing observedGeneration would still be skipped whenever the phase is unchanged.
type PartialReconciler struct {
	client.Client
}

func (r *PartialReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	k := &shopv1.Kiln{}
	if err := r.Get(ctx, req.NamespacedName, k); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if k.Status.Phase == shopv1.PhaseReady {
		return ctrl.Result{}, nil
	}
	k.Status.Phase = shopv1.PhaseReady
	if err := r.Status().Update(ctx, k); err != nil {
		return ctrl.Result{}, err
	}
	k.Status.ObservedGeneration = k.Generation // expect: observedgen/unsaved
	return ctrl.Result{}, nil
}
