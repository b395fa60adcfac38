// Package modeflag shows a sole condition that tells whether a feature is on, and so is no top.
package modeflag

import (
	"context"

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

func (r *Reconciler) set(ctx context.Context, g *shopv1.Gadget, status metav1.ConditionStatus) error {
	meta.SetStatusCondition(&g.Status.Conditions, metav1.Condition{Type: "Listed", Status: status, Reason: "Spec"})
	return r.Status().Update(ctx, g)
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if g.Spec.Class == "private" {
		return ctrl.Result{}, r.set(ctx, g, metav1.ConditionFalse)
	}
	if err := r.Depot.Publish(ctx, g.Name); err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, r.set(ctx, g, metav1.ConditionTrue)
}

// OutcomeReconciler also lowers the condition on a failure, so it is the top after all.
type OutcomeReconciler struct{ Reconciler }

func (r *OutcomeReconciler) Reconcile(ctx context.Context, g *shopv1.Gadget) (ctrl.Result, error) {
	if g.Spec.Class == "private" {
		return ctrl.Result{}, r.set(ctx, g, metav1.ConditionFalse)
	}
	if err := r.Depot.Probe(ctx, g.Name); err != nil {
		return ctrl.Result{}, r.set(ctx, g, metav1.ConditionFalse)
	}
	if err := r.Depot.Publish(ctx, g.Name); err != nil {
		return ctrl.Result{}, err // expect: earlyexit/failure
	}
	return ctrl.Result{}, r.set(ctx, g, metav1.ConditionTrue)
}
