package bad

import (
	"context"
	"errors"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/reconcilelint/reconcilelint/integrations/apiserver/harm"
	"github.com/reconcilelint/reconcilelint/integrations/apiserver/harm/api"
)

// EarlyExitUnsaved lowers Ready in memory only.
type EarlyExitUnsaved struct{ harm.Base }

func (r *EarlyExitUnsaved) Reconcile(ctx context.Context, g *api.Gadget) (ctrl.Result, error) {
	if err := r.Depot.Provision(ctx, g.Spec.Size); err != nil {
		g.SetCondition("Ready", metav1.ConditionFalse, "ProvisionFailed")
		return ctrl.Result{}, err
	}
	g.SetCondition("Ready", metav1.ConditionTrue, "Provisioned")
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

func (r *EarlyExitUnsaved) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).WithOptions(r.Options).For(&api.Gadget{}).Complete(reconcile.AsReconciler(r.Client, r))
}

// EarlyExitNewGeneration stores a failed spec's generation beside the last spec's Ready.
type EarlyExitNewGeneration struct{ harm.Base }

func (r *EarlyExitNewGeneration) Reconcile(ctx context.Context, w *api.Widget) (_ ctrl.Result, err error) {
	defer func() { err = errors.Join(err, r.Status().Update(ctx, w)) }()
	w.Status.ObservedGeneration = w.Generation
	if err := r.Depot.Provision(ctx, w.Spec.Size); err != nil {
		return ctrl.Result{}, err
	}
	w.SetCondition("Ready", metav1.ConditionTrue, "Provisioned")
	return ctrl.Result{}, nil
}

func (r *EarlyExitNewGeneration) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).WithOptions(r.Options).For(&api.Widget{}).Complete(reconcile.AsReconciler(r.Client, r))
}

// EarlyExitFailure leaves Ready alone when it fails.
type EarlyExitFailure struct{ harm.Base }

func (r *EarlyExitFailure) Reconcile(ctx context.Context, g *api.Gadget) (ctrl.Result, error) {
	if err := r.Depot.Provision(ctx, g.Spec.Size); err != nil {
		return ctrl.Result{}, err
	}
	g.SetCondition("Ready", metav1.ConditionTrue, "Provisioned")
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

func (r *EarlyExitFailure) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).WithOptions(r.Options).For(&api.Gadget{}).Complete(reconcile.AsReconciler(r.Client, r))
}

// EarlyExitWaiting leaves Ready alone while it waits for its source.
type EarlyExitWaiting struct{ harm.Base }

func (r *EarlyExitWaiting) Reconcile(ctx context.Context, g *api.Gadget) (ctrl.Result, error) {
	source := &api.Widget{}
	if err := r.Get(ctx, client.ObjectKeyFromObject(g), source); err != nil {
		g.SetCondition("Ready", metav1.ConditionFalse, "NoSource")
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
	}
	if !meta.IsStatusConditionTrue(source.Status.Conditions, "Ready") {
		return ctrl.Result{RequeueAfter: time.Minute}, nil
	}
	g.SetCondition("Ready", metav1.ConditionTrue, "Connected")
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

func (r *EarlyExitWaiting) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).WithOptions(r.Options).
		For(&api.Gadget{}).
		Watches(&api.Widget{}, &handler.EnqueueRequestForObject{}).
		Complete(reconcile.AsReconciler(r.Client, r))
}
