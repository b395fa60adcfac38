// Package deferred shows deferred calls that make a pair, or take one apart.
package deferred

import (
	"context"
	"errors"
	"time"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

type Adds struct {
	client.Client
	Depot *depot.Client
}

func (r *Adds) Reconcile(ctx context.Context, req ctrl.Request) (result ctrl.Result, err error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	defer func() {
		if err != nil {
			result.RequeueAfter = time.Minute
		}
	}()
	if err := r.Depot.Probe(ctx, g.Name); err != nil {
		return ctrl.Result{}, err // expect: requeue/ignored-delay
	}
	return ctrl.Result{}, nil
}

type Clears struct {
	client.Client
	Depot *depot.Client
}

func (r *Clears) Reconcile(ctx context.Context, req ctrl.Request) (result ctrl.Result, err error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	defer func() {
		if err != nil {
			result.Requeue = false
		}
	}()
	return r.probe(ctx, g)
}

func (r *Clears) probe(ctx context.Context, g *shopv1.Gadget) (ctrl.Result, error) {
	if err := r.Depot.Probe(ctx, g.Name); err != nil {
		return ctrl.Result{RequeueAfter: time.Minute}, err // expect: requeue/ignored-delay
	}
	return ctrl.Result{}, nil
}

type Settles struct {
	client.Client
	Depot *depot.Client
}

func (r *Settles) Reconcile(ctx context.Context, req ctrl.Request) (result ctrl.Result, err error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	defer r.settle(&result, &err)
	if err := r.Depot.Probe(ctx, g.Name); err != nil {
		return ctrl.Result{RequeueAfter: time.Minute}, err // expect: requeue/ignored-delay
	}
	return ctrl.Result{}, nil
}

func (r *Settles) settle(result *ctrl.Result, err *error) {
	if result.RequeueAfter == 0 {
		*err = nil
	}
}

type Fails struct {
	client.Client
	Depot *depot.Client
}

func (r *Fails) Reconcile(ctx context.Context, req ctrl.Request) (result ctrl.Result, err error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	defer func() {
		err = errors.Join(err, r.Update(ctx, g))
	}()
	if err := r.Depot.Probe(ctx, g.Name); err != nil {
		return ctrl.Result{RequeueAfter: time.Minute}, err // expect: requeue/ignored-delay
	}
	return ctrl.Result{RequeueAfter: time.Minute}, nil
}
