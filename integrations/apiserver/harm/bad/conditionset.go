package bad

import (
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/reconcilelint/reconcilelint/integrations/apiserver/harm"
	"github.com/reconcilelint/reconcilelint/integrations/apiserver/harm/api"
)

// ConditionSetNilDeref dereferences a condition that a new object lacks.
type ConditionSetNilDeref struct{ harm.Base }

func (r *ConditionSetNilDeref) Reconcile(ctx context.Context, g *api.Gadget) (ctrl.Result, error) {
	if meta.FindStatusCondition(g.Status.Conditions, "Ready").Status != metav1.ConditionTrue {
		ctrl.LoggerFrom(ctx).Info("starting to serve")
	}
	g.SetCondition("Ready", metav1.ConditionTrue, "Serving")
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

func (r *ConditionSetNilDeref) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).WithOptions(r.Options).For(&api.Gadget{}).Complete(reconcile.AsReconciler(r.Client, r))
}

// ConditionSetNeverSet misspells the condition that says that it has published.
type ConditionSetNeverSet struct{ harm.Base }

func (r *ConditionSetNeverSet) Reconcile(ctx context.Context, g *api.Gadget) (ctrl.Result, error) {
	if !meta.IsStatusConditionTrue(g.Status.Conditions, "Publised") {
		if err := r.Depot.Publish(ctx); err != nil {
			g.SetCondition("Ready", metav1.ConditionFalse, "PublishFailed")
			return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
		}
		g.SetCondition("Published", metav1.ConditionTrue, "Done")
	}
	g.SetCondition("Ready", metav1.ConditionTrue, "Serving")
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

func (r *ConditionSetNeverSet) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).WithOptions(r.Options).For(&api.Gadget{}).Complete(reconcile.AsReconciler(r.Client, r))
}

// ConditionSetAbsentDiffers means to start small while Warm is Unknown, but does not initialize Warm.
type ConditionSetAbsentDiffers struct{ harm.Base }

func (r *ConditionSetAbsentDiffers) Reconcile(ctx context.Context, g *api.Gadget) (ctrl.Result, error) {
	if len(g.Status.Conditions) == 0 {
		g.SetCondition("Ready", metav1.ConditionUnknown, "Pending")
		g.SetCondition("Provisioned", metav1.ConditionUnknown, "Pending")
	}
	size := g.Spec.Size
	if meta.IsStatusConditionPresentAndEqual(g.Status.Conditions, "Warm", metav1.ConditionUnknown) {
		size = 1
	}
	if err := r.Depot.Provision(ctx, size); err != nil {
		g.SetCondition("Warm", metav1.ConditionUnknown, "ProvisionFailed")
		g.SetCondition("Ready", metav1.ConditionFalse, "ProvisionFailed")
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
	}
	g.SetCondition("Provisioned", metav1.ConditionTrue, "Done")
	g.SetCondition("Warm", metav1.ConditionTrue, "Done")
	g.SetCondition("Ready", metav1.ConditionTrue, "Serving")
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

func (r *ConditionSetAbsentDiffers) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).WithOptions(r.Options).For(&api.Gadget{}).Complete(reconcile.AsReconciler(r.Client, r))
}

// ConditionSetNotInList sums up a list that lacks the condition of its last step.
type ConditionSetNotInList struct{ harm.Base }

func (r *ConditionSetNotInList) Reconcile(ctx context.Context, p *api.Pantry) (_ ctrl.Result, err error) {
	p.Status.Conditions.Reset("Stocked")
	defer func() {
		p.Status.Conditions.Summarize()
		err = errors.Join(err, r.Status().Update(ctx, p))
	}()
	p.Status.Conditions.Set("Stocked", metav1.ConditionTrue)
	if err := r.Depot.Publish(ctx); err != nil {
		return ctrl.Result{}, err
	}
	p.Status.Conditions.Set("Listed", metav1.ConditionTrue)
	return ctrl.Result{}, nil
}

func (r *ConditionSetNotInList) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).WithOptions(r.Options).For(&api.Pantry{}).Complete(reconcile.AsReconciler(r.Client, r))
}
