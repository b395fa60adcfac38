package bad

import (
	"context"
	"errors"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/reconcilelint/reconcilelint/integrations/apiserver/harm"
	"github.com/reconcilelint/reconcilelint/integrations/apiserver/harm/api"
)

// StatusValueRejected gives a reason with a space in it.
type StatusValueRejected struct{ harm.Base }

func (r *StatusValueRejected) Reconcile(ctx context.Context, g *api.Gadget) (ctrl.Result, error) {
	if err := r.Depot.Provision(ctx, g.Spec.Size); err != nil {
		g.SetCondition("Ready", metav1.ConditionFalse, "Provision failed")
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
	}
	g.SetCondition("Ready", metav1.ConditionTrue, "Provisioned")
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

func (r *StatusValueRejected) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).WithOptions(r.Options).For(&api.Gadget{}).Complete(reconcile.AsReconciler(r.Client, r))
}

// StatusValueNeverCleared raises Degraded and never lowers it.
type StatusValueNeverCleared struct{ harm.Base }

func (r *StatusValueNeverCleared) Reconcile(ctx context.Context, g *api.Gadget) (ctrl.Result, error) {
	if err := r.Depot.Provision(ctx, g.Spec.Size); err != nil {
		g.SetCondition("Ready", metav1.ConditionFalse, "ProvisionFailed")
		g.SetCondition("Degraded", metav1.ConditionTrue, "ProvisionFailed")
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
	}
	g.SetCondition("Ready", metav1.ConditionTrue, "Provisioned")
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

func (r *StatusValueNeverCleared) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).WithOptions(r.Options).For(&api.Gadget{}).Complete(reconcile.AsReconciler(r.Client, r))
}

// StatusValueClock stores the time on every pass, and watches its own status.
type StatusValueClock struct{ harm.Base }

func (r *StatusValueClock) Reconcile(ctx context.Context, g *api.Gadget) (ctrl.Result, error) {
	if err := r.Depot.Provision(ctx, g.Spec.Size); err != nil {
		return ctrl.Result{}, err
	}
	g.Status.Endpoint = g.Name + ".test"
	g.Status.UpdatedAt = metav1.Now()
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

func (r *StatusValueClock) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).WithOptions(r.Options).For(&api.Gadget{}).Complete(reconcile.AsReconciler(r.Client, r))
}

// StatusValueOrder stores a list in the order of a map.
type StatusValueOrder struct{ harm.Base }

func (r *StatusValueOrder) Reconcile(ctx context.Context, g *api.Gadget) (ctrl.Result, error) {
	var members []string
	for name := range g.Labels {
		members = append(members, name)
	}
	g.Status.Members = members
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

func (r *StatusValueOrder) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).WithOptions(r.Options).For(&api.Gadget{}).Complete(reconcile.AsReconciler(r.Client, r))
}
