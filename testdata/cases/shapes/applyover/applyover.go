// Package applyover shows a copy that is replaced by an empty object, to be sent by server-side apply.
// That has no base which could be late.
package applyover

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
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
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	g.Status.Message = "working"
	if err := r.Status().Update(ctx, g); err != nil {
		return ctrl.Result{}, err
	}
	skeleton := &shopv1.Gadget{ObjectMeta: metav1.ObjectMeta{Name: g.Name, Namespace: g.Namespace}}
	skeleton.DeepCopyInto(g)
	g.Status.Endpoint = depot.Endpoint(g.Name)
	return ctrl.Result{}, r.Status().Patch(ctx, g, client.Apply, client.FieldOwner("shop"))
}
