// Package peers shows status writes of objects that are picked from a list, and a condition of one that
// was filtered by something else.
package peers

import (
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/api/meta"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
	"cases.example/cases/shapes/mark"
)

type Reconciler struct {
	client.Client
	Depot  *depot.Client
	Others []shopv1.Gadget
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	var large []*shopv1.Gadget
	for i := range r.Others {
		if r.Others[i].Spec.Size > g.Spec.Size {
			large = append(large, &r.Others[i])
		}
	}
	for _, peer := range large {
		peer.Status.Message = meta.FindStatusCondition(peer.Status.Conditions, "Ready").Reason // expect: conditionset/nil-deref
		if err := r.Status().Update(ctx, peer); err != nil {
			mark.NotReady(&g.Status.Conditions, err.Error())
			return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
		}
	}
	mark.Ready(&g.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

// ReadyReasons only looks at what it has found ready.
func ReadyReasons(all []*shopv1.Gadget) (reasons []string) {
	var ready []*shopv1.Gadget
	for _, g := range all {
		if meta.IsStatusConditionTrue(g.Status.Conditions, "Ready") {
			ready = append(ready, g)
		}
	}
	for _, g := range ready {
		reasons = append(reasons, meta.FindStatusCondition(g.Status.Conditions, "Ready").Reason)
	}
	return reasons
}
