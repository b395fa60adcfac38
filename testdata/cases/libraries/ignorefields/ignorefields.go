// Package ignorefields shows a comparison that leaves out observedGeneration.
package ignorefields

import (
	"context"
	"errors"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

type OfStatus struct {
	client.Client
	Depot *depot.Client
}

func (r *OfStatus) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	old := w.DeepCopy()
	err := r.Depot.Provision(ctx, w.Name, w.Spec.Size)
	if err != nil {
		setReady(w, metav1.ConditionFalse, "ProvisionFailed")
	} else {
		setReady(w, metav1.ConditionTrue, "Provisioned")
	}
	w.Status.ObservedGeneration = w.Generation // expect: observedgen/unsaved
	if cmp.Equal(old.Status, w.Status, cmpopts.IgnoreFields(shopv1.WidgetStatus{}, "ObservedGeneration")) {
		return ctrl.Result{}, err // expect: observedgen/unrecorded
	}
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
}

type OfConditions struct {
	client.Client
	Depot *depot.Client
}

func (r *OfConditions) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	old := w.DeepCopy()
	err := r.Depot.Provision(ctx, w.Name, w.Spec.Size)
	if err != nil {
		setReady(w, metav1.ConditionFalse, "ProvisionFailed")
	} else {
		setReady(w, metav1.ConditionTrue, "Provisioned")
	}
	w.Status.ObservedGeneration = w.Generation
	if cmp.Equal(old.Status, w.Status, cmpopts.IgnoreFields(metav1.Condition{}, "ObservedGeneration", "LastTransitionTime")) {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
}

func setReady(w *shopv1.Widget, status metav1.ConditionStatus, reason string) {
	meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{Type: "Ready", Status: status, Reason: reason})
}
