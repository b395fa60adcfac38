// Package wrapverb shows that an error stays terminal only under %w.
package wrapverb

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

type Printed struct {
	client.Client
	Depot *depot.Client
}

func (r *Printed) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if w.Status.ObservedGeneration == w.Generation { // expect: observedgen/retry-blocked
		return ctrl.Result{}, nil
	}
	w.Status.ObservedGeneration = w.Generation
	if err := r.Depot.Provision(ctx, w.Name, w.Spec.Size); err != nil {
		setReady(w, metav1.ConditionFalse, "ProvisionFailed")
		if err := r.Status().Update(ctx, w); err != nil {
			return ctrl.Result{}, err
		}
		return ctrl.Result{}, fmt.Errorf("provision: %v", reconcile.TerminalError(err))
	}
	setReady(w, metav1.ConditionTrue, "Provisioned")
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

type Wrapped struct {
	client.Client
	Depot *depot.Client
}

func (r *Wrapped) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if w.Status.ObservedGeneration == w.Generation {
		return ctrl.Result{}, nil
	}
	w.Status.ObservedGeneration = w.Generation
	if err := r.Depot.Provision(ctx, w.Name, w.Spec.Size); err != nil {
		setReady(w, metav1.ConditionFalse, "ProvisionFailed")
		if err := r.Status().Update(ctx, w); err != nil {
			return ctrl.Result{}, err
		}
		return ctrl.Result{}, fmt.Errorf("provision: %w", reconcile.TerminalError(err))
	}
	setReady(w, metav1.ConditionTrue, "Provisioned")
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

func setReady(w *shopv1.Widget, status metav1.ConditionStatus, reason string) {
	meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{Type: "Ready", Status: status, Reason: reason})
}
