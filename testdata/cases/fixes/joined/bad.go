// Package joined has a sibling that joins the status write with its error, and lacks the stamp and
// observedGeneration itself: the copy must not.
package joined

import (
	"context"
	"errors"
	"fmt"
	"time"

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

	if err := r.Depot.Provision(ctx, w.Name, w.Spec.Size); err != nil {
		meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{ // expect: observedgen/condition
			Type: "Ready", Status: metav1.ConditionFalse, Reason: "ProvisionFailed", Message: err.Error(),
		})
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w)) // expect: observedgen/stale-write
	}
	if err := r.Depot.Publish(ctx, w.Name); err != nil {
		return ctrl.Result{}, fmt.Errorf("publishing: %w", err) // expect: observedgen/unrecorded earlyexit/failure
	}
	if err := r.Depot.Probe(ctx, w.Name); err != nil {
		log.FromContext(ctx).Error(err, "The slot is not served")
		return ctrl.Result{RequeueAfter: time.Minute}, nil // expect: observedgen/unrecorded earlyexit/failure
	}

	meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{
		Type: "Ready", Status: metav1.ConditionTrue, Reason: "Provisioned", ObservedGeneration: w.GetGeneration(),
	})
	w.Status.ObservedGeneration = w.Generation
	return ctrl.Result{}, r.Status().Update(ctx, w)
}
