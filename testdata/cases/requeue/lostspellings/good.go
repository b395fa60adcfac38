package lostspellings

import (
	"context"
	"time"

	kerrors "k8s.io/apimachinery/pkg/util/errors"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
)

// FirstWins keeps the earlier error.
type FirstWins struct{ base }

func (r *FirstWins) Reconcile(ctx context.Context, req ctrl.Request) (result ctrl.Result, err error) {
	l := &shopv1.Lamp{}
	if err := r.Get(ctx, req.NamespacedName, l); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	defer func() {
		if updateErr := r.Status().Update(ctx, l); err == nil {
			err = updateErr
		}
	}()
	return ctrl.Result{}, r.Depot.Provision(ctx, l.Name, l.Spec.Size)
}

// Aggregated keeps both.
type Aggregated struct{ base }

func (r *Aggregated) Reconcile(ctx context.Context, req ctrl.Request) (result ctrl.Result, err error) {
	l := &shopv1.Lamp{}
	if err := r.Get(ctx, req.NamespacedName, l); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	defer func() {
		if updateErr := r.Status().Update(ctx, l); updateErr != nil {
			err = kerrors.NewAggregate([]error{err, updateErr})
		}
	}()
	return ctrl.Result{}, r.Depot.Provision(ctx, l.Name, l.Spec.Size)
}

// Polls trades the error for a delay.
type Polls struct{ base }

func (r *Polls) Reconcile(ctx context.Context, req ctrl.Request) (result ctrl.Result, err error) {
	l := &shopv1.Lamp{}
	if err := r.Get(ctx, req.NamespacedName, l); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	defer func() {
		if err != nil {
			result.RequeueAfter = time.Minute
		}
		err = r.Status().Update(ctx, l)
	}()
	return ctrl.Result{}, r.Depot.Provision(ctx, l.Name, l.Spec.Size)
}

// Reused uses the variable again after a step that it can do without.
type Reused struct{ base }

func (r *Reused) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	l := &shopv1.Lamp{}
	if err := r.Get(ctx, req.NamespacedName, l); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	err := r.Depot.Probe(ctx, l.Name)
	if err != nil {
		ctrl.LoggerFrom(ctx).Error(err, "warming the cache")
	}
	l.Status.State = shopv1.PhaseReady
	err = r.Status().Update(ctx, l)
	return ctrl.Result{}, err
}

// FallsBack tries another way, whose error stands for both.
type FallsBack struct{ base }

func (r *FallsBack) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	l := &shopv1.Lamp{}
	if err := r.Get(ctx, req.NamespacedName, l); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	err := r.Create(ctx, notes(l, ""))
	if err != nil {
		err = r.Update(ctx, notes(l, ""))
	}
	return ctrl.Result{}, err
}

// Attempts tries one write several times.
type Attempts struct{ base }

func (r *Attempts) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	l := &shopv1.Lamp{}
	if err := r.Get(ctx, req.NamespacedName, l); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	var err error
	for range 3 {
		if err = r.Update(ctx, notes(l, "")); err == nil {
			break
		}
	}
	return ctrl.Result{}, err
}

// Filtered removes an error that it knows.
type Filtered struct{ base }

func (r *Filtered) Reconcile(ctx context.Context, req ctrl.Request) (result ctrl.Result, err error) {
	l := &shopv1.Lamp{}
	if err := r.Get(ctx, req.NamespacedName, l); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	defer func() { err = client.IgnoreNotFound(err) }()
	return ctrl.Result{}, r.Update(ctx, notes(l, ""))
}
