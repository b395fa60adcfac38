// Package oneflag shows that one flag gathers all the edits of metadata, for one Update.
package oneflag

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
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
	changed := false
	if g.Labels["tier"] == "" {
		metav1.SetMetaDataLabel(&g.ObjectMeta, "tier", "basic")
		changed = true
	}
	switch {
	case g.DeletionTimestamp.IsZero():
		changed = controllerutil.AddFinalizer(g, release) || changed
	case controllerutil.ContainsFinalizer(g, release):
		if err := r.Depot.Release(ctx, g.Name); err != nil {
			return ctrl.Result{}, err
		}
		changed = controllerutil.RemoveFinalizer(g, release) || changed
	}
	if changed {
		return ctrl.Result{Requeue: true}, r.Update(ctx, g)
	}
	if !g.DeletionTimestamp.IsZero() {
		return ctrl.Result{}, nil
	}
	return ctrl.Result{}, r.Depot.Provision(ctx, g.Name, g.Spec.Size)
}
