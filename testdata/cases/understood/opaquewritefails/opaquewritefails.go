// Package opaquewritefails has a deferred write that is not followed, and that may fail on the way there.
package opaquewritefails

import (
	"context"
	"errors"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
	"cases.example/cases/shapes/mark"
)

type Reconciler struct {
	client.Client
	Depot   *depot.Client
	Patcher interface {
		PatchFor(name string) (client.Patch, error)
	}
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (_ ctrl.Result, err error) {
	w := &shopv1.Widget{}
	defer r.finish(ctx, w, &err)
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Publish(ctx, w.Name); err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, nil
}

func (r *Reconciler) finish(ctx context.Context, w *shopv1.Widget, err *error) {
	if w.GetName() == "" {
		return
	}
	if mark.Ready(&w.Status.Conditions); *err != nil {
		mark.NotReady(&w.Status.Conditions, "failed")
	}
	w.Status.ObservedGeneration = w.Generation
	patch, buildErr := r.Patcher.PatchFor(w.Name)
	if buildErr != nil {
		*err = errors.Join(*err, buildErr)
		return
	}
	*err = errors.Join(*err, r.Status().Patch(ctx, w, patch))
}
