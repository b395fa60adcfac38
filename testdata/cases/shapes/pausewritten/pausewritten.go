// Package pausewritten shows a condition that is the top by its use alone, in a reconciler that also
// records a pause.
package pausewritten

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

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if g.Spec.Paused {
		meta.SetStatusCondition(&g.Status.Conditions, metav1.Condition{Type: "Synced", Status: metav1.ConditionFalse, Reason: "Paused"})
		return ctrl.Result{}, r.Status().Update(ctx, g)
	}
	if err := r.Depot.Publish(ctx, g.Name); err != nil {
		return ctrl.Result{}, err // expect: earlyexit/failure
	}
	meta.SetStatusCondition(&g.Status.Conditions, metav1.Condition{Type: "Published", Status: metav1.ConditionTrue, Reason: "Published"})
	return ctrl.Result{}, r.Status().Update(ctx, g)
}
