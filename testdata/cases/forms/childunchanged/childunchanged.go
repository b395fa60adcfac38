// Package childunchanged shows a child that is trusted only in a pass that did not change it.
package childunchanged

import (
	"context"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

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
	s := &appsv1.StatefulSet{ObjectMeta: metav1.ObjectMeta{Name: w.Name, Namespace: w.Namespace}}
	op, err := controllerutil.CreateOrPatch(ctx, r.Client, s, func() error { s.Spec.Replicas = &w.Spec.Size; return nil })
	if err != nil {
		return ctrl.Result{}, err // expect: earlyexit/failure
	}
	ctrl.Log.Info("synced", "op", op)
	if op != controllerutil.OperationResultNone {
		kit.Mark(w, "Ready", metav1.ConditionFalse)
		return ctrl.Result{RequeueAfter: time.Minute}, r.Status().Update(ctx, w)
	}
	if !kit.Up(s) {
		kit.Mark(w, "Ready", metav1.ConditionFalse)
		return ctrl.Result{RequeueAfter: time.Minute}, r.Status().Update(ctx, w)
	}
	kit.Mark(w, "Ready", metav1.ConditionTrue)
	return ctrl.Result{}, r.Status().Update(ctx, w)
}
