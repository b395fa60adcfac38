// Package removedfirst removes Ready in order to compute it anew, and gets it back with the reply to an Update.
package removedfirst

import (
	"context"

	"k8s.io/apimachinery/pkg/api/meta"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
	"cases.example/cases/shapes/mark"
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
	meta.RemoveStatusCondition(&w.Status.Conditions, "Ready")
	if controllerutil.AddFinalizer(w, "shop.example/stock") {
		if err := r.Update(ctx, w); err != nil {
			return ctrl.Result{}, err
		}
	}
	if meta.FindStatusCondition(w.Status.Conditions, "Ready") == nil {
		mark.Ready(&w.Status.Conditions)
	}
	return ctrl.Result{}, r.Status().Update(ctx, w)
}
