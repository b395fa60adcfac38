// Package delays has delays that a fix can take away or give a unit, and ones that it must leave.
package delays

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

type base struct {
	client.Client
	Depot *depot.Client
}

const pollMinutes = 5

func wait() time.Duration {
	waits++
	return time.Minute
}

var waits int

// Paired returns delays beside errors.
type Paired struct{ base }

func (r *Paired) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	l := &shopv1.Lamp{}
	if err := r.Get(ctx, req.NamespacedName, l); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	later := ctrl.Result{RequeueAfter: time.Minute}
	if err := r.Depot.Provision(ctx, l.Name, l.Spec.Size); err != nil {
		return ctrl.Result{Requeue: true, RequeueAfter: time.Second}, err // expect: requeue/ignored-delay
	}
	if err := r.Depot.Publish(ctx, l.Name); err != nil {
		return later, fmt.Errorf("publishing: %w", err) // expect: requeue/ignored-delay
	}
	if err := r.Depot.Probe(ctx, l.Name); err != nil {
		return ctrl.Result{RequeueAfter: wait()}, err // expect: requeue/ignored-delay
	}
	if err := r.Delete(ctx, &corev1.Pod{}); err != nil {
		return ctrl.Result{RequeueAfter: time.Second}, client.IgnoreNotFound(err) // expect: requeue/ignored-delay
	}
	return later, nil
}

// Bare returns numbers.
type Bare struct{ base }

func (r *Bare) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	l := &shopv1.Lamp{}
	if err := r.Get(ctx, req.NamespacedName, l); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	switch l.Spec.Size {
	case 1:
		return ctrl.Result{RequeueAfter: pollMinutes}, nil // expect: requeue/no-unit
	case 2:
		return ctrl.Result{RequeueAfter: 5000}, nil // expect: requeue/no-unit
	case 3:
		return ctrl.Result{RequeueAfter: 60 + 30}, nil // expect: requeue/no-unit
	}
	return ctrl.Result{RequeueAfter: 30}, nil // expect: requeue/no-unit
}
