// Package contextsnapshot compares the status with a snapshot that it keeps in the context.
package contextsnapshot

import (
	"context"

	"k8s.io/apimachinery/pkg/api/equality"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
)

type Reconciler struct {
	client.Client
}

type snapshotKey struct{}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	k := &shopv1.Kiln{}
	if err := r.Get(ctx, req.NamespacedName, k); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	return ctrl.Result{}, r.store(context.WithValue(ctx, snapshotKey{}, k.DeepCopy()), k)
}

func (r *Reconciler) store(ctx context.Context, k *shopv1.Kiln) error {
	k.Status.ObservedGeneration = k.Generation
	if old, ok := ctx.Value(snapshotKey{}).(*shopv1.Kiln); ok && equality.Semantic.DeepEqual(old.Status, k.Status) {
		return nil
	}
	return r.Status().Update(ctx, k)
}
