// Package opaquetable shows trouble that is cleared by a type that is not a constant.
package opaquetable

import (
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

// Tabled removes each type in a table.
type Tabled struct {
	client.Client
	Depot *depot.Client
}

func (r *Tabled) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Probe(ctx, c.Name); err != nil {
		mark(c, "Degraded", metav1.ConditionTrue)
		mark(c, "Probed", metav1.ConditionFalse)
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, c))
	}
	for kind := range map[string]int{"Degraded": 1} {
		meta.RemoveStatusCondition(&c.Status.Conditions, kind)
	}
	mark(c, "Probed", metav1.ConditionTrue)
	return ctrl.Result{}, r.Status().Update(ctx, c)
}

func mark(c *shopv1.Convoy, kind string, status metav1.ConditionStatus) {
	meta.SetStatusCondition(&c.Status.Conditions, metav1.Condition{Type: kind, Status: status, Reason: kind})
}
