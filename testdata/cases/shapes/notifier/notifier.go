// Package notifier shows an interface with one implementation that edits status, and one that stands in for none.
package notifier

import (
	"context"
	"errors"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
	"cases.example/cases/shapes/mark"
)

type Notifier interface {
	Notify(g *shopv1.Gadget)
}

type Silent struct{}

func (Silent) Notify(*shopv1.Gadget) {}

type Resetter struct{}

func (Resetter) Notify(g *shopv1.Gadget) { mark.NotReady(&g.Status.Conditions, "starting") }

type Reconciler struct {
	client.Client
	Depot    *depot.Client
	Notifier Notifier
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	r.Notifier.Notify(g)
	if err := r.Depot.Publish(ctx, g.Name); err != nil {
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
	}
	mark.Ready(&g.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, g)
}
