// Package standsdown has skips that store what the new spec asks for.
package standsdown

import (
	"context"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

// Reconciler stores Ready=False under the old generation.
type Reconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if w.Spec.Paused {
		set(w, "Ready", metav1.ConditionFalse)
		return ctrl.Result{}, r.Status().Update(ctx, w) // expect: observedgen/stale-write
	}
	set(w, "Ready", metav1.ConditionTrue)
	w.Status.ObservedGeneration = w.Generation
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

// MendedReconciler records the generation.
type MendedReconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *MendedReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if w.Spec.Paused {
		set(w, "Ready", metav1.ConditionFalse)
		w.Status.ObservedGeneration = w.Generation
		return ctrl.Result{}, r.Status().Update(ctx, w)
	}
	set(w, "Ready", metav1.ConditionTrue)
	w.Status.ObservedGeneration = w.Generation
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

// NotingReconciler only notes that it has not looked at the spec.
type NotingReconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *NotingReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if w.Spec.Paused {
		set(w, "Paused", metav1.ConditionTrue)
		return ctrl.Result{}, r.Status().Update(ctx, w)
	}
	set(w, "Ready", metav1.ConditionTrue)
	w.Status.ObservedGeneration = w.Generation
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

func set(w *shopv1.Widget, conditionType string, status metav1.ConditionStatus) {
	meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{Type: conditionType, Status: status, Reason: "Seen"})
}

// HelperReconciler leaves the pause to a helper, which is where the generation belongs.
type HelperReconciler struct {
	client.Client
}

func (r *HelperReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if suspend(w) {
		return ctrl.Result{}, r.Status().Update(ctx, w)
	}
	set(w, "Ready", metav1.ConditionTrue)
	w.Status.ObservedGeneration = w.Generation
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

func suspend(w *shopv1.Widget) bool {
	if !w.Spec.Paused {
		return false
	}
	set(w, "Ready", metav1.ConditionFalse) // expect: observedgen/stale-write
	return true
}
