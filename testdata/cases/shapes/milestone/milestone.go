// Package milestone shows work that only an object which was never set up does, behind a predicate with
// two returns.
package milestone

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

func isSetUp(g *shopv1.Gadget) bool {
	c := meta.FindStatusCondition(g.Status.Conditions, "SetUp")
	if c == nil || c.Status == metav1.ConditionFalse {
		return g.Status.Endpoint != ""
	}
	return c.Status == metav1.ConditionTrue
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
	if !isSetUp(g) {
		if err := r.Depot.Provision(ctx, g.Name, g.Spec.Size); err != nil {
			return ctrl.Result{}, err
		}
		meta.SetStatusCondition(&g.Status.Conditions, metav1.Condition{Type: "SetUp", Status: metav1.ConditionTrue, Reason: "Provisioned"})
		return ctrl.Result{Requeue: true}, r.Status().Update(ctx, g)
	}
	if err := r.Depot.Publish(ctx, g.Name); err != nil {
		return ctrl.Result{}, err // expect: earlyexit/failure
	}
	mark.Ready(&g.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, g)
}
