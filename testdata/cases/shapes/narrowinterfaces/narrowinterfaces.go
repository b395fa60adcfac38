// Package narrowinterfaces shows interfaces that are given the primary and are still no escape.
package narrowinterfaces

import (
	"context"

	lru "github.com/hashicorp/golang-lru"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
	"cases.example/cases/shapes/mark"
)

// Sized has only getters.
type Sized interface {
	client.Object
	Capacity() int32
}

type Crate struct{ shopv1.Gadget }

func (c *Crate) Capacity() int32 { return c.Spec.Size }

type Scale interface {
	Weigh(ctx context.Context, what Sized)
}

// Labeller is seen to edit a field that no exit is judged by.
type Labeller interface{ Label(g *shopv1.Gadget) }

type ByImage struct{}

func (ByImage) Label(g *shopv1.Gadget) { g.Status.Message = g.Spec.Image }

type Reconciler struct {
	client.Client
	Depot    *depot.Client
	Scale    Scale
	Labeller Labeller
	Recent   *lru.Cache
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	crate := &Crate{}
	g := &crate.Gadget
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	r.Scale.Weigh(ctx, crate)
	r.Labeller.Label(g)
	r.Recent.Add(g.Name, g) // a library that knows no objects
	if err := r.Depot.Publish(ctx, g.Name); err != nil {
		return ctrl.Result{}, err // expect: earlyexit/failure
	}
	mark.Ready(&g.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, g)
}
