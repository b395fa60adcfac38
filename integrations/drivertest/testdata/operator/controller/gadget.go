package controller

import (
	"context"
	"errors"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	v1 "example.com/operator/api/v1"
	"example.com/operator/depot"
)

type GadgetReconciler struct {
	client.Client
	Depot depot.Client
}

func (r *GadgetReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &v1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}

	g.Status.Endpoint = g.Name + ".example.com"
	g.Labels = map[string]string{"managed": "true"}
	if err := r.Update(ctx, g); err != nil { // want: statuslost/overwritten
		return ctrl.Result{}, errors.Join(err, r.report(ctx, g, metav1.ConditionFalse))
	}

	if g.Spec.Size == 0 {
		return ctrl.Result{}, nil // custom: earlyexit/skip
	}

	child := &v1.Widget{ObjectMeta: metav1.ObjectMeta{Namespace: g.Namespace, Name: g.Name}}
	op, err := controllerutil.CreateOrUpdate(ctx, r.Client, child, func() error {
		child.Spec.Size = g.Spec.Size
		return nil
	})
	if err != nil {
		return ctrl.Result{}, errors.Join(err, r.report(ctx, g, metav1.ConditionFalse))
	}
	if op == controllerutil.OperationResultCreated { // default: createdupdated/write-result
		if err := r.Depot.Reserve(ctx, child.Name); err != nil {
			return ctrl.Result{RequeueAfter: time.Minute}, errors.Join(err, r.report(ctx, g, metav1.ConditionFalse)) // want: requeue/ignored-delay
		}
	}
	if !meta.IsStatusConditionTrue(child.Status.Conditions, "Ready") { // want: stalechild/unchecked
		return ctrl.Result{}, r.report(ctx, g, metav1.ConditionFalse)
	}
	return ctrl.Result{}, r.report(ctx, g, metav1.ConditionTrue)
}

func (r *GadgetReconciler) report(ctx context.Context, g *v1.Gadget, ready metav1.ConditionStatus) error {
	meta.SetStatusCondition(&g.Status.Conditions, metav1.Condition{
		Type: "Ready", Status: ready, Reason: "Reconciled", ObservedGeneration: g.Generation,
	})
	return r.Status().Update(ctx, g)
}
