package good

import (
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/reconcilelint/reconcilelint/integrations/apiserver/harm"
	"github.com/reconcilelint/reconcilelint/integrations/apiserver/harm/api"
)

// StaleChildUnchecked waits until the child has observed its new spec.
type StaleChildUnchecked struct{ harm.Base }

func (r *StaleChildUnchecked) Reconcile(ctx context.Context, g *api.Gadget) (ctrl.Result, error) {
	child := &api.Widget{ObjectMeta: metav1.ObjectMeta{Namespace: g.Namespace, Name: g.Name}}
	_, err := controllerutil.CreateOrUpdate(ctx, r.Client, child, func() error {
		child.Spec.Size = g.Spec.Size
		return controllerutil.SetControllerReference(g, child, r.Scheme())
	})
	switch {
	case err != nil:
		g.SetCondition("Ready", metav1.ConditionFalse, "DeployFailed")
	case child.Status.ObservedGeneration < child.Generation || !meta.IsStatusConditionTrue(child.Status.Conditions, "Ready"):
		g.SetCondition("Ready", metav1.ConditionFalse, "RollingOut")
	default:
		g.SetCondition("Ready", metav1.ConditionTrue, "RolledOut")
	}
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
}

func (r *StaleChildUnchecked) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).WithOptions(r.Options).
		For(&api.Gadget{}).
		Owns(&api.Widget{}).
		Complete(reconcile.AsReconciler(r.Client, r))
}

// StaleChildAbsentIsReady takes its source for ready only if that says so.
type StaleChildAbsentIsReady struct{ harm.Base }

func (r *StaleChildAbsentIsReady) Reconcile(ctx context.Context, g *api.Gadget) (ctrl.Result, error) {
	source := &api.Widget{}
	err := r.Get(ctx, client.ObjectKeyFromObject(g), source)
	switch {
	case err != nil:
		g.SetCondition("Ready", metav1.ConditionFalse, "NoSource")
	case !meta.IsStatusConditionTrue(source.Status.Conditions, "Ready"):
		g.SetCondition("Ready", metav1.ConditionFalse, "SourceNotReady")
	default:
		g.SetCondition("Ready", metav1.ConditionTrue, "SourceReady")
	}
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
}

func (r *StaleChildAbsentIsReady) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).WithOptions(r.Options).
		For(&api.Gadget{}).
		Watches(&api.Widget{}, &handler.EnqueueRequestForObject{}).
		Complete(reconcile.AsReconciler(r.Client, r))
}
