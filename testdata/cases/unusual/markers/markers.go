// Package markers shows exits behind a field of the status, which are silent only if no ready object can have it.
package markers

import (
	"context"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
	"cases.example/cases/shapes/mark"
)

// Lowered stores the marker only beside Ready=False.
type Lowered struct {
	client.Client
	Depot *depot.Client
}

func (r *Lowered) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if g.Status.Message != "" {
		if err := r.Depot.Probe(ctx, g.Name); err != nil {
			return ctrl.Result{}, err
		}
	} else if g.Spec.Source != g.Status.Endpoint {
		g.Status.Message = "copying"
		mark.NotReady(&g.Status.Conditions, "probe")
		return ctrl.Result{}, r.Status().Update(ctx, g)
	}
	g.Status.Message = ""
	mark.Ready(&g.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

// StillReady stores the marker and leaves Ready alone.
type StillReady struct {
	client.Client
	Depot *depot.Client
}

func (r *StillReady) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if g.Status.Message != "" {
		if err := r.Depot.Probe(ctx, g.Name); err != nil {
			return ctrl.Result{}, err // expect: earlyexit/failure
		}
	} else if g.Spec.Source != g.Status.Endpoint {
		g.Status.Message = "copying"
		return ctrl.Result{}, r.Status().Update(ctx, g)
	}
	g.Status.Message = ""
	mark.Ready(&g.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

// Foreign never assigns the marker, so another writer does.
type Foreign struct {
	client.Client
	Depot *depot.Client
}

func (r *Foreign) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if g.Status.Message == "copying" {
		if err := r.Depot.Probe(ctx, g.Name); err != nil {
			return ctrl.Result{}, err // expect: earlyexit/failure
		}
	}
	mark.Ready(&g.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, g)
}
