// Package applyskeleton shows status applied through a new object with the name of the primary.
package applyskeleton

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

type R struct {
	client.Client
	Depot *depot.Client
}

func (r *R) Reconcile(ctx context.Context, req ctrl.Request) (res ctrl.Result, retErr error) {
	w := &shopv1.Vault{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Provision(ctx, w.Name, w.Spec.Size); err != nil {
		return ctrl.Result{}, err // expect: observedgen/unrecorded earlyexit/failure
	}
	p := &shopv1.Vault{ObjectMeta: metav1.ObjectMeta{Name: w.Name, Namespace: w.Namespace}}
	p.Status.ObservedGeneration = w.Generation
	p.Status.Ready = true
	return ctrl.Result{}, r.Status().Patch(ctx, p, client.Apply, client.FieldOwner("me"))
}
