package crossplane

import (
	"context"

	xpmeta "github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

type MendedReconciler struct {
	client.Client
	Depot     *depot.Client
	Finalizer resource.Finalizer
}

func (r *MendedReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if xpmeta.WasDeleted(g) {
		if err := r.Depot.Release(ctx, g.Name); err != nil {
			return ctrl.Result{}, err
		}
		return ctrl.Result{}, r.Finalizer.RemoveFinalizer(ctx, g)
	}
	if err := r.Finalizer.AddFinalizer(ctx, g); err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, r.Depot.Provision(ctx, g.Name, g.Spec.Size)
}
