package good

import (
	"context"
	"errors"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/reconcilelint/reconcilelint/integrations/apiserver/harm"
	"github.com/reconcilelint/reconcilelint/integrations/apiserver/harm/api"
)

// StatusValueRejected gives a reason in CamelCase.
type StatusValueRejected struct{ harm.Base }

func (r *StatusValueRejected) Reconcile(ctx context.Context, g *api.Gadget) (ctrl.Result, error) {
	if err := r.Depot.Provision(ctx, g.Spec.Size); err != nil {
		g.SetCondition("Ready", metav1.ConditionFalse, "ProvisionFailed")
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
	}
	g.SetCondition("Ready", metav1.ConditionTrue, "Provisioned")
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

func (r *StatusValueRejected) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).WithOptions(r.Options).For(&api.Gadget{}).Complete(reconcile.AsReconciler(r.Client, r))
}

// StatusValueNeverCleared lowers Degraded when it succeeds.
type StatusValueNeverCleared struct{ harm.Base }

func (r *StatusValueNeverCleared) Reconcile(ctx context.Context, g *api.Gadget) (ctrl.Result, error) {
	if err := r.Depot.Provision(ctx, g.Spec.Size); err != nil {
		g.SetCondition("Ready", metav1.ConditionFalse, "ProvisionFailed")
		g.SetCondition("Degraded", metav1.ConditionTrue, "ProvisionFailed")
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
	}
	g.SetCondition("Ready", metav1.ConditionTrue, "Provisioned")
	g.SetCondition("Degraded", metav1.ConditionFalse, "Provisioned")
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

func (r *StatusValueNeverCleared) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).WithOptions(r.Options).For(&api.Gadget{}).Complete(reconcile.AsReconciler(r.Client, r))
}

// StatusValueClock stores the time only with a change.
type StatusValueClock struct{ harm.Base }

func (r *StatusValueClock) Reconcile(ctx context.Context, g *api.Gadget) (ctrl.Result, error) {
	if err := r.Depot.Provision(ctx, g.Spec.Size); err != nil {
		return ctrl.Result{}, err
	}
	if endpoint := g.Name + ".test"; g.Status.Endpoint != endpoint {
		g.Status.Endpoint = endpoint
		g.Status.UpdatedAt = metav1.Now()
	}
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

func (r *StatusValueClock) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).WithOptions(r.Options).For(&api.Gadget{}).Complete(reconcile.AsReconciler(r.Client, r))
}

// StatusValueOrder sorts the list that it stores.
type StatusValueOrder struct{ harm.Base }

func (r *StatusValueOrder) Reconcile(ctx context.Context, g *api.Gadget) (ctrl.Result, error) {
	var members []string
	for name := range g.Labels {
		members = append(members, name)
	}
	slices.Sort(members)
	g.Status.Members = members
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

func (r *StatusValueOrder) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).WithOptions(r.Options).For(&api.Gadget{}).Complete(reconcile.AsReconciler(r.Client, r))
}
