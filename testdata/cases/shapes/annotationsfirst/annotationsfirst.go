// Package annotationsfirst shows a save that uses a plain Update only if the annotations changed,
// which on the failure path they have not.
package annotationsfirst

import (
	"context"
	"errors"
	"reflect"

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
	before := g.DeepCopy()
	if err := r.Depot.Publish(ctx, g.Name); err != nil {
		mark.NotReady(&g.Status.Conditions, err.Error())
		return ctrl.Result{}, errors.Join(err, r.save(ctx, before, g))
	}
	mark.Ready(&g.Status.Conditions)
	return ctrl.Result{}, r.save(ctx, before, g)
}

func (r *Reconciler) save(ctx context.Context, before, g *shopv1.Gadget) error {
	if !reflect.DeepEqual(before.Annotations, g.Annotations) {
		return r.Update(ctx, g)
	}
	return r.Status().Update(ctx, g)
}
