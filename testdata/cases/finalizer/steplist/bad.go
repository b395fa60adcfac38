// Package steplist shows that the steps are in a list, and the one that adds the finalizer comes first.
package steplist

import (
	"context"

	"k8s.io/client-go/util/retry"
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
	for _, step := range []func(context.Context, *shopv1.Gadget) (bool, error){r.hold, r.finalize} {
		if stop, err := step(ctx, g); stop || err != nil {
			return ctrl.Result{}, err
		}
	}
	return ctrl.Result{}, r.Depot.Provision(ctx, g.Name, g.Spec.Size)
}

func (r *Reconciler) hold(ctx context.Context, g *shopv1.Gadget) (bool, error) {
	return false, retry.RetryOnConflict(retry.DefaultRetry, func() error {
		latest := &shopv1.Gadget{}
		if err := r.Get(ctx, client.ObjectKeyFromObject(g), latest); err != nil {
			return err
		}
		if !controllerutil.AddFinalizer(latest, release) { // expect: finalizer/add-deleting
			return nil
		}
		return r.Update(ctx, latest)
	})
}

func (r *Reconciler) finalize(ctx context.Context, g *shopv1.Gadget) (bool, error) {
	if g.DeletionTimestamp.IsZero() {
		return false, nil
	}
	if err := r.Depot.Release(ctx, g.Name); err != nil {
		return true, err
	}
	base := client.MergeFrom(g.DeepCopy())
	controllerutil.RemoveFinalizer(g, release)
	return true, r.Patch(ctx, g, base)
}
