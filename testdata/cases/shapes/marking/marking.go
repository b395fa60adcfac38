// Package marking shows errors that each know how to lower Ready. Each of them is run.
package marking

import (
	"context"
	"errors"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
	"cases.example/cases/shapes/mark"
)

type Trouble interface {
	error
	Mark(status *shopv1.GadgetStatus)
}

type Full struct{}

func (Full) Error() string { return "full" }

func (Full) Mark(status *shopv1.GadgetStatus) { mark.NotReady(&status.Conditions, "no room") }

type Closed struct{}

func (Closed) Error() string { return "closed" }

func (Closed) Mark(status *shopv1.GadgetStatus) { mark.NotReady(&status.Conditions, "after hours") }

type Reconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	var trouble Trouble
	if err := r.Depot.Probe(ctx, g.Name); errors.As(err, &trouble) {
		trouble.Mark(&g.Status)
		return ctrl.Result{}, r.Status().Update(ctx, g)
	}
	if err := r.Depot.Publish(ctx, g.Name); err != nil {
		return ctrl.Result{}, err // expect: earlyexit/failure
	}
	mark.Ready(&g.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, g)
}
