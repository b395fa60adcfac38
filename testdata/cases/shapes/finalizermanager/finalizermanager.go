// Package finalizermanager adds its finalizer through an interface, whose failure needs no status.
package finalizermanager

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
	"cases.example/cases/shapes/mark"
)

type manager interface {
	AddFinalizers(ctx context.Context, o metav1.Object, names ...string) error
}

type Reconciler struct {
	client.Client
	Depot      *depot.Client
	Finalizers manager
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Finalizers.AddFinalizers(ctx, w, "shop.example/stock"); err != nil {
		return ctrl.Result{}, err
	}
	mark.Ready(&w.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, w)
}
