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

type MendedNamed struct {
	client.Client
	Depot *depot.Client
}

func (r *MendedNamed) Reconcile(ctx context.Context, req ctrl.Request) (result ctrl.Result, err error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	result.RequeueAfter = time.Minute
	if err = r.Depot.Probe(ctx, g.Name); err != nil {
		return ctrl.Result{}, err
	}
	return
}

type MendedVariable struct {
	client.Client
	Depot *depot.Client
}

func (r *MendedVariable) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	var result ctrl.Result
	result.Requeue = true
	if err := r.Depot.Probe(ctx, g.Name); err != nil {
		return result, err
	}
	return ctrl.Result{}, nil
}

type MendedField struct {
	client.Client
	Depot    *depot.Client
	Interval time.Duration
}

func (r *MendedField) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Probe(ctx, g.Name); err != nil {
		return ctrl.Result{RequeueAfter: r.Interval}, nil
	}
	return ctrl.Result{}, nil
}

type MendedComputed struct {
	client.Client
	Depot *depot.Client
}

func (r *MendedComputed) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Probe(ctx, g.Name); err != nil {
		return ctrl.Result{RequeueAfter: 0}, err
	}
	return ctrl.Result{}, nil
}

type MendedTerminal struct {
	client.Client
}

func (r *MendedTerminal) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if g.Spec.Size < 0 {
		return ctrl.Result{}, reconcile.TerminalError(errors.New("negative size"))
	}
	return ctrl.Result{}, nil
}

type MendedLastStep struct {
	client.Client
}

func (r *MendedLastStep) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	return ctrl.Result{RequeueAfter: time.Minute}, r.Update(ctx, g)
}

type MendedChild struct {
	client.Client
}

func (r *MendedChild) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	child := &shopv1.Widget{}
	err := r.Status().Update(ctx, child)
	if err != nil {
		ctrl.LoggerFrom(ctx).Error(err, "storing the status")
	}
	return ctrl.Result{RequeueAfter: time.Minute}, err
}

type MendedStatusHelper struct {
	client.Client
}

func (r *MendedStatusHelper) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	return ctrl.Result{RequeueAfter: time.Minute}, r.store(ctx, g)
}

func (r *MendedStatusHelper) store(ctx context.Context, g *shopv1.Gadget) error {
	if _, err := strconv.Atoi(g.Name); err != nil {
		return err
	}
	return r.Status().Update(ctx, g)
}
