package capiv1beta1list

import (
	"context"
	"errors"

	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	v1beta1conditions "sigs.k8s.io/cluster-api/util/conditions/deprecated/v1beta1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"cases.example/cases/internal/depot"
)

// Leaky lowers Ready through an input for which True is bad news.
type Leaky struct {
	client.Client
	Depot *depot.Client
}

func (r *Leaky) Reconcile(ctx context.Context, req ctrl.Request) (_ ctrl.Result, err error) {
	g := &Machine{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	defer func() {
		v1beta1conditions.SetSummary(g, v1beta1conditions.WithConditions("Stored", "Leaking"), v1beta1conditions.WithNegativePolarityConditions("Leaking"))
		err = errors.Join(err, r.Status().Update(ctx, g))
	}()
	if err := r.Depot.Provision(ctx, g.Name, g.Spec.Size); err != nil {
		v1beta1conditions.MarkTrueWithNegativePolarity(g, "Leaking", "DepotError", clusterv1.ConditionSeverityError, "%v", err)
		return ctrl.Result{}, err
	}
	v1beta1conditions.MarkFalseWithNegativePolarity(g, "Leaking")
	v1beta1conditions.MarkTrue(g, "Stored")
	return ctrl.Result{}, nil
}

// Quiet leaves both inputs as they were.
type Quiet struct {
	client.Client
	Depot *depot.Client
}

func (r *Quiet) Reconcile(ctx context.Context, req ctrl.Request) (_ ctrl.Result, err error) {
	g := &Machine{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	defer func() {
		v1beta1conditions.SetSummary(g, v1beta1conditions.WithConditions("Stored", "Leaking"), v1beta1conditions.WithNegativePolarityConditions("Leaking"))
		err = errors.Join(err, r.Status().Update(ctx, g))
	}()
	if err := r.Depot.Provision(ctx, g.Name, g.Spec.Size); err != nil {
		return ctrl.Result{}, err // expect: earlyexit/failure
	}
	v1beta1conditions.MarkFalseWithNegativePolarity(g, "Leaking")
	v1beta1conditions.MarkTrue(g, "Stored")
	return ctrl.Result{}, nil
}
