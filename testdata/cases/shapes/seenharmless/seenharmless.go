// Package seenharmless shows an interface whose value is not known, but whose implementations are seen
// to leave status alone, so that the paths through it are still judged.
package seenharmless

import (
	"context"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
	"cases.example/cases/shapes/mark"
)

type Notifier interface {
	Notify(g *shopv1.Gadget)
}

type Counter struct{ Names []string }

func (c *Counter) Notify(g *shopv1.Gadget) { c.Names = append(c.Names, g.Name) }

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
		return ctrl.Result{}, err // expect: earlyexit/failure
	}
	mark.Ready(&g.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, g)
}
