// Package keptcondition skips the write of a condition that has its status already.
package keptcondition

import (
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

type Bad struct {
	client.Client
	Depot *depot.Client
}

func (r *Bad) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	status := metav1.ConditionTrue
	err := r.Depot.Provision(ctx, w.Name, w.Spec.Size)
	if err != nil {
		status = metav1.ConditionFalse
	}
	return ctrl.Result{}, errors.Join(err, r.setReady(ctx, w, status))
}

func (r *Bad) setReady(ctx context.Context, w *shopv1.Gadget, status metav1.ConditionStatus) error {
	if old := meta.FindStatusCondition(w.Status.Conditions, "Ready"); old != nil && old.Status == status { // expect: observedgen/condition
		return nil
	}
	meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{Type: "Ready", Status: status, Reason: "Checked", ObservedGeneration: w.Generation})
	return r.Status().Update(ctx, w)
}

type Good struct {
	client.Client
	Depot *depot.Client
}

func (r *Good) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	status := metav1.ConditionTrue
	err := r.Depot.Provision(ctx, w.Name, w.Spec.Size)
	if err != nil {
		status = metav1.ConditionFalse
	}
	return ctrl.Result{}, errors.Join(err, r.setReady(ctx, w, status))
}

func (r *Good) setReady(ctx context.Context, w *shopv1.Gadget, status metav1.ConditionStatus) error {
	if old := meta.FindStatusCondition(w.Status.Conditions, "Ready"); old != nil && old.Status == status && old.ObservedGeneration == w.Generation {
		return nil
	}
	meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{Type: "Ready", Status: status, Reason: "Checked", ObservedGeneration: w.Generation})
	return r.Status().Update(ctx, w)
}
