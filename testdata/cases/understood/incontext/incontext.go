// Package incontext hands the primary to its steps in the context.
package incontext

import (
	"context"
	"errors"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
	"cases.example/cases/shapes/mark"
)

type gadgetKey struct{}

type Reconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	return ctrl.Result{}, r.provision(context.WithValue(ctx, gadgetKey{}, w))
}

func (r *Reconciler) provision(ctx context.Context) error {
	w, ok := ctx.Value(gadgetKey{}).(*shopv1.Gadget)
	if !ok {
		return errors.New("no gadget in the context")
	}
	if err := r.Depot.Provision(ctx, w.Name, 1); err != nil {
		return err // expect: earlyexit/failure
	}
	mark.Ready(&w.Status.Conditions)
	return r.Status().Update(ctx, w)
}
