// Package toldmissing shows that a helper stores that the input is missing, and its result ends the pass.
package toldmissing

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

const release = "shop.cases.example/release"

type Reconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	deleting := g.DeletionTimestamp != nil
	if !deleting {
		if controllerutil.AddFinalizer(g, release) {
			if err := r.Update(ctx, g); err != nil {
				return ctrl.Result{}, err
			}
		}
	}
	source, err := r.source(ctx, g)
	if err != nil {
		if apierrors.IsNotFound(err) {
			return r.tell(ctx, g, "no source") // expect: finalizer/stuck
		}
		return ctrl.Result{}, err
	}
	if !g.DeletionTimestamp.IsZero() {
		if err := r.Depot.Release(ctx, g.Name); err != nil {
			return ctrl.Result{}, err
		}
		controllerutil.RemoveFinalizer(g, release)
		return ctrl.Result{}, r.Update(ctx, g)
	}
	if err := r.Depot.Provision(ctx, g.Name, int32(len(source.Data))); err != nil {
		return ctrl.Result{}, err
	}
	return r.tell(ctx, g, "")
}

func (r *Reconciler) source(ctx context.Context, g *shopv1.Gadget) (*corev1.Secret, error) {
	source := &corev1.Secret{}
	if err := r.Get(ctx, client.ObjectKey{Namespace: g.Namespace, Name: g.Spec.Source}, source); err != nil {
		return nil, fmt.Errorf("reading the source: %w", err)
	}
	return source, nil
}

func (r *Reconciler) tell(ctx context.Context, g *shopv1.Gadget, message string) (ctrl.Result, error) {
	g.Status.Message = message
	if err := r.Status().Update(ctx, g); err != nil {
		if apierrors.IsConflict(err) {
			return ctrl.Result{RequeueAfter: time.Second}, nil
		}
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, nil
}
