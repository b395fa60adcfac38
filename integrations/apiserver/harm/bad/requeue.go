package bad

import (
	"context"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/reconcilelint/reconcilelint/integrations/apiserver/harm"
	"github.com/reconcilelint/reconcilelint/integrations/apiserver/harm/api"
)

// RequeueLostError replaces its error with that of a deferred status write.
type RequeueLostError struct{ harm.Base }

func (r *RequeueLostError) Reconcile(ctx context.Context, g *api.Gadget) (_ ctrl.Result, err error) {
	defer func() { err = r.Status().Update(ctx, g) }()
	if err := r.Depot.Provision(ctx, g.Spec.Size); err != nil {
		g.SetCondition("Ready", metav1.ConditionFalse, "ProvisionFailed")
		return ctrl.Result{}, err
	}
	g.SetCondition("Ready", metav1.ConditionTrue, "Provisioned")
	return ctrl.Result{}, nil
}

func (r *RequeueLostError) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).WithOptions(r.Options).For(&api.Gadget{}).Complete(reconcile.AsReconciler(r.Client, r))
}

// RequeueDropped records a failure and does not return it.
type RequeueDropped struct{ harm.Base }

func (r *RequeueDropped) Reconcile(ctx context.Context, g *api.Gadget) (ctrl.Result, error) {
	if err := r.Depot.Provision(ctx, g.Spec.Size); err != nil {
		g.SetCondition("Ready", metav1.ConditionFalse, "ProvisionFailed")
		return ctrl.Result{}, r.Status().Update(ctx, g)
	}
	g.SetCondition("Ready", metav1.ConditionTrue, "Provisioned")
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

func (r *RequeueDropped) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).WithOptions(r.Options).For(&api.Gadget{}).Complete(reconcile.AsReconciler(r.Client, r))
}

// RequeueStatusError only logs the error of its status write.
type RequeueStatusError struct{ harm.Base }

func (r *RequeueStatusError) Reconcile(ctx context.Context, g *api.Gadget) (ctrl.Result, error) {
	g.SetCondition("Ready", metav1.ConditionTrue, "Serving")
	if err := r.Status().Update(ctx, g); err != nil {
		ctrl.LoggerFrom(ctx).Error(err, "storing the status")
	}
	return ctrl.Result{}, nil
}

func (r *RequeueStatusError) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).WithOptions(r.Options).For(&api.Gadget{}).Complete(reconcile.AsReconciler(r.Client, r))
}

// RequeueIgnoredDelay asks for a delay beside an error.
type RequeueIgnoredDelay struct{ harm.Base }

func (r *RequeueIgnoredDelay) Reconcile(ctx context.Context, g *api.Gadget) (ctrl.Result, error) {
	if err := r.Depot.Provision(ctx, g.Spec.Size); err != nil {
		return ctrl.Result{RequeueAfter: time.Minute}, err
	}
	return ctrl.Result{}, nil
}

func (r *RequeueIgnoredDelay) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).WithOptions(r.Options).For(&api.Gadget{}).Complete(reconcile.AsReconciler(r.Client, r))
}

// RequeueNoUnit means ten seconds, and asks for ten nanoseconds.
type RequeueNoUnit struct{ harm.Base }

func (r *RequeueNoUnit) Reconcile(ctx context.Context, g *api.Gadget) (ctrl.Result, error) {
	if err := r.Depot.Provision(ctx, g.Spec.Size); err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{RequeueAfter: 10}, nil
}

func (r *RequeueNoUnit) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).WithOptions(r.Options).For(&api.Gadget{}).Complete(reconcile.AsReconciler(r.Client, r))
}
