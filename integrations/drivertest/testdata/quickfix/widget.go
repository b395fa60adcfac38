// Package quickfix has exits that two rules report and that are grouped, and a fix that needs an import.
package quickfix

import (
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "example.com/operator/api/v1"
	"example.com/operator/depot"
	"example.com/operator/quickfix/names"
)

type Reconciler struct {
	client.Client
	Depot depot.Client
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (_ ctrl.Result, retErr error) {
	w := &v1.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	defer func() { retErr = errors.Join(retErr, r.Status().Update(ctx, w)) }()

	if err := r.Depot.Provision(ctx, w.Name); err != nil {
		// The depot may be full.
		return ctrl.Result{}, err
	}
	if err := r.Depot.Provision(ctx, w.Name+"-spare"); err != nil {
		return ctrl.Result{}, err
	}
	if !stocked(w.Status.Conditions) {
		meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{Type: names.Stocked, Status: metav1.ConditionTrue, Reason: "Filled"})
	}
	meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{
		Type:   "Ready",
		Status: metav1.ConditionTrue,
		Reason: "Provisioned",
	})
	w.Status.ObservedGeneration = w.Generation
	return ctrl.Result{}, nil
}
