// Package childperturn shows a loop in which one turn changes a child, and only another reads one.
package childperturn

import (
	"context"

	appsv1 "k8s.io/api/apps/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
	"cases.example/cases/shapes/mark"
)

type Reconciler struct {
	client.Client
	Depot *depot.Client
	Names []string
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	mark.NotReady(&g.Status.Conditions, "rolling out")
	for _, name := range r.Names {
		d := &appsv1.Deployment{}
		if err := r.Get(ctx, client.ObjectKey{Name: name}, d); err != nil {
			mark.NotReady(&g.Status.Conditions, err.Error())
			return ctrl.Result{}, r.Status().Update(ctx, g) // expect: requeue/dropped
		}
		if d.Spec.MinReadySeconds != g.Spec.Size {
			d.Spec.MinReadySeconds = g.Spec.Size
			_ = r.Update(ctx, d) // expect: requeue/dropped
		} else if d.Status.ReadyReplicas > 0 {
			mark.Ready(&g.Status.Conditions)
		}
	}

	return ctrl.Result{}, r.Status().Update(ctx, g)
}
