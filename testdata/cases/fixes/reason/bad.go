// Package reason has reasons that are not one word. Those that are spelled once, and are short, are mended.
package reason

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
)

const (
	reasonWaiting = "waiting-for-depot"
	reasonShared  = "no fuel"
)

func mark(c *shopv1.Convoy, kind, reason, message string) {
	meta.SetStatusCondition(&c.Status.Conditions, metav1.Condition{Type: kind, Status: metav1.ConditionFalse, Reason: reason, Message: message})
}

func echo(c *shopv1.Convoy, reason string) {
	mark(c, "Escorted", reason, fmt.Sprintf("there is %s", reason))
}

// Reconciler sets a condition with each.
type Reconciler struct {
	client.Client
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	meta.SetStatusCondition(&c.Status.Conditions, metav1.Condition{ // expect: statusvalue/rejected
		Type: "Manned", Status: metav1.ConditionFalse, Reason: "no driver",
	})
	mark(c, "Loaded", reasonWaiting, "") // expect: statusvalue/rejected

	mark(c, "Washed", "Not washed yet.", "it is dirty") // expect: statusvalue/rejected

	mark(c, "Routed", "the road to the depot is closed", "RoadClosed") // expect: statusvalue/rejected
	mark(c, "Fuelled", reasonShared, "")                               // expect: statusvalue/rejected
	c.Status.Message = reasonShared
	echo(c, "no escort")                // expect: statusvalue/rejected
	mark(c, "Insured", "no policy", "") // expect: statusvalue/rejected
	if c.Labels["state"] == "no policy" {
		c.Status.Stage = "Parked"
	}
	return ctrl.Result{}, r.Status().Update(ctx, c)
}
