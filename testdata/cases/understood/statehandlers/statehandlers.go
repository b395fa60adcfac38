// Package statehandlers runs a handler that a state returns, and one that a variable puts in a field.
package statehandlers

import (
	"context"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
	"cases.example/cases/shapes/mark"
)

type handler func(context.Context, *depot.Client, *shopv1.Gadget) error

type state interface{ handler() handler }

type stocking struct{}

func (stocking) handler() handler {
	return func(ctx context.Context, d *depot.Client, w *shopv1.Gadget) error { return d.Publish(ctx, w.Name) }
}

var Label = func(w *shopv1.Gadget) string { return w.Name + "-gadget" }

type Reconciler struct {
	client.Client
	Depot  *depot.Client
	States map[string]state
	Label  func(*shopv1.Gadget) string
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	w.Status.Endpoint = r.Label(w)
	if err := r.States[w.Spec.Class].handler()(ctx, r.Depot, w); err != nil {
		return ctrl.Result{}, err // expect: earlyexit/failure
	}
	mark.Ready(&w.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

func New(c client.Client) *Reconciler { return &Reconciler{Client: c, Label: Label} }
