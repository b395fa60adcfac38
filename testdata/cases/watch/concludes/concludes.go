// Package concludes releases what it made when its source is gone, which is no wait.
package concludes

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

type Reconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Get(ctx, client.ObjectKey{Name: w.Spec.Source}, &shopv1.Crate{}); apierrors.IsNotFound(err) {
		return ctrl.Result{}, r.release(ctx, w)
	} else if err != nil {
		return ctrl.Result{}, err
	}
	if err := r.Depot.Publish(ctx, w.Name); err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, nil
}

func (r *Reconciler) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&shopv1.Gadget{}).Complete(r)
}

func (r *Reconciler) release(ctx context.Context, w *shopv1.Gadget) error {
	if w.Spec.Class == "kept" {
		return nil
	}
	return r.Depot.Release(ctx, w.Name)
}
