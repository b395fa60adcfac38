// Package opaqueorder shows a list of parts whose order is not known, and of which one lowers Ready for the rest.
package opaqueorder

import (
	"context"
	"errors"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
	"cases.example/cases/shapes/mark"
)

type Part interface {
	Run(ctx context.Context, w *shopv1.Gadget) error
}

type Reset struct{}

func (Reset) Run(_ context.Context, w *shopv1.Gadget) error {
	mark.NotReady(&w.Status.Conditions, "failed")
	return nil
}

type Publish struct{ Depot *depot.Client }

func (p Publish) Run(ctx context.Context, w *shopv1.Gadget) error {
	return p.Depot.Publish(ctx, w.Name)
}

type Reconciler struct {
	client.Client
	Depot *depot.Client
	Parts []Part
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	for _, part := range r.Parts {
		if err := part.Run(ctx, w); err != nil {
			return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
		}
	}
	mark.Ready(&w.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, w)
}
