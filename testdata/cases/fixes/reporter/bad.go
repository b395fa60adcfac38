// Package reporter has one helper that is told the status, for waits as for failures.
package reporter

import (
	"context"
	"errors"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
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

	backend := &appsv1.Deployment{}
	if err := r.Get(ctx, req.NamespacedName, backend); err != nil {
		return ctrl.Result{}, errors.Join(err, r.report(ctx, w, metav1.ConditionFalse, "NoBackend", err.Error()))
	}
	if backend.Status.AvailableReplicas == 0 {
		log.FromContext(ctx).Info("Waiting for the backend")
		return ctrl.Result{RequeueAfter: time.Minute}, nil // expect: earlyexit/waiting
	}
	service := &corev1.Service{}
	if err := r.Create(ctx, service); client.IgnoreAlreadyExists(err) != nil {
		return ctrl.Result{}, err // expect: observedgen/unrecorded earlyexit/failure
	}
	return ctrl.Result{}, r.report(ctx, w, metav1.ConditionTrue, "Serving", "")
}

func (r *Reconciler) report(ctx context.Context, w *shopv1.Widget, status metav1.ConditionStatus, reason, message string) error {
	meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{Type: "Ready", Status: status, Reason: reason, Message: message})
	w.Status.ObservedGeneration = w.Generation
	return r.Status().Update(ctx, w)
}
