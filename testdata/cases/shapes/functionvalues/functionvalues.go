// Package functionvalues shows checks in a map, all seen to leave status alone, a hook that only tests
// set, and a set keyed by UID.
package functionvalues

import (
	"context"

	"k8s.io/apimachinery/pkg/types"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

type check func(*shopv1.Gadget) bool

func checks() map[string]check {
	return map[string]check{"sized": func(g *shopv1.Gadget) bool { return g.Spec.Size > 0 }}
}

type Reconciler struct {
	client.Client
	Depot    *depot.Client
	seen     map[types.UID]bool
	override func(context.Context, *shopv1.Gadget) error
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if r.override != nil {
		return ctrl.Result{}, r.override(ctx, g)
	}
	for _, passes := range checks() {
		if !passes(g) {
			return ctrl.Result{}, nil
		}
	}
	if !r.seen[g.UID] { // expect: createdupdated/event-kind
		r.seen[g.UID] = true
		return ctrl.Result{}, r.Depot.Provision(ctx, g.Name, g.Spec.Size)
	}
	return ctrl.Result{}, r.Depot.Resize(ctx, g.Name, g.Spec.Size)
}
