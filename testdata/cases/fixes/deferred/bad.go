// Package deferred has deferred writes, and no failure to copy: the raise is turned round.
package deferred

import (
	"context"
	"errors"

	fluxmeta "github.com/fluxcd/pkg/apis/meta"
	"github.com/fluxcd/pkg/runtime/conditions"
	"github.com/fluxcd/pkg/runtime/patch"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

type FluxReconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *FluxReconciler) Reconcile(ctx context.Context, req ctrl.Request) (_ ctrl.Result, retErr error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	helper, err := patch.NewHelper(g, r.Client)
	if err != nil {
		return ctrl.Result{}, err
	}
	defer func() { retErr = errors.Join(retErr, helper.Patch(ctx, g)) }()

	if err := r.Depot.Provision(ctx, g.Name, g.Spec.Size); err != nil {
		return ctrl.Result{}, err // expect: earlyexit/failure
	}
	conditions.MarkTrue(g, fluxmeta.ReadyCondition, fluxmeta.SucceededReason, "slot has size %d", g.Spec.Size)
	return ctrl.Result{}, nil
}

type BooleanReconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *BooleanReconciler) Reconcile(ctx context.Context, req ctrl.Request) (_ ctrl.Result, retErr error) {
	v := &shopv1.Vault{}
	if err := r.Get(ctx, req.NamespacedName, v); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	defer func() { retErr = errors.Join(retErr, r.Status().Update(ctx, v)) }()

	if err := r.Depot.Provision(ctx, v.Name, v.Spec.Size); err != nil {
		return ctrl.Result{}, err // expect: observedgen/unrecorded earlyexit/failure
	}
	v.Status.Ready = true
	v.Status.ObservedGeneration = v.Generation
	return ctrl.Result{}, nil
}

// LateReconciler gets no fix, as it defers the write only after the exit.
type LateReconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *LateReconciler) Reconcile(ctx context.Context, req ctrl.Request) (_ ctrl.Result, retErr error) {
	v := &shopv1.Vault{}
	if err := r.Get(ctx, req.NamespacedName, v); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Provision(ctx, v.Name, v.Spec.Size); err != nil {
		return ctrl.Result{}, err // expect: observedgen/unrecorded earlyexit/failure
	}
	defer func() { retErr = errors.Join(retErr, r.Status().Update(ctx, v)) }()

	v.Status.Ready = true
	v.Status.ObservedGeneration = v.Generation
	return ctrl.Result{}, nil
}
