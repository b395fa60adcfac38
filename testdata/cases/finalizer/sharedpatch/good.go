// Package sharedpatch shows that a deferred call patches the owner after the removal. It runs for every object, and
// so is no cleanup.
package sharedpatch

import (
	"context"
	"errors"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/cluster-api/util/finalizers"
	"sigs.k8s.io/cluster-api/util/patch"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

const release = "shop.cases.example/release"

type Reconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (_ ctrl.Result, retErr error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	helper, err := patch.NewHelper(g, r.Client)
	if err != nil {
		return ctrl.Result{}, err
	}
	owner := &shopv1.Vault{ObjectMeta: metav1.ObjectMeta{Namespace: g.Namespace, Name: g.Spec.Source}}
	defer r.save(ctx, helper, g, owner, &retErr)

	if !g.DeletionTimestamp.IsZero() {
		if err := r.Depot.Release(ctx, g.Name); err != nil {
			return ctrl.Result{}, err
		}
		controllerutil.RemoveFinalizer(g, release)
		return ctrl.Result{}, nil
	}
	if _, err := finalizers.EnsureFinalizer(ctx, r.Client, g, release); err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, r.Depot.Provision(ctx, g.Name, g.Spec.Size)
}

func (r *Reconciler) save(ctx context.Context, helper *patch.Helper, g *shopv1.Gadget, owner *shopv1.Vault, result *error) {
	errs := []error{*result, helper.Patch(ctx, g)}
	for _, data := range []string{`{"metadata":{"labels":{"used":"yes"}}}`, `{"metadata":{"annotations":{"used":"yes"}}}`} {
		errs = append(errs, r.Patch(ctx, owner, client.RawPatch(types.MergePatchType, []byte(data))))
	}
	*result = errors.Join(errs...)
}
