package scope

import (
	"context"
	"errors"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

type MendedReconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *MendedReconciler) Reconcile(ctx context.Context, req ctrl.Request) (_ ctrl.Result, retErr error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	s, err := newScope(r.Client, g)
	if err != nil {
		return ctrl.Result{}, err
	}
	defer func() { retErr = errors.Join(retErr, s.Close(ctx)) }()

	if s.Deleting() {
		return ctrl.Result{}, r.remove(ctx, s)
	}
	if controllerutil.AddFinalizer(s.Gadget, release) {
		if err := s.Close(ctx); err != nil {
			return ctrl.Result{}, err
		}
	}
	return ctrl.Result{}, r.Depot.Provision(ctx, g.Name, g.Spec.Size)
}

func (r *MendedReconciler) remove(ctx context.Context, s *scope) error {
	if err := r.Depot.Release(ctx, s.Gadget.Name); err != nil {
		return err
	}
	controllerutil.RemoveFinalizer(s.Gadget, release)
	return nil
}
