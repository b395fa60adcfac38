// Package samereason skips a write if the condition has the reason already, which is never that of a ready one.
package samereason

import (
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/api/meta"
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
	if err := r.Depot.Provision(ctx, w.Name, 1); err != nil {
		if c := meta.FindStatusCondition(w.Status.Conditions, "Ready"); c != nil && c.Reason == "Failed" {
			return ctrl.Result{}, err
		}
		mark.NotReady(&w.Status.Conditions, "failed")
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
	}
	mark.Ready(&w.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, w)
}
