// Package appendthenfill shows a setter that appends an empty condition and then fills in the last
// element.
package appendthenfill

import (
	"context"
	"errors"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

func set(list []metav1.Condition, typ string, status metav1.ConditionStatus) []metav1.Condition {
	var found *metav1.Condition
	for i := range list {
		if list[i].Type == typ {
			found = &list[i]
			break
		}
	}
	if found == nil {
		list = append(list, metav1.Condition{Type: typ})
		found = &list[len(list)-1]
	}
	found.Status = status
	found.Reason = "Probed"
	found.LastTransitionTime = metav1.Now()
	return list
}

type Reconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Probe(ctx, g.Name); err != nil {
		g.Status.Conditions = set(g.Status.Conditions, "Ready", metav1.ConditionFalse)
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
	}
	if err := r.Depot.Publish(ctx, g.Name); err != nil {
		return ctrl.Result{}, err // expect: earlyexit/failure
	}
	g.Status.Conditions = set(g.Status.Conditions, "Ready", metav1.ConditionTrue)
	return ctrl.Result{}, r.Status().Update(ctx, g)
}
