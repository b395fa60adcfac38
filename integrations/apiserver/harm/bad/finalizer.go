package bad

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/reconcilelint/reconcilelint/integrations/apiserver/harm"
	"github.com/reconcilelint/reconcilelint/integrations/apiserver/harm/api"
)

// FinalizerAddDeleting adds its finalizer ahead of the test for deletion.
type FinalizerAddDeleting struct{ harm.Base }

func (r *FinalizerAddDeleting) Reconcile(ctx context.Context, g *api.Gadget) (ctrl.Result, error) {
	if controllerutil.AddFinalizer(g, api.Finalizer) {
		if err := r.Update(ctx, g); err != nil {
			return ctrl.Result{}, err
		}
	}
	if !g.DeletionTimestamp.IsZero() {
		if err := r.Depot.Release(ctx); err != nil {
			return ctrl.Result{}, err
		}
		controllerutil.RemoveFinalizer(g, api.Finalizer)
		return ctrl.Result{}, r.Update(ctx, g)
	}
	return ctrl.Result{}, r.Depot.Provision(ctx, g.Spec.Size)
}

func (r *FinalizerAddDeleting) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).WithOptions(r.Options).For(&api.Gadget{}).Complete(reconcile.AsReconciler(r.Client, r))
}

// FinalizerUnsaved sends the removal of its finalizer to the status subresource.
type FinalizerUnsaved struct{ harm.Base }

func (r *FinalizerUnsaved) Reconcile(ctx context.Context, g *api.Gadget) (ctrl.Result, error) {
	if !g.DeletionTimestamp.IsZero() {
		if err := r.Depot.Release(ctx); err != nil {
			return ctrl.Result{}, err
		}
		controllerutil.RemoveFinalizer(g, api.Finalizer)
		return ctrl.Result{}, r.Status().Update(ctx, g)
	}
	if controllerutil.AddFinalizer(g, api.Finalizer) {
		if err := r.Update(ctx, g); err != nil {
			return ctrl.Result{}, err
		}
	}
	return ctrl.Result{}, r.Depot.Provision(ctx, g.Spec.Size)
}

func (r *FinalizerUnsaved) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).WithOptions(r.Options).For(&api.Gadget{}).Complete(reconcile.AsReconciler(r.Client, r))
}

// FinalizerEarlyRemoval removes its finalizer before it releases the slot.
type FinalizerEarlyRemoval struct{ harm.Base }

func (r *FinalizerEarlyRemoval) Reconcile(ctx context.Context, g *api.Gadget) (ctrl.Result, error) {
	if !g.DeletionTimestamp.IsZero() {
		controllerutil.RemoveFinalizer(g, api.Finalizer)
		if err := r.Update(ctx, g); err != nil {
			return ctrl.Result{}, err
		}
		return ctrl.Result{}, r.Depot.Release(ctx)
	}
	if controllerutil.AddFinalizer(g, api.Finalizer) {
		if err := r.Update(ctx, g); err != nil {
			return ctrl.Result{}, err
		}
	}
	return ctrl.Result{}, r.Depot.Provision(ctx, g.Spec.Size)
}

func (r *FinalizerEarlyRemoval) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).WithOptions(r.Options).For(&api.Gadget{}).Complete(reconcile.AsReconciler(r.Client, r))
}

// FinalizerLateAdd makes the slot before it stores its finalizer.
type FinalizerLateAdd struct{ harm.Base }

func (r *FinalizerLateAdd) Reconcile(ctx context.Context, g *api.Gadget) (ctrl.Result, error) {
	if !g.DeletionTimestamp.IsZero() {
		if err := r.Depot.Release(ctx); err != nil {
			return ctrl.Result{}, err
		}
		controllerutil.RemoveFinalizer(g, api.Finalizer)
		return ctrl.Result{}, r.Update(ctx, g)
	}
	if err := r.Depot.Provision(ctx, g.Spec.Size); err != nil {
		return ctrl.Result{}, err
	}
	if controllerutil.AddFinalizer(g, api.Finalizer) {
		if err := r.Update(ctx, g); err != nil {
			return ctrl.Result{}, err
		}
	}
	return ctrl.Result{}, nil
}

func (r *FinalizerLateAdd) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).WithOptions(r.Options).For(&api.Gadget{}).Complete(reconcile.AsReconciler(r.Client, r))
}

// FinalizerStuck waits for its settings ahead of the test for deletion.
type FinalizerStuck struct{ harm.Base }

func (r *FinalizerStuck) Reconcile(ctx context.Context, g *api.Gadget) (ctrl.Result, error) {
	settings := &corev1.ConfigMap{}
	if err := r.Get(ctx, client.ObjectKeyFromObject(g), settings); apierrors.IsNotFound(err) {
		return ctrl.Result{}, nil
	} else if err != nil {
		return ctrl.Result{}, err
	}
	if !g.DeletionTimestamp.IsZero() {
		if err := r.Depot.Release(ctx); err != nil {
			return ctrl.Result{}, err
		}
		controllerutil.RemoveFinalizer(g, api.Finalizer)
		return ctrl.Result{}, r.Update(ctx, g)
	}
	if controllerutil.AddFinalizer(g, api.Finalizer) {
		if err := r.Update(ctx, g); err != nil {
			return ctrl.Result{}, err
		}
	}
	return ctrl.Result{}, r.Depot.Provision(ctx, len(settings.Data))
}

func (r *FinalizerStuck) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).WithOptions(r.Options).
		For(&api.Gadget{}).
		Watches(&corev1.ConfigMap{}, &handler.EnqueueRequestForObject{}).
		Complete(reconcile.AsReconciler(r.Client, r))
}
