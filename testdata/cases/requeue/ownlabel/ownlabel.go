// Package ownlabel labels its primary with CreateOrUpdate, and drops the error of that.
package ownlabel

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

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
	if _, err := controllerutil.CreateOrUpdate(ctx, r.Client, w, func() error {
		metav1.SetMetaDataLabel(&w.ObjectMeta, "tier", "gold")
		return nil
	}); err != nil {
		return ctrl.Result{}, nil // expect: requeue/dropped
	}
	return ctrl.Result{}, r.Depot.Provision(ctx, w.Name, w.Spec.Size)
}
