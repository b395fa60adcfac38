// Package stalesecondwrite shows a second status write from the copy as fetched. If the first write changed
// Ready, the second has an old resourceVersion and is refused, so it cannot bring Ready=True back.
package stalesecondwrite

import (
	"context"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

type Reconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Provision(ctx, g.Name, g.Spec.Size); err != nil {
		if err := r.report(ctx, g, metav1.ConditionFalse, "ProvisionFailed"); err != nil {
			return ctrl.Result{}, err
		}
		noted := g.DeepCopy()
		noted.Status.Message = err.Error()
		if err := r.Status().Update(ctx, noted); err != nil {
			return ctrl.Result{}, err
		}
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, r.report(ctx, g, metav1.ConditionTrue, "Provisioned")
}

func (r *Reconciler) report(ctx context.Context, g *shopv1.Gadget, status metav1.ConditionStatus, reason string) error {
	next := g.DeepCopy()
	meta.SetStatusCondition(&next.Status.Conditions, metav1.Condition{Type: "Ready", Status: status, Reason: reason})
	return r.Status().Update(ctx, next)
}
