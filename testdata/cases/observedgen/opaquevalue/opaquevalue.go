// Package opaquevalue shows observedGeneration given values that are not the generation. No exit can say whether it is current.
package opaquevalue

import (
	"context"

	appsv1 "k8s.io/api/apps/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

type Child struct {
	client.Client
	Depot *depot.Client
}

func (r *Child) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	part := &appsv1.Deployment{}
	if err := r.Get(ctx, req.NamespacedName, part); client.IgnoreNotFound(err) != nil {
		return ctrl.Result{}, err
	}
	w.Status.ObservedGeneration = part.Generation // expect: observedgen/wrong-value
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

type Count struct {
	client.Client
	Depot *depot.Client
}

func (r *Count) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	w.Status.ObservedGeneration++ // expect: observedgen/wrong-value
	return ctrl.Result{}, r.Status().Update(ctx, w)
}
