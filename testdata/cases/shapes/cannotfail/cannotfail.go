// Package cannotfail shows an error result that no implementation ever fills in, and sentinels that a
// helper sorts out.
package cannotfail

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

type Namer interface {
	Name(base string) (string, error)
}

type Plain struct{}

func (Plain) Name(base string) (string, error) { return base, nil }

var errRetired = errors.New("retired")

func check(class string) error {
	if class == "old" {
		return fmt.Errorf("class %s: %w", class, errRetired)
	}
	return nil
}

type Reconciler struct {
	client.Client
	Depot *depot.Client
	Namer Namer
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	name, err := r.Namer.Name(g.Name)
	if err != nil {
		return ctrl.Result{}, err
	}
	if err := check(g.Spec.Class); errors.Is(err, errRetired) {
		mark.NotReady(&g.Status.Conditions, err.Error())
		return ctrl.Result{}, r.Status().Update(ctx, g)
	} else if err != nil {
		return ctrl.Result{}, err
	}
	g.Status.Endpoint = name
	if err := r.Depot.Publish(ctx, g.Name); err != nil {
		return ctrl.Result{}, err // expect: earlyexit/failure
	}
	mark.Ready(&g.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, g)
}
