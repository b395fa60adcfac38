// Package recorderfails shows steps that fail on the way to storing bad news, which is the status
// write failing.
package recorderfails

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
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
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Publish(ctx, g.Name); err != nil {
		return ctrl.Result{}, errors.Join(err, r.record(ctx, g, err.Error()))
	}
	base := g.DeepCopy()
	mark.Ready(&g.Status.Conditions)
	return ctrl.Result{}, r.Status().Patch(ctx, g, client.MergeFrom(base))
}

func (r *Reconciler) record(ctx context.Context, g *shopv1.Gadget, why string) error {
	source := &corev1.ConfigMap{}
	if err := r.Get(ctx, client.ObjectKey{Namespace: g.Namespace, Name: g.Spec.Source}, source); err != nil {
		return err
	}
	mark.NotReady(&g.Status.Conditions, why+source.Data["hint"])
	return r.Status().Update(ctx, g)
}
