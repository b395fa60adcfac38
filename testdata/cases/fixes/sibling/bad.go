// Package sibling has exits that are fixed the way their sibling records a failure.
package sibling

import (
	"context"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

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

	if err := r.Depot.Provision(ctx, w.Name, w.Spec.Size); err != nil {
		meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{
			Type:   "Ready",
			Status: metav1.ConditionFalse,
			// Dashboards match on this reason.
			Reason:             "ProvisionFailed",
			Message:            fmt.Sprintf("no slot of size %d: %v", w.Spec.Size, err),
			ObservedGeneration: w.Generation,
		})
		w.Status.ObservedGeneration = w.Generation
		if err := r.Status().Update(ctx, w); err != nil {
			return ctrl.Result{}, fmt.Errorf("updating status: %w", err)
		}
		return ctrl.Result{}, err
	}
	if publishErr := r.Depot.Publish(ctx, w.Name); publishErr != nil {
		// The catalogue is often down for a moment.
		return ctrl.Result{}, publishErr // expect: observedgen/unrecorded earlyexit/failure
	}
	if w.Spec.Image == "" {
		return ctrl.Result{}, errors.New("spec.image is empty") // expect: observedgen/unrecorded earlyexit/failure
	}
	source := &corev1.Secret{}
	switch err := r.Get(ctx, client.ObjectKey{Namespace: w.Namespace, Name: w.Spec.Source}, source); {
	case apierrors.IsNotFound(err):
		return ctrl.Result{RequeueAfter: time.Minute}, nil // expect: earlyexit/waiting
	case err != nil:
		return ctrl.Result{}, err // expect: observedgen/unrecorded
	}

	meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{
		Type: "Ready", Status: metav1.ConditionTrue, Reason: "Provisioned", ObservedGeneration: w.Generation,
	})
	w.Status.ObservedGeneration = w.Generation
	return ctrl.Result{}, r.Status().Update(ctx, w)
}
