// Package unwritten lowers Ready and returns without a write.
package unwritten

import (
	"context"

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
	base := client.MergeFrom(w.DeepCopy())
	if err := r.Depot.Provision(ctx, w.Name, w.Spec.Size); err != nil {
		meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{
			Type: "Ready", Status: metav1.ConditionFalse, Reason: "ProvisionFailed", Message: err.Error(),
		})
		return ctrl.Result{}, err // expect: earlyexit/unsaved observedgen/unrecorded
	}
	meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{Type: "Ready", Status: metav1.ConditionTrue, Reason: "Provisioned"})
	w.Status.ObservedGeneration = w.Generation
	if err := r.Status().Patch(ctx, w, base); err != nil {
		log.FromContext(ctx).Error(err, "Cannot patch the status")
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, nil
}

// LateBaseReconciler gets no fix: its patch has a base that the exit has not taken yet.
type LateBaseReconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *LateBaseReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Provision(ctx, g.Name, g.Spec.Size); err != nil {
		meta.SetStatusCondition(&g.Status.Conditions, metav1.Condition{
			Type: "Ready", Status: metav1.ConditionFalse, Reason: "ProvisionFailed", Message: err.Error(),
		})
		return ctrl.Result{}, err // expect: earlyexit/unsaved
	}
	base := client.MergeFrom(g.DeepCopy())
	meta.SetStatusCondition(&g.Status.Conditions, metav1.Condition{Type: "Ready", Status: metav1.ConditionTrue, Reason: "Provisioned"})
	return ctrl.Result{}, r.Status().Patch(ctx, g, base)
}
