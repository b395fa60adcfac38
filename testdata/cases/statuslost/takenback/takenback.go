// Package takenback shows a ready condition that is raised and then lowered, and never written. The
// lowering is what is lost. The edit before it is no second mistake.
package takenback

import (
	"context"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
)

type Unsaved struct{ client.Client }

func (r *Unsaved) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if g.Spec.Size == 0 {
		setReady(g, metav1.ConditionTrue)
		setReady(g, metav1.ConditionFalse)
		return ctrl.Result{}, nil // expect: earlyexit/unsaved
	}
	setReady(g, metav1.ConditionTrue)
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

type Saved struct{ client.Client }

func (r *Saved) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	setReady(g, metav1.ConditionTrue)
	if g.Spec.Size == 0 {
		setReady(g, metav1.ConditionFalse)
	}
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

func setReady(g *shopv1.Gadget, status metav1.ConditionStatus) {
	meta.SetStatusCondition(&g.Status.Conditions, metav1.Condition{Type: "Ready", Status: status, Reason: "Checked", ObservedGeneration: g.Generation})
}
