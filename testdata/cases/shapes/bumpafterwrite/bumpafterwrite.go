// Package bumpafterwrite shows a deferred call that bumps after its write, in a pass that always waits for
// something.
package bumpafterwrite

import (
	"context"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

type Reconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (_ ctrl.Result, err error) {
	w := &shopv1.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	defer func() {
		if err = errors.Join(err, r.Status().Update(ctx, w)); err == nil {
			w.Status.ObservedGeneration = w.Generation // expect: observedgen/unsaved
		}
	}()
	pod := &corev1.Pod{}
	if err := r.Get(ctx, client.ObjectKey{Name: w.Spec.Source}, pod); err != nil {
		return ctrl.Result{}, err
	}
	if pod.Status.Phase == corev1.PodRunning {
		return ctrl.Result{RequeueAfter: time.Minute}, nil
	}
	return ctrl.Result{RequeueAfter: time.Second}, nil
}
