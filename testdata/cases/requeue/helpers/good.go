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

type MendedChain struct {
	client.Client
	Depot *depot.Client
}

func (r *MendedChain) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	return r.sync(ctx, g)
}

func (r *MendedChain) sync(ctx context.Context, g *shopv1.Gadget) (ctrl.Result, error) {
	if _, err := r.probe(ctx, g); err != nil {
		return ctrl.Result{}, fmt.Errorf("probing: %w", err)
	}
	return ctrl.Result{}, nil
}

func (r *MendedChain) probe(ctx context.Context, g *shopv1.Gadget) (ctrl.Result, error) {
	if err := r.Depot.Probe(ctx, g.Name); err != nil {
		return ctrl.Result{RequeueAfter: time.Minute}, err
	}
	return ctrl.Result{}, nil
}

type MendedDropsError struct {
	client.Client
	Depot *depot.Client
}

func (r *MendedDropsError) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	result, err := r.probe(ctx, g)
	if err != nil {
		ctrl.LoggerFrom(ctx).Error(err, "probing")
	}
	return result, nil
}

func (r *MendedDropsError) probe(ctx context.Context, g *shopv1.Gadget) (ctrl.Result, error) {
	if err := r.Depot.Probe(ctx, g.Name); err != nil {
		return ctrl.Result{RequeueAfter: time.Minute}, err
	}
	return ctrl.Result{}, nil
}

type MendedOwn struct {
	client.Client
	Depot *depot.Client
}

func (r *MendedOwn) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if _, err := r.probe(ctx, g); err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, nil
}

func (r *MendedOwn) probe(ctx context.Context, g *shopv1.Gadget) (ctrl.Result, error) {
	if err := r.Depot.Probe(ctx, g.Name); err != nil {
		return ctrl.Result{RequeueAfter: time.Minute}, err
	}
	return ctrl.Result{}, nil
}

type MendedFinisher struct {
	client.Client
	Depot *depot.Client
}

func (r *MendedFinisher) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	return r.finish(r.probe(ctx, g))
}

func (r *MendedFinisher) finish(result ctrl.Result, err error) (ctrl.Result, error) {
	if err != nil {
		return ctrl.Result{}, err
	}
	return result, nil
}

func (r *MendedFinisher) probe(ctx context.Context, g *shopv1.Gadget) (ctrl.Result, error) {
	if err := r.Depot.Probe(ctx, g.Name); err != nil {
		return ctrl.Result{RequeueAfter: time.Minute}, err
	}
	return ctrl.Result{}, nil
}

type MendedBuilder struct {
	client.Client
	Depot *depot.Client
}

func (r *MendedBuilder) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Probe(ctx, g.Name); err != nil {
		return r.later(nil)
	}
	return ctrl.Result{}, nil
}

func (r *MendedBuilder) later(err error) (ctrl.Result, error) {
	return ctrl.Result{RequeueAfter: time.Minute}, err
}

type MendedPointer struct {
	client.Client
	Depot *depot.Client
}

func (r *MendedPointer) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if result, err := r.probe(ctx, g); result != nil {
		return *result, err
	}
	return ctrl.Result{}, nil
}

func (r *MendedPointer) probe(ctx context.Context, g *shopv1.Gadget) (*ctrl.Result, error) {
	if err := r.Depot.Probe(ctx, g.Name); err != nil {
		return &ctrl.Result{}, err
	}
	return nil, nil
}

type MendedRelayed struct {
	client.Client
	Depot *depot.Client
}

func (r *MendedRelayed) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	wait, err := r.wait(ctx, g)
	if err != nil {
		return ctrl.Result{RequeueAfter: wait}, err
	}
	return ctrl.Result{}, nil
}

func (r *MendedRelayed) wait(ctx context.Context, g *shopv1.Gadget) (time.Duration, error) {
	if err := r.Depot.Probe(ctx, g.Name); err != nil {
		return 0, err
	}
	return time.Hour, nil
}

type MendedUnseen struct {
	client.Client
	Step func(context.Context) (ctrl.Result, error)
}

func (r *MendedUnseen) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	result, err := r.Step(ctx)
	if err != nil {
		return ctrl.Result{RequeueAfter: result.RequeueAfter}, err
	}
	return result, nil
}

type MendedTyped struct {
	client.Client
	Depot *depot.Client
}

func (r *MendedTyped) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	result, err := r.probe(ctx, g)
	if errors.As(err, new(*notYet)) {
		return result, nil
	}
	return result, err
}

func (r *MendedTyped) probe(ctx context.Context, g *shopv1.Gadget) (ctrl.Result, error) {
	if g.Spec.Size == 0 {
		return ctrl.Result{RequeueAfter: time.Minute}, &notYet{}
	}
	return ctrl.Result{}, r.Depot.Probe(ctx, g.Name)
}

type MendedCompared struct {
	client.Client
	Depot *depot.Client
}

func (r *MendedCompared) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	result, err := r.probe(ctx, g)
	if err == errEmpty {
		return result, nil
	}
	return result, err
}

func (r *MendedCompared) probe(ctx context.Context, g *shopv1.Gadget) (ctrl.Result, error) {
	if g.Spec.Size == 0 {
		return ctrl.Result{RequeueAfter: time.Minute}, errEmpty
	}
	return ctrl.Result{}, r.Depot.Probe(ctx, g.Name)
}
