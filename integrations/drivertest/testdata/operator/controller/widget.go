// Package controller has a finding of every rule. A comment lists the ids expected on its line:
// under any settings ("want"), under the defaults only, or under the tests' custom settings only.
package controller

import (
	"context"
	"errors"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "example.com/operator/api/v1"
	"example.com/operator/depot"
	"example.com/operator/health"
)

type WidgetReconciler struct {
	client.Client
	Depot depot.Client
}

func (r *WidgetReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &v1.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Reserve(ctx, w.Name); err != nil {
		return ctrl.Result{}, err // want: earlyexit/failure; default: observedgen/unrecorded
	}
	if err := r.Depot.Provision(ctx, w.Name); err != nil {
		health.MarkFailed(w)
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w)) // want: observedgen/stale-write
	}
	health.MarkReady(w)
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

func Message(w *v1.Widget) string {
	return health.Ready(w).Message // want: conditionset/nil-deref
}

func Since(w *v1.Widget) int64 {
	//lint:ignore conditionset/nil-deref callers have tested the condition
	return health.Ready(w).ObservedGeneration
}
