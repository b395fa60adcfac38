// Package statusspellings shows more status writes whose failure goes unnoticed, and ones that may fail.
package statusspellings

import (
	"context"
	"errors"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/util/retry"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

type base struct {
	client.Client
	Depot *depot.Client
}

// Deferred logs the error of its deferred patch.
type Deferred struct{ base }

func (r *Deferred) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	l := &shopv1.Lamp{}
	if err := r.Get(ctx, req.NamespacedName, l); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	before := client.MergeFrom(l.DeepCopy())
	defer func() {
		if err := r.Status().Patch(ctx, l, before); err != nil { // expect: requeue/status-error
			ctrl.LoggerFrom(ctx).Error(err, "patching")
		}
	}()
	l.Status.State = shopv1.PhaseReady
	return ctrl.Result{}, nil
}

// StopsPolling polls only if the write succeeds.
type StopsPolling struct{ base }

func (r *StopsPolling) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	l := &shopv1.Lamp{}
	if err := r.Get(ctx, req.NamespacedName, l); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	l.Status.State = shopv1.PhaseReady
	if err := r.Status().Update(ctx, l); err != nil { // expect: requeue/status-error
		return ctrl.Result{}, nil
	}
	return ctrl.Result{RequeueAfter: time.Minute}, nil
}

// Helper discards what its helper returns.
type Helper struct{ base }

func (r *Helper) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	l := &shopv1.Lamp{}
	if err := r.Get(ctx, req.NamespacedName, l); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	_ = r.store(ctx, l, shopv1.PhaseReady) // expect: requeue/status-error
	if l.Spec.Size > 1 {
		return ctrl.Result{RequeueAfter: time.Minute}, nil
	}
	return ctrl.Result{}, nil
}

func (r *base) store(ctx context.Context, l *shopv1.Lamp, state shopv1.Phase) error {
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		if err := r.Get(ctx, client.ObjectKeyFromObject(l), l); err != nil {
			return err
		}
		l.Status.State = state
		return r.Status().Update(ctx, l)
	})
}

// Unnamed assigns a variable that is no result.
type Unnamed struct{ base }

func (r *Unnamed) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	l := &shopv1.Lamp{}
	if err := r.Get(ctx, req.NamespacedName, l); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	var err error
	defer func() {
		err = errors.Join(err, r.Status().Update(ctx, l)) // expect: requeue/status-error
	}()
	l.Status.State = shopv1.PhaseReady
	return ctrl.Result{}, err
}

// Bare defers the write itself.
type Bare struct{ base }

func (r *Bare) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	l := &shopv1.Lamp{}
	if err := r.Get(ctx, req.NamespacedName, l); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	defer r.Status().Update(ctx, l) // expect: requeue/status-error
	l.Status.State = shopv1.PhaseReady
	return ctrl.Result{}, r.Depot.Provision(ctx, l.Name, l.Spec.Size)
}

// Swallowed returns what a helper makes of the error, which is nil.
type Swallowed struct{ base }

func (r *Swallowed) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	l := &shopv1.Lamp{}
	if err := r.Get(ctx, req.NamespacedName, l); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	l.Status.State = shopv1.PhaseReady
	return ctrl.Result{}, logged(ctx, r.Status().Update(ctx, l)) // expect: requeue/status-error
}

func logged(ctx context.Context, err error) error {
	if err != nil {
		ctrl.LoggerFrom(ctx).Error(err, "storing")
	}
	return nil
}

// Switched requeues only for a conflict.
type Switched struct{ base }

func (r *Switched) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	l := &shopv1.Lamp{}
	if err := r.Get(ctx, req.NamespacedName, l); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	l.Status.State = shopv1.PhaseReady
	switch err := r.Status().Update(ctx, l); { // expect: requeue/status-error
	case apierrors.IsConflict(err):
		return ctrl.Result{Requeue: true}, nil
	case err != nil:
		ctrl.LoggerFrom(ctx).Error(err, "storing")
	}
	return ctrl.Result{}, nil
}

// Refused loses the only word of a bad spec.
type Refused struct{ base }

func (r *Refused) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	l := &shopv1.Lamp{}
	if err := r.Get(ctx, req.NamespacedName, l); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if l.Spec.Size < 0 {
		l.Status.State = shopv1.PhaseFailed
		_ = r.Status().Update(ctx, l) // expect: requeue/status-error
		return ctrl.Result{}, nil
	}
	return ctrl.Result{}, r.Depot.Provision(ctx, l.Name, l.Spec.Size)
}
