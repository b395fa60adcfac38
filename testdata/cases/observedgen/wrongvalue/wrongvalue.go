// Package wrongvalue shows the generation taken from a late re-fetch, and re-fetches that do no harm.
package wrongvalue

import (
	"context"
	"errors"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
	"cases.example/cases/shapes/mark"
)

type InPlace struct {
	client.Client
	Depot *depot.Client
}

func (r *InPlace) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	failure := r.Depot.Probe(ctx, w.Name)
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, err
	}
	w.Status.ObservedGeneration = w.GetGeneration() // expect: observedgen/wrong-value
	return ctrl.Result{}, errors.Join(failure, r.Status().Update(ctx, w))
}

// The work is done on the copy that was fetched last.
type BeforeWork struct {
	client.Client
	Depot *depot.Client
}

func (r *BeforeWork) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	mark.NotReady(&w.Status.Conditions, "failed")
	if err := r.Status().Update(ctx, w); err != nil {
		return ctrl.Result{}, err
	}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, err
	}
	failure := r.Depot.Resize(ctx, w.Name, w.Spec.Size)
	w.Status.ObservedGeneration = w.Generation
	return ctrl.Result{}, errors.Join(failure, r.Status().Update(ctx, w))
}

type Compared struct {
	client.Client
	Depot *depot.Client
}

func (r *Compared) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	failure := r.Depot.Resize(ctx, w.Name, w.Spec.Size)
	latest := &shopv1.Widget{}
	if err := r.Get(ctx, req.NamespacedName, latest); err != nil || latest.Generation != w.Generation {
		return ctrl.Result{Requeue: true}, nil
	}
	latest.Status.ObservedGeneration = latest.Generation
	return ctrl.Result{}, errors.Join(failure, r.Status().Update(ctx, latest))
}

// The retry does the work again on what it fetches.
type Again struct {
	client.Client
	Depot *depot.Client
}

func (r *Again) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	for range 3 {
		if err := r.Get(ctx, req.NamespacedName, w); err != nil {
			return ctrl.Result{}, err
		}
		failure := r.Depot.Resize(ctx, w.Name, w.Spec.Size)
		w.Status.ObservedGeneration = w.Generation
		if err := r.Status().Update(ctx, w); !apierrors.IsConflict(err) {
			return ctrl.Result{}, errors.Join(failure, err)
		}
	}
	return ctrl.Result{Requeue: true}, nil
}
