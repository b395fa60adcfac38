// Package fluxconditions shows the helpers of Flux that do more, or less, than set one condition.
package fluxconditions

import (
	"context"

	"github.com/fluxcd/pkg/runtime/conditions"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

// Stalling reads Reconciling after MarkStalled has removed it.
type Stalling struct {
	client.Client
	Depot *depot.Client
}

func (r *Stalling) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Widget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	conditions.MarkReconciling(g, "Progressing", "started")
	ctrl.LoggerFrom(ctx).Info("started", "reason", conditions.Get(g, "Reconciling").Reason)
	conditions.MarkStalled(g, "Refused", "no such size")
	ctrl.LoggerFrom(ctx).Info("stalled", "reason", conditions.Get(g, "Reconciling").Reason) // expect: conditionset/nil-deref
	g.Status.ObservedGeneration = g.Generation
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

// Unready is never ready while it reconciles, whatever Ready says.
type Unready struct {
	client.Client
	Depot *depot.Client
}

func (r *Unready) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Widget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	conditions.MarkReconciling(g, "Progressing", "started")
	if conditions.IsReady(g) {
		ctrl.LoggerFrom(ctx).Info("not reached", "reason", conditions.Get(g, "Stalled").Reason)
	}
	g.Status.ObservedGeneration = g.Generation
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

// Mirroring reads mirrors of a source that may have no Ready.
type Mirroring struct {
	client.Client
	Depot *depot.Client
}

func (r *Mirroring) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Widget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	source := &shopv1.Widget{}
	if err := r.Get(ctx, client.ObjectKey{Name: "source"}, source); err != nil {
		conditions.MarkFalse(g, "Sourced", "Missing", "%v", err)
		g.Status.ObservedGeneration = g.Generation
		return ctrl.Result{}, r.Status().Update(ctx, g) // expect: requeue/dropped
	}
	conditions.SetMirror(g, "Backed", source, conditions.WithFallbackValue(false, "Waiting", "no news"))
	ctrl.LoggerFrom(ctx).Info("backed", "reason", conditions.Get(g, "Backed").Reason)
	conditions.SetMirror(g, "Sourced", source)
	ctrl.LoggerFrom(ctx).Info("sourced", "reason", conditions.Get(g, "Sourced").Reason) // expect: conditionset/nil-deref
	g.Status.ObservedGeneration = g.Generation
	return ctrl.Result{}, r.Status().Update(ctx, g)
}
