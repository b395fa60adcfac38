// Package annotated patches only an annotation of the object whose status it reads.
package annotated

import (
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/api/meta"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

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
	part := &shopv1.Widget{}
	err := r.Get(ctx, client.ObjectKey{Name: w.Spec.Source}, part)
	if err == nil {
		base := client.MergeFrom(part.DeepCopy())
		part.Annotations["shop.example/user"] = w.Name
		err = r.Patch(ctx, part, base)
	}
	if err == nil && meta.IsStatusConditionTrue(part.Status.Conditions, "Ready") {
		mark.Ready(&w.Status.Conditions)
	} else {
		mark.NotReady(&w.Status.Conditions, "failed")
	}
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
}
