package statusspellings

import (
	"context"
	"errors"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	shopv1 "cases.example/cases/api/shop/v1"
)

// Progress writes again later.
type Progress struct{ base }

func (r *Progress) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	l := &shopv1.Lamp{}
	if err := r.Get(ctx, req.NamespacedName, l); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	l.Status.State = shopv1.PhaseIdle
	_ = r.Status().Update(ctx, l)
	if err := r.Depot.Provision(ctx, l.Name, l.Spec.Size); err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, r.store(ctx, l, shopv1.PhaseReady)
}

// Requeues asks for a pass in place of the error.
type Requeues struct{ base }

func (r *Requeues) Reconcile(ctx context.Context, req ctrl.Request) (result ctrl.Result, err error) {
	l := &shopv1.Lamp{}
	if err := r.Get(ctx, req.NamespacedName, l); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	defer func() {
		if err := r.Status().Update(ctx, l); err != nil {
			result.Requeue = true
		}
	}()
	l.Status.State = shopv1.PhaseReady
	return ctrl.Result{}, nil
}

// ButConflict leaves a conflict to the event that caused it.
type ButConflict struct{ base }

func (r *ButConflict) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	l := &shopv1.Lamp{}
	if err := r.Get(ctx, req.NamespacedName, l); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	l.Status.State = shopv1.PhaseReady
	if err := r.Status().Update(ctx, l); err != nil && !apierrors.IsConflict(err) && !apierrors.IsNotFound(err) {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, nil
}

// Reworded returns an error of its own.
type Reworded struct{ base }

func (r *Reworded) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	l := &shopv1.Lamp{}
	if err := r.Get(ctx, req.NamespacedName, l); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	l.Status.State = shopv1.PhaseReady
	if ok := r.Status().Update(ctx, l) == nil; !ok {
		return ctrl.Result{}, errors.New("the status was not stored")
	}
	return ctrl.Result{}, nil
}

// Polling comes back anyway.
type Polling struct{ base }

func (r *Polling) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	l := &shopv1.Lamp{}
	if err := r.Get(ctx, req.NamespacedName, l); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	_ = r.store(ctx, l, shopv1.PhaseReady)
	return ctrl.Result{RequeueAfter: time.Minute}, nil
}

// Leaving tells of a deletion that it then completes.
type Leaving struct{ base }

func (r *Leaving) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	l := &shopv1.Lamp{}
	if err := r.Get(ctx, req.NamespacedName, l); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if l.DeletionTimestamp.IsZero() {
		return ctrl.Result{}, nil
	}
	l.Status.State = shopv1.PhaseIdle
	_ = r.Status().Update(ctx, l)
	controllerutil.RemoveFinalizer(l, "shop.cases.example/release")
	return ctrl.Result{}, r.Update(ctx, l)
}
