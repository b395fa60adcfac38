// Package seededlist shows a summary over a list that is seeded one condition at a time.
package seededlist

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/forms/kit"
)

type R struct {
	client.Client
}

func (r *R) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) { // expect: observedgen/never-set
	w := &shopv1.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	kit.Init(w, "Ready", "DB")
	defer func() {
		if kit.AllTrue(w) {
			kit.Mark(w, "Ready", metav1.ConditionTrue) // expect: conditionset/not-in-list
		}
		_ = r.Status().Update(ctx, w) // expect: requeue/status-error
	}()
	kit.Mark(w, "DB", metav1.ConditionTrue)
	if err := kit.Publish(w.Name); err != nil {
		return ctrl.Result{}, err // expect: earlyexit/failure
	}
	kit.Mark(w, "DNS", metav1.ConditionTrue)
	return ctrl.Result{}, nil
}
