// Package unitspellings shows more delays without a unit, and short ones that are meant.
package unitspellings

import (
	"context"
	"time"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

type base struct {
	client.Client
	Depot *depot.Client
}

const (
	pollSeconds               = 30
	typed       time.Duration = 45
)

var interval = time.Duration(20)

func after(d time.Duration) (ctrl.Result, error) { return ctrl.Result{RequeueAfter: d}, nil }

// Bare has a bare number in each form.
type Bare struct{ base }

func (r *Bare) Reconcile(ctx context.Context, req ctrl.Request) (result ctrl.Result, err error) {
	l := &shopv1.Lamp{}
	if err := r.Get(ctx, req.NamespacedName, l); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	switch l.Spec.Size {
	case 1:
		return ctrl.Result{RequeueAfter: pollSeconds}, nil // expect: requeue/no-unit
	case 2:
		return ctrl.Result{RequeueAfter: time.Duration(5 * 60)}, nil // expect: requeue/no-unit
	case 3:
		return ctrl.Result{RequeueAfter: typed}, nil // expect: requeue/no-unit
	case 4:
		return ctrl.Result{RequeueAfter: interval}, nil // expect: requeue/no-unit
	case 5:
		return after(15) // expect: requeue/no-unit
	}
	result.RequeueAfter = 5000 // expect: requeue/no-unit
	return result, nil
}
