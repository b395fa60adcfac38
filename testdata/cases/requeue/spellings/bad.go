// Package spellings shows the ways to write a delay beside an error.
package spellings

import (
	"context"
	"errors"
	"strconv"
	"time"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

type Named struct {
	client.Client
	Depot *depot.Client
}

func (r *Named) Reconcile(ctx context.Context, req ctrl.Request) (result ctrl.Result, err error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	result.RequeueAfter = time.Minute
	if err = r.Depot.Probe(ctx, g.Name); err != nil {
		return // expect: requeue/ignored-delay
	}
	return
}

type Variable struct {
	client.Client
	Depot *depot.Client
}

func (r *Variable) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	var result ctrl.Result
	result.RequeueAfter = time.Minute
	if err := r.Depot.Probe(ctx, g.Name); err != nil {
		return result, err // expect: requeue/ignored-delay
	}
	return ctrl.Result{}, nil
}

type Field struct {
	client.Client
	Depot    *depot.Client
	Interval time.Duration
}

func (r *Field) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Probe(ctx, g.Name); err != nil {
		return ctrl.Result{RequeueAfter: r.Interval}, err // expect: requeue/ignored-delay
	}
	return ctrl.Result{}, nil
}

type Computed struct {
	client.Client
	Depot *depot.Client
}

func (r *Computed) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Probe(ctx, g.Name); err != nil {
		return ctrl.Result{RequeueAfter: time.Duration(g.Spec.Size) * time.Second}, err // expect: requeue/ignored-delay
	}
	return ctrl.Result{}, nil
}

type Terminal struct {
	client.Client
}

func (r *Terminal) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if g.Spec.Size < 0 {
		return ctrl.Result{RequeueAfter: time.Minute}, reconcile.TerminalError(errors.New("negative size"))
	}
	return ctrl.Result{}, nil
}

type LastStep struct {
	client.Client
	Depot *depot.Client
}

func (r *LastStep) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Probe(ctx, g.Name); err != nil {
		return ctrl.Result{RequeueAfter: time.Minute}, err // expect: requeue/ignored-delay
	}
	return ctrl.Result{RequeueAfter: time.Minute}, nil
}

type Child struct {
	client.Client
}

func (r *Child) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	child := &shopv1.Widget{}
	if err := r.Update(ctx, child); err != nil {
		return ctrl.Result{RequeueAfter: time.Minute}, err // expect: requeue/ignored-delay
	}
	return ctrl.Result{RequeueAfter: time.Minute}, nil
}

type StatusHelper struct {
	client.Client
	Depot *depot.Client
}

func (r *StatusHelper) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Probe(ctx, g.Name); err != nil {
		return ctrl.Result{RequeueAfter: time.Minute}, errors.Join(err, r.store(ctx, g)) // expect: requeue/ignored-delay
	}
	return ctrl.Result{RequeueAfter: time.Minute}, r.store(ctx, g)
}

func (r *StatusHelper) store(ctx context.Context, g *shopv1.Gadget) error {
	if _, err := strconv.Atoi(g.Name); err != nil {
		return err
	}
	return r.Status().Update(ctx, g)
}
