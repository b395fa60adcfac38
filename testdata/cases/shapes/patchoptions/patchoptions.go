// Package patchoptions shows a patch helper with functional options and a callback. The options are followed,
// and the callback is one edit however many places run it.
package patchoptions

import (
	"context"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

type options struct{ dryRun bool }

func dryRun(o *options) { o.dryRun = true }

func collect(list []func(*options)) *options {
	o := &options{}
	for _, apply := range list {
		apply(o)
	}
	return o
}

func patch(ctx context.Context, c client.Client, g *shopv1.Gadget, edit func(), list ...func(*options)) error {
	if collect(list).dryRun {
		edit()
		return nil
	}
	edit()
	return c.Status().Update(ctx, g)
}

type Stores struct {
	client.Client
	Depot *depot.Client
}

func (r *Stores) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	return ctrl.Result{}, patch(ctx, r.Client, g, func() { g.Status.Message = "done" })
}

type Rehearses struct {
	client.Client
	Depot *depot.Client
}

func (r *Rehearses) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	return ctrl.Result{}, patch(ctx, r.Client, g, func() { g.Status.Message = "done" }, dryRun) // expect: statuslost/unsaved
}

type Either struct {
	client.Client
	Depot *depot.Client
}

func (r *Either) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	var list []func(*options)
	if g.Spec.Source == "" {
		list = append(list, dryRun)
	}
	return ctrl.Result{}, patch(ctx, r.Client, g, func() { g.Status.Message = "done" }, list...) // expect: statuslost/unsaved
}
