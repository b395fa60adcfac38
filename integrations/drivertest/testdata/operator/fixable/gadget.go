// Package fixable has one finding, which has a fix.
package fixable

import (
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "example.com/operator/api/v1"
	"example.com/operator/depot"
)

type Reconciler struct {
	client.Client
	Depot depot.Client
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &v1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Provision(ctx, g.Name); err != nil {
		meta.SetStatusCondition(&g.Status.Conditions, metav1.Condition{ // want: observedgen/condition
			Type:   "Ready",
			Status: metav1.ConditionFalse,
			Reason: "ProvisionFailed",
		})
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
	}
	meta.SetStatusCondition(&g.Status.Conditions, metav1.Condition{
		Type:               "Ready",
		Status:             metav1.ConditionTrue,
		Reason:             "Provisioned",
		ObservedGeneration: g.Generation,
	})
	return ctrl.Result{}, r.Status().Update(ctx, g)
}
