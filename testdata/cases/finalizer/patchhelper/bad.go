// Package patchhelper shows that a deferred patch helper stores the finalizer only when the pass is over.
package patchhelper

import (
	"context"
	"errors"

	"sigs.k8s.io/cluster-api/util/patch"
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

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (_ ctrl.Result, retErr error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	helper, err := patch.NewHelper(g, r.Client)
	if err != nil {
		return ctrl.Result{}, err
	}
	defer func() { retErr = errors.Join(retErr, helper.Patch(ctx, g)) }()

	if !g.DeletionTimestamp.IsZero() {
		return ctrl.Result{}, r.remove(ctx, g)
	}
	return r.ensure(ctx, g)
}

func (r *Reconciler) remove(ctx context.Context, g *shopv1.Gadget) error {
	if err := r.Depot.Release(ctx, g.Name); err != nil {
		return err
	}
	controllerutil.RemoveFinalizer(g, release)
	return nil
}

func (r *Reconciler) ensure(ctx context.Context, g *shopv1.Gadget) (ctrl.Result, error) {
	controllerutil.AddFinalizer(g, release)
	return ctrl.Result{}, r.Depot.Provision(ctx, g.Name, g.Spec.Size) // expect: finalizer/late-add
}
