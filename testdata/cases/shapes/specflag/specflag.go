// Package specflag sets a flag from the spec after a write, of which the flag says nothing.
package specflag

import (
	"context"

	corev1 "k8s.io/api/core/v1"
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
	if err := r.Update(ctx, &corev1.Service{}); err != nil {
		return ctrl.Result{}, err
	}
	exposed := false
	if w.Spec.Class == "public" {
		exposed = true
	}
	if exposed {
		return ctrl.Result{}, r.Depot.Publish(ctx, w.Name)
	}
	return ctrl.Result{}, nil
}
