// Package sentinels shows which errors can be the project's own.
package sentinels

import (
	"context"
	"errors"
	"os"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
	"cases.example/cases/shapes/mark"
)

var errBusy = errors.New("busy")

// Compared compares the error of an API call with its sentinel.
type Compared struct {
	client.Client
	Depot *depot.Client
}

func (r *Compared) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.DeleteAllOf(ctx, &shopv1.Widget{}); err == errBusy {
		return ctrl.Result{}, err
	} else if err != nil {
		mark.NotReady(&g.Status.Conditions, "probe")
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
	}
	mark.Ready(&g.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

// Unfollowed tests the error of a call that may return anything.
type Unfollowed struct {
	client.Client
	Depot *depot.Client
	Run   func(context.Context) error
}

func (r *Unfollowed) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Run(ctx); errors.Is(err, errBusy) {
		return ctrl.Result{}, err // expect: earlyexit/failure
	} else if err != nil {
		mark.NotReady(&g.Status.Conditions, "probe")
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
	}
	mark.Ready(&g.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

// Standard tests an API call's error for one that is not the project's.
type Standard struct {
	client.Client
	Depot *depot.Client
}

func (r *Standard) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.DeleteAllOf(ctx, &shopv1.Widget{}); errors.Is(err, os.ErrDeadlineExceeded) {
		return ctrl.Result{}, err // expect: earlyexit/failure
	} else if err != nil {
		mark.NotReady(&g.Status.Conditions, "probe")
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
	}
	mark.Ready(&g.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

// Empty fails with an empty struct, which is not nil.
type Empty struct {
	client.Client
	Depot *depot.Client
}

func (r *Empty) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := check(g); err != nil {
		return ctrl.Result{}, err // expect: earlyexit/failure
	}
	mark.Ready(&g.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

type noSource struct{}

func (noSource) Error() string { return "no source" }

func check(g *shopv1.Gadget) error {
	if g.Spec.Source == "" {
		return noSource{}
	}
	return nil
}
