// Package errorvalues shows an error that is handed back in a struct, and one that a test shows to be
// terminal.
package errorvalues

import (
	"context"
	"errors"
	"time"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
	"cases.example/cases/shapes/mark"
)

type Outcome struct{ Err error }

type Syncer interface {
	Sync(ctx context.Context, name string) Outcome
}

type InStruct struct {
	client.Client
	Syncer Syncer
}

func (r *InStruct) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if outcome := r.Syncer.Sync(ctx, g.Name); outcome.Err != nil {
		return ctrl.Result{RequeueAfter: time.Minute}, nil // expect: earlyexit/failure
	}
	mark.Ready(&g.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

type Tested struct {
	client.Client
	Depot *depot.Client
}

func (r *Tested) Reconcile(ctx context.Context, w *shopv1.Widget) (_ ctrl.Result, err error) {
	defer func() {
		if err == nil {
			w.Status.ObservedGeneration = w.Generation
		}
		_ = r.Status().Update(ctx, w)
	}()
	if w.Spec.Image == "" {
		w.Status.ObservedGeneration = w.Generation
		return ctrl.Result{}, reconcile.TerminalError(errors.New("no image"))
	}
	if err := r.Depot.Publish(ctx, w.Name); errors.Is(err, reconcile.TerminalError(nil)) {
		return ctrl.Result{}, err // expect: observedgen/terminal
	} else if err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, nil
}
