// Package messagegiven shows a setter that lowers Ready only if it is given a message, which a
// formatted one always is.
package messagegiven

import (
	"context"
	"errors"
	"fmt"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
	"cases.example/cases/shapes/mark"
)

func reject(g *shopv1.Gadget, message string) {
	if len(message) > 0 {
		mark.NotReady(&g.Status.Conditions, message)
	}
}

type Reconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Probe(ctx, g.Name); err != nil {
		reject(g, fmt.Sprintf("probe: %v", err))
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
	}
	mark.Ready(&g.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, g)
}
