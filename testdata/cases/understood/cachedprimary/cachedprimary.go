// Package cachedprimary keeps the primary in a map for others to read.
package cachedprimary

import (
	"context"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
	"cases.example/cases/shapes/mark"
)

type Reconciler struct {
	client.Client
	Depot        *depot.Client
	copies, seen map[string]*shopv1.Gadget
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	r.copies[w.Name] = w.DeepCopy()
	r.seen[w.Name] = w
	if err := r.Depot.Provision(ctx, w.Name, 1); err != nil {
		return ctrl.Result{}, err // expect: earlyexit/failure
	}
	mark.Ready(&w.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

func (r *Reconciler) Size(name string) int32 { return r.seen[name].Spec.Size }
