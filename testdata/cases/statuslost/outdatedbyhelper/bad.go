// Package outdatedbyhelper shows Updates from a copy that a library's write has left behind.
package outdatedbyhelper

import (
	"context"

	"github.com/fluxcd/pkg/runtime/patch"
	"sigs.k8s.io/cluster-api/util/finalizers"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	shopv1 "cases.example/cases/api/shop/v1"
)

// PatchHelper is given no reply, as the helper sends copies.
type PatchHelper struct{ client.Client }

func (r *PatchHelper) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	helper, err := patch.NewHelper(g, r.Client)
	if err != nil {
		return ctrl.Result{}, err
	}
	controllerutil.AddFinalizer(g, "shop.cases.example/release")
	if err := helper.Patch(ctx, g); err != nil {
		return ctrl.Result{}, err
	}
	g.Status.Endpoint = g.Name
	return ctrl.Result{}, r.Status().Update(ctx, g) // expect: statuslost/old-version
}

// FinalizerHelper hands the helper a copy.
type FinalizerHelper struct{ client.Client }

func (r *FinalizerHelper) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if _, err := finalizers.EnsureFinalizer(ctx, r.Client, g.DeepCopy(), "shop.cases.example/release"); err != nil {
		return ctrl.Result{}, err
	}
	g.Status.Endpoint = g.Name
	return ctrl.Result{}, r.Status().Update(ctx, g) // expect: statuslost/old-version
}

// Mutated has a copy fetched and updated.
type Mutated struct{ client.Client }

func (r *Mutated) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	sized := g.DeepCopy()
	if _, err := controllerutil.CreateOrUpdate(ctx, r.Client, sized, func() error {
		sized.Spec.Size = 1
		return nil
	}); err != nil {
		return ctrl.Result{}, err
	}
	g.Status.Endpoint = g.Name
	return ctrl.Result{}, r.Status().Update(ctx, g) // expect: statuslost/old-version
}
