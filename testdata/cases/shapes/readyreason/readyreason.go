// Package readyreason shows a pass that stops at the reason with which the top is always raised, found
// among many.
package readyreason

import (
	"context"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
	"cases.example/cases/shapes/mark"
)

func stage(g *shopv1.Gadget) string {
	for _, reason := range []string{"Refused", "Done", "Queued", "Held", "Lost"} {
		for _, c := range g.Status.Conditions {
			if c.Type == "Ready" && c.Reason == reason {
				return reason
			}
		}
	}
	return ""
}

type Reconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if meta.IsStatusConditionTrue(g.Status.Conditions, "Denied") {
		mark.NotReady(&g.Status.Conditions, "denied")
		meta.SetStatusCondition(&g.Status.Conditions, metav1.Condition{Type: "Denied", Status: metav1.ConditionTrue, Reason: "Denied"})
		return ctrl.Result{}, r.Status().Update(ctx, g)
	}
	switch stage(g) {
	case "Refused", "Done":
		return ctrl.Result{}, nil
	}
	if err := r.Depot.Publish(ctx, g.Name); err != nil {
		return ctrl.Result{}, err
	}
	mark.Ready(&g.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, g)
}
