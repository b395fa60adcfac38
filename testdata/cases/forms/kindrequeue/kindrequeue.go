// Package kindrequeue shows one kind of error answered with a requeue, which is still a failure.
package kindrequeue

import (
	"context"
	"errors"
	"time"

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

var ErrQuota = errors.New("quota")

type slow struct{ error }

func (r *R) Reconcile(ctx context.Context, req ctrl.Request) (res ctrl.Result, retErr error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	err := r.Depot.Provision(ctx, w.Name, w.Spec.Size)
	if errors.Is(err, ErrQuota) {
		return ctrl.Result{RequeueAfter: time.Minute}, nil // expect: earlyexit/failure
	}
	if err != nil {
		meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{Type: "Ready", Status: metav1.ConditionFalse, Reason: "Failed", ObservedGeneration: w.Generation})
		return ctrl.Result{RequeueAfter: time.Minute}, r.Status().Update(ctx, w)
	}
	meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{Type: "Ready", Status: metav1.ConditionTrue, Reason: "Done", ObservedGeneration: w.Generation})
	return ctrl.Result{}, r.Status().Update(ctx, w)
}
