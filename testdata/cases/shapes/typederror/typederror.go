// Package typederror shows a deferred call that forgives one type of error, which the step that fails
// does not return.
package typederror

import (
	"context"
	"errors"
	"fmt"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
	"cases.example/cases/shapes/mark"
)

type benign struct{}

func (*benign) Error() string { return "nothing to do" }

type Reconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *Reconciler) Reconcile(ctx context.Context, w *shopv1.Widget) (_ ctrl.Result, err error) {
	defer func() {
		switch err.(type) {
		case nil, *benign:
			w.Status.ObservedGeneration, err = w.Generation, nil
		default:
			mark.NotReady(&w.Status.Conditions, err.Error())
		}
		err = errors.Join(err, r.Status().Update(ctx, w))
	}()
	if err := r.Depot.Publish(ctx, w.Name); err != nil {
		return ctrl.Result{}, fmt.Errorf("publishing: %w", err)
	}
	mark.Ready(&w.Status.Conditions)
	return ctrl.Result{}, nil
}
