// Package helper has a helper that records a failure, and constants for its reasons.
package helper

import (
	"context"
	"errors"
	"fmt"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

const (
	reasonProvisionFailed = "ProvisionFailed"
	reasonPublishFailed   = "PublishFailed"
	reasonReconcileError  = "ReconcileError"
)

type Reconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}

	if err := r.Depot.Provision(ctx, w.Name, w.Spec.Size); err != nil {
		return r.fail(ctx, w, reasonProvisionFailed, err)
	}
	if err := r.Depot.Publish(ctx, w.Name); err != nil {
		return ctrl.Result{}, err // expect: observedgen/unrecorded earlyexit/failure
	}
	if err := r.Depot.Probe(ctx, w.Name); err != nil {
		return ctrl.Result{}, fmt.Errorf("probing: %w", err) // expect: observedgen/unrecorded earlyexit/failure
	}
	// No fix: the helper is for failures, and this is a wait.
	backend := &appsv1.Deployment{}
	if err := r.Get(ctx, req.NamespacedName, backend); client.IgnoreNotFound(err) != nil {
		return r.fail(ctx, w, reasonReconcileError, err)
	}
	if backend.Status.AvailableReplicas == 0 {
		return ctrl.Result{RequeueAfter: time.Minute}, nil // expect: earlyexit/waiting
	}

	meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{Type: "Ready", Status: metav1.ConditionTrue, Reason: "Provisioned"})
	w.Status.ObservedGeneration = w.Generation
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

func (r *Reconciler) fail(ctx context.Context, w *shopv1.Widget, reason string, cause error) (ctrl.Result, error) {
	meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{
		Type: "Ready", Status: metav1.ConditionFalse, Reason: reason, Message: cause.Error(),
	})
	w.Status.ObservedGeneration = w.Generation
	return ctrl.Result{}, errors.Join(cause, r.Status().Update(ctx, w))
}
