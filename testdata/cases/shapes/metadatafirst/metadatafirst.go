// Package metadatafirst shows a pass that reads the metadata of its object before it reads the whole.
package metadatafirst

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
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
	head := &metav1.PartialObjectMetadata{}
	if err := r.Get(ctx, req.NamespacedName, head); err != nil || head.Labels["skip"] != "" {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Publish(ctx, g.Name); err != nil {
		return ctrl.Result{}, err // expect: earlyexit/failure
	}
	mark.Ready(&g.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, g)
}
