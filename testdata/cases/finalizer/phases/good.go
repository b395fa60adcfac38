// Package phases shows that a helper runs phases and collects their errors. The one that can fail is run for every
// object.
package phases

import (
	"context"
	"errors"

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
	if !g.DeletionTimestamp.IsZero() {
		return ctrl.Result{}, runPhases(ctx, g, r.probe, r.letGo)
	}
	if controllerutil.AddFinalizer(g, release) {
		if err := r.Update(ctx, g); err != nil {
			return ctrl.Result{}, err
		}
	}
	return ctrl.Result{}, runPhases(ctx, g, r.probe)
}

func runPhases(ctx context.Context, g *shopv1.Gadget, phases ...func(context.Context, *shopv1.Gadget) error) error {
	var errs []error
	for _, phase := range phases {
		if err := phase(ctx, g); err != nil {
			errs = append(errs, err)
		}
	}
	return errors.Join(errs...)
}

func (r *Reconciler) probe(ctx context.Context, g *shopv1.Gadget) error {
	return r.Depot.Probe(ctx, g.Spec.Source)
}

func (r *Reconciler) letGo(ctx context.Context, g *shopv1.Gadget) error {
	controllerutil.RemoveFinalizer(g, release)
	return r.Update(ctx, g)
}
