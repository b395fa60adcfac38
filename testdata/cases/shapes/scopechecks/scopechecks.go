// Package scopechecks makes a scope whose constructor only checks that it was given everything.
package scopechecks

import (
	"context"
	"errors"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
	"cases.example/cases/shapes/mark"
)

type Params struct {
	Depot  *depot.Client
	Gadget *shopv1.Gadget
}

func newScope(p Params) (*Params, error) {
	if p.Depot == nil {
		return nil, errors.New("a depot is needed")
	}
	return &p, nil
}

type Reconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	scope, err := newScope(Params{Depot: r.Depot, Gadget: w})
	if err != nil {
		return ctrl.Result{}, err
	}
	if err := scope.Depot.Publish(ctx, w.Name); err != nil {
		return ctrl.Result{}, err // expect: earlyexit/failure
	}
	mark.Ready(&w.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, w)
}
