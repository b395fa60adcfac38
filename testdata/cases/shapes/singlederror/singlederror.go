// Package singlederror shows an error that the code recognizes and drops, which is no failure, beside
// a sentinel that it returns.
package singlederror

import (
	"context"
	"errors"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
	"cases.example/cases/shapes/mark"
)

var (
	errNotOurs = errors.New("another instance owns it")
	errNoImage = errors.New("no image")
)

type Reconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *Reconciler) claim(ctx context.Context, g *shopv1.Gadget) error {
	if g.Spec.Class != "" {
		return errNotOurs
	}
	return r.Depot.Probe(ctx, g.Name)
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.claim(ctx, g); errors.Is(err, errNotOurs) {
		return ctrl.Result{}, nil
	} else if err != nil {
		mark.NotReady(&g.Status.Conditions, err.Error())
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
	}
	if g.Spec.Image == "" {
		return ctrl.Result{}, errNoImage // expect: earlyexit/failure
	}
	mark.Ready(&g.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, g)
}
