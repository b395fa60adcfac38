// Package countedfailure fails on a count that is not followed, which is no reason to doubt that exit.
package countedfailure

import (
	"context"
	"errors"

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
	w.Status.Endpoint = depot.Endpoint(w.Name)
	if w.Spec.Size*2%3 > 0 {
		mark.NotReady(&w.Status.Conditions, "failed")
		return ctrl.Result{}, errors.New("the size does not fit") // expect: earlyexit/unsaved
	}
	mark.Ready(&w.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, w)
}
