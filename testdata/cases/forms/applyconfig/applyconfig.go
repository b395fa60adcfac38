// Package applyconfig shows status sent as an apply configuration.
package applyconfig

import (
	"context"

	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metaac "k8s.io/client-go/applyconfigurations/meta/v1"
	policyac "k8s.io/client-go/applyconfigurations/policy/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"cases.example/cases/internal/depot"
)

type R struct {
	client.Client
	Depot *depot.Client
}

func (r *R) Reconcile(ctx context.Context, req ctrl.Request) (res ctrl.Result, retErr error) {
	w := &policyv1.PodDisruptionBudget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	st := policyac.PodDisruptionBudgetStatus().WithObservedGeneration(w.Generation)
	cond := metaac.Condition().WithType("Ready").WithObservedGeneration(w.Generation).WithLastTransitionTime(metav1.Now())
	if err := r.Depot.Provision(ctx, w.Name, 1); err != nil {
		return ctrl.Result{}, err // expect: observedgen/unrecorded earlyexit/failure
	}
	return ctrl.Result{}, r.apply(ctx, w, st.WithConditions(cond.WithStatus(metav1.ConditionTrue).WithReason("Done")))
}

func (r *R) apply(ctx context.Context, w *policyv1.PodDisruptionBudget, st *policyac.PodDisruptionBudgetStatusApplyConfiguration) error {
	return r.Status().Apply(ctx, policyac.PodDisruptionBudget(w.Name, w.Namespace).WithStatus(st), client.FieldOwner("me"), client.ForceOwnership)
}
