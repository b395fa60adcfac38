// Package othersready raises another object's Ready from a child that it has just changed.
package othersready

import (
	"context"
	"errors"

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
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	d, part := &appsv1.Deployment{}, &shopv1.Crate{}
	err := errors.Join(r.Get(ctx, req.NamespacedName, d), r.Get(ctx, client.ObjectKey{Name: w.Spec.Source}, part))
	if err == nil {
		d.Spec.Replicas = &w.Spec.Size
		err = r.Update(ctx, d)
	}
	if err != nil {
		mark.NotReady(&w.Status.Conditions, "failed")
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
	}
	if d.Status.ReadyReplicas > 0 {
		mark.Ready(&part.Status.Conditions)
	}
	mark.Ready(&w.Status.Conditions)
	return ctrl.Result{}, errors.Join(r.Status().Update(ctx, part), r.Status().Update(ctx, w))
}
