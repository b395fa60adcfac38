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

// FinalizerOnOriginal is given the reply.
type FinalizerOnOriginal struct{ client.Client }

func (r *FinalizerOnOriginal) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if _, err := finalizers.EnsureFinalizer(ctx, r.Client, g, "shop.cases.example/release"); err != nil {
		return ctrl.Result{}, err
	}
	g.Status.Endpoint = g.Name
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

// EmptyPatch has changed nothing for the helper to send.
type EmptyPatch struct{ client.Client }

func (r *EmptyPatch) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	helper, err := patch.NewHelper(g, r.Client)
	if err != nil {
		return ctrl.Result{}, err
	}
	if err := helper.Patch(ctx, g); err != nil {
		return ctrl.Result{}, err
	}
	g.Status.Endpoint = g.Name
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

// MutatedOriginal is given the reply too.
type MutatedOriginal struct{ client.Client }

func (r *MutatedOriginal) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if _, err := controllerutil.CreateOrPatch(ctx, r.Client, g, func() error {
		g.Spec.Size = 1
		return nil
	}); err != nil {
		return ctrl.Result{}, err
	}
	g.Status.Endpoint = g.Name
	return ctrl.Result{}, r.Status().Update(ctx, g)
}
