// Package helpers shows pairs that helpers make, and what their callers do with them.
package helpers

import (
	"context"
	"errors"
	"fmt"
	"time"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

var errEmpty = errors.New("the gadget is empty")

type notYet struct{}

func (*notYet) Error() string { return "not yet" }

type Chain struct {
	client.Client
	Depot *depot.Client
}

func (r *Chain) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	return r.sync(ctx, g)
}

func (r *Chain) sync(ctx context.Context, g *shopv1.Gadget) (ctrl.Result, error) {
	if result, err := r.probe(ctx, g); err != nil {
		return result, fmt.Errorf("probing: %w", err)
	}
	return ctrl.Result{}, nil
}

func (r *Chain) probe(ctx context.Context, g *shopv1.Gadget) (ctrl.Result, error) {
	if err := r.Depot.Probe(ctx, g.Name); err != nil {
		return ctrl.Result{RequeueAfter: time.Minute}, err // expect: requeue/ignored-delay
	}
	return ctrl.Result{}, nil
}

type DropsError struct {
	client.Client
	Depot *depot.Client
}

func (r *DropsError) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	result, err := r.probe(ctx, g)
	if err != nil {
		ctrl.LoggerFrom(ctx).Error(err, "probing")
	}
	return result, err
}

func (r *DropsError) probe(ctx context.Context, g *shopv1.Gadget) (ctrl.Result, error) {
	if err := r.Depot.Probe(ctx, g.Name); err != nil {
		return ctrl.Result{RequeueAfter: time.Minute}, err // expect: requeue/ignored-delay
	}
	return ctrl.Result{}, nil
}

type Own struct {
	client.Client
	Depot *depot.Client
}

func (r *Own) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if _, err := r.probe(ctx, g); err != nil {
		return ctrl.Result{RequeueAfter: time.Minute}, err // expect: requeue/ignored-delay
	}
	return ctrl.Result{}, nil
}

func (r *Own) probe(ctx context.Context, g *shopv1.Gadget) (ctrl.Result, error) {
	if err := r.Depot.Probe(ctx, g.Name); err != nil {
		return ctrl.Result{RequeueAfter: time.Minute}, err
	}
	return ctrl.Result{}, nil
}

type Finisher struct {
	client.Client
	Depot *depot.Client
}

func (r *Finisher) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	return r.finish(r.probe(ctx, g))
}

func (r *Finisher) finish(result ctrl.Result, err error) (ctrl.Result, error) {
	if err != nil {
		return result, err
	}
	return result, nil
}

func (r *Finisher) probe(ctx context.Context, g *shopv1.Gadget) (ctrl.Result, error) {
	if err := r.Depot.Probe(ctx, g.Name); err != nil {
		return ctrl.Result{RequeueAfter: time.Minute}, err // expect: requeue/ignored-delay
	}
	return ctrl.Result{}, nil
}

type Builder struct {
	client.Client
	Depot *depot.Client
}

func (r *Builder) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Probe(ctx, g.Name); err != nil {
		return r.later(err)
	}
	return ctrl.Result{}, nil
}

func (r *Builder) later(err error) (ctrl.Result, error) {
	return ctrl.Result{RequeueAfter: time.Minute}, err // expect: requeue/ignored-delay
}

type Pointer struct {
	client.Client
	Depot *depot.Client
}

func (r *Pointer) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if result, err := r.probe(ctx, g); result != nil {
		return *result, err
	}
	return ctrl.Result{}, nil
}

func (r *Pointer) probe(ctx context.Context, g *shopv1.Gadget) (*ctrl.Result, error) {
	if err := r.Depot.Probe(ctx, g.Name); err != nil {
		return &ctrl.Result{RequeueAfter: time.Minute}, err // expect: requeue/ignored-delay
	}
	return nil, nil
}

type Relayed struct {
	client.Client
	Depot *depot.Client
}

func (r *Relayed) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	wait, err := r.wait(ctx, g)
	if err != nil {
		return ctrl.Result{RequeueAfter: wait}, err // expect: requeue/ignored-delay
	}
	return ctrl.Result{}, nil
}

func (r *Relayed) wait(ctx context.Context, g *shopv1.Gadget) (time.Duration, error) {
	if err := r.Depot.Probe(ctx, g.Name); err != nil {
		return time.Minute, err
	}
	return time.Hour, nil
}

type Unseen struct {
	client.Client
	Step func(context.Context) (ctrl.Result, error)
}

func (r *Unseen) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	result, err := r.Step(ctx)
	if err != nil {
		return ctrl.Result{RequeueAfter: time.Minute}, err // expect: requeue/ignored-delay
	}
	return result, nil
}

type Typed struct {
	client.Client
	Depot *depot.Client
}

func (r *Typed) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	result, err := r.probe(ctx, g)
	return result, err
}

func (r *Typed) probe(ctx context.Context, g *shopv1.Gadget) (ctrl.Result, error) {
	if g.Spec.Size == 0 {
		return ctrl.Result{RequeueAfter: time.Minute}, &notYet{} // expect: requeue/ignored-delay
	}
	return ctrl.Result{}, r.Depot.Probe(ctx, g.Name)
}

type Compared struct {
	client.Client
	Depot *depot.Client
}

func (r *Compared) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	result, err := r.probe(ctx, g)
	return result, err
}

func (r *Compared) probe(ctx context.Context, g *shopv1.Gadget) (ctrl.Result, error) {
	if g.Spec.Size == 0 {
		return ctrl.Result{RequeueAfter: time.Minute}, errEmpty // expect: requeue/ignored-delay
	}
	return ctrl.Result{}, r.Depot.Probe(ctx, g.Name)
}
