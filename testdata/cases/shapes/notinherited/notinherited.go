// Package notinherited shows failures that leave no stale Ready=True: after this pass has decided it,
// and in a stage that a ready object is past.
package notinherited

import (
	"context"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
	"cases.example/cases/shapes/mark"
)

type Decided struct {
	client.Client
	Depot *depot.Client
}

func (r *Decided) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.updateStatus(ctx, g); err != nil {
		return ctrl.Result{}, err
	}
	if err := r.Depot.Release(ctx, g.Spec.Source); err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, nil
}

func (r *Decided) updateStatus(ctx context.Context, g *shopv1.Gadget) error {
	if g.Spec.Size > 0 {
		mark.Ready(&g.Status.Conditions)
	}
	return r.Status().Update(ctx, g)
}

type Staged struct {
	client.Client
	Depot *depot.Client
}

func (r *Staged) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if !meta.IsStatusConditionTrue(g.Status.Conditions, "Provisioned") {
		if err := r.Depot.Provision(ctx, g.Name, g.Spec.Size); err != nil {
			return ctrl.Result{}, err
		}
		meta.SetStatusCondition(&g.Status.Conditions, metav1.Condition{Type: "Provisioned", Status: metav1.ConditionTrue, Reason: "Done"})
	}
	if err := r.Depot.Probe(ctx, g.Name); err != nil {
		return ctrl.Result{}, err // expect: earlyexit/failure
	}
	mark.Ready(&g.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, g)
}
