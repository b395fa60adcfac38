// Package errorreason shows a race that is recognized by ReasonForError.
package errorreason

import (
	"context"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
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
	w := &shopv1.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	err := r.Depot.Provision(ctx, w.Name, w.Spec.Size)
	w.Status.ObservedGeneration = w.Generation
	if err != nil {
		switch apierrors.ReasonForError(err) {
		case metav1.StatusReasonConflict, metav1.StatusReasonAlreadyExists:
			return ctrl.Result{RequeueAfter: time.Minute}, nil
		}
		setReady(w, metav1.ConditionFalse, "Failed")
		return ctrl.Result{RequeueAfter: time.Minute}, r.Status().Update(ctx, w)
	}
	setReady(w, metav1.ConditionTrue, "Done")
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

func setReady(w *shopv1.Widget, s metav1.ConditionStatus, reason string) {
	meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{Type: "Ready", Status: s, Reason: reason, ObservedGeneration: w.Generation})
}
