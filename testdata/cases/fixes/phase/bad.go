// Package phase has phases in place of ready conditions. Only one that says no more than "failed" is copied.
package phase

import (
	"context"
	"errors"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

type Reconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	k := &shopv1.Kiln{}
	if err := r.Get(ctx, req.NamespacedName, k); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Provision(ctx, k.Name, k.Spec.Size); err != nil {
		k.Status.Phase = shopv1.PhaseFailed
		k.Status.ObservedGeneration = k.Generation
		_ = r.Status().Update(ctx, k)
		return ctrl.Result{}, err
	}
	if err := r.Depot.Publish(ctx, k.Name); err != nil {
		return ctrl.Result{}, err // expect: observedgen/unrecorded earlyexit/failure
	}
	k.Status.Phase = shopv1.PhaseReady
	k.Status.ObservedGeneration = k.Generation
	return ctrl.Result{}, r.Status().Update(ctx, k)
}

type ParticularReconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *ParticularReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	l := &shopv1.Lamp{}
	if err := r.Get(ctx, req.NamespacedName, l); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Provision(ctx, l.Name, l.Spec.Size); err != nil {
		l.Status.State = "OutOfSlots"
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, l))
	}
	if err := r.Depot.Publish(ctx, l.Name); err != nil {
		return ctrl.Result{}, err // expect: earlyexit/failure
	}
	l.Status.State = shopv1.PhaseReady
	return ctrl.Result{}, r.Status().Update(ctx, l)
}
