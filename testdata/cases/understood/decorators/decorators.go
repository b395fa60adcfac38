// Package decorators holds its primary behind an optional decorator, across branches that make paths be joined.
package decorators

import (
	"context"
	"errors"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
	"cases.example/cases/shapes/mark"
)

type record interface{ Object() *shopv1.Gadget }

type plain struct{ gadget *shopv1.Gadget }

func (p *plain) Object() *shopv1.Gadget { return p.gadget }

type probed struct{ record }

type grouped struct{ record }

type Reconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	var held record = &plain{w}
	if w.Spec.Size > 1 {
		held = &probed{held}
	}
	held = &grouped{held}
	var tiered, zoned, racked bool
	if w.Labels["tier"] != "" {
		tiered = true
	}
	if w.Labels["zone"] != "" {
		zoned = true
	}
	if w.Labels["rack"] != "" {
		racked = true
	}
	if err := r.Depot.Provision(ctx, w.Name, w.Spec.Size); err != nil {
		mark.NotReady(&held.Object().Status.Conditions, "failed")
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
	}
	if tiered && zoned && racked {
		ctrl.LoggerFrom(ctx).Info("placed")
	}
	mark.Ready(&w.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, w)
}
