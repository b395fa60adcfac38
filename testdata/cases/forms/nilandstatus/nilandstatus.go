// Package nilandstatus shows a nil test and a test of the status that part absent from Unknown.
package nilandstatus

import (
	"context"
	"time"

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
	kit.Init(w, "Ready", "Synced")
	if c := kit.Find(w, "Migrated"); c != nil && c.Status != metav1.ConditionTrue { // expect: conditionset/absent-differs
		kit.Mark(w, "Ready", metav1.ConditionFalse)
		return ctrl.Result{RequeueAfter: time.Minute}, r.Status().Update(ctx, w)
	}
	if err := kit.Publish(w.Name); err != nil {
		return ctrl.Result{}, err // expect: earlyexit/failure
	}
	kit.Mark(w, "Migrated", metav1.ConditionTrue)
	kit.Mark(w, "Synced", metav1.ConditionTrue)
	kit.Mark(w, "Ready", metav1.ConditionTrue)
	return ctrl.Result{}, r.Status().Update(ctx, w)
}
