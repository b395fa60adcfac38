// Package samestatus shows a write that is skipped because a copy of the stored condition has the new
// status already.
package samestatus

import (
	"context"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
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
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	current := ptr.Deref(meta.FindStatusCondition(g.Status.Conditions, "Ready"), metav1.Condition{})
	next := metav1.Condition{Type: "Ready", Status: metav1.ConditionTrue, Reason: "Answered"}
	if err := r.Depot.Probe(ctx, g.Name); err != nil {
		next.Status, next.Reason = metav1.ConditionFalse, "NoAnswer"
	}
	if current.Status != next.Status {
		meta.SetStatusCondition(&g.Status.Conditions, next)
		return ctrl.Result{}, r.Status().Update(ctx, g) // expect: requeue/dropped
	}
	return ctrl.Result{}, nil
}
