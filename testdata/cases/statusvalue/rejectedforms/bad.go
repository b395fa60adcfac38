// Package rejectedforms shows the ways in which a condition fails the API server's validation.
package rejectedforms

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/fluxcd/pkg/runtime/conditions"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

const reasonWaiting = "waiting-for-depot"

func mark(c *shopv1.Convoy, kind, reason, message string) {
	meta.SetStatusCondition(&c.Status.Conditions, metav1.Condition{Type: kind, Status: metav1.ConditionFalse, Reason: reason, Message: message})
}

// Spelled has reasons that are not one word.
type Spelled struct {
	client.Client
}

func (r *Spelled) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	mark(c, "Loaded", reasonWaiting, "")                          // expect: statusvalue/rejected
	mark(c, "Fuelled", fmt.Sprintf("Waiting for %s", c.Name), "") // expect: statusvalue/rejected

	conditions.MarkFalse(c, "Manned", "no driver", "nobody drives it") // expect: statusvalue/rejected
	return ctrl.Result{}, r.Status().Update(ctx, c)
}

// Untimed appends a condition itself, and gives it no time.
type Untimed struct {
	client.Client
}

func (r *Untimed) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	c.Status.Conditions = []metav1.Condition{
		{Type: "Loaded", Status: metav1.ConditionTrue, Reason: "Weighed"}, // expect: statusvalue/rejected
	}
	return ctrl.Result{}, r.Status().Update(ctx, c)
}

// Unreasoned leaves out the reason, and leaves out the status.
type Unreasoned struct {
	client.Client
}

func (r *Unreasoned) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	meta.SetStatusCondition(&c.Status.Conditions, metav1.Condition{Type: "Loaded", Status: metav1.ConditionTrue}) // expect: statusvalue/rejected
	meta.SetStatusCondition(&c.Status.Conditions, metav1.Condition{Type: "Fuelled", Reason: "Filled"})            // expect: statusvalue/rejected
	return ctrl.Result{}, r.Status().Update(ctx, c)
}

// Stepwise assigns an error's text to a condition that was sound.
type Stepwise struct {
	client.Client
	Depot *depot.Client
}

func (r *Stepwise) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	condition := metav1.Condition{Type: "Probed", Status: metav1.ConditionTrue, Reason: "Answered"}
	err := r.Depot.Probe(ctx, c.Name)
	if err != nil {
		condition.Status = metav1.ConditionFalse
		condition.Reason = err.Error() // expect: statusvalue/rejected
	}
	meta.SetStatusCondition(&c.Status.Conditions, condition)
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, c))
}

// Converted prints an error as the reason, and a boolean as the status.
type Converted struct {
	client.Client
	Depot *depot.Client
}

func (r *Converted) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	err := r.Depot.Probe(ctx, c.Name)
	if err != nil {
		mark(c, "Probed", fmt.Sprintf("%v", err), "") // expect: statusvalue/rejected
	}
	meta.SetStatusCondition(&c.Status.Conditions, metav1.Condition{ // expect: statusvalue/rejected
		Type: "Large", Status: metav1.ConditionStatus(strconv.FormatBool(c.Spec.Size > 3)), Reason: "Counted",
	})
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, c))
}

// Patched empties the reason of one element of a literal list.
type Patched struct {
	client.Client
}

func (r *Patched) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	c.Status.Conditions = listWith("") // expect: statusvalue/rejected
	return ctrl.Result{}, r.Status().Update(ctx, c)
}

func listWith(reason string) []metav1.Condition {
	list := []metav1.Condition{{Type: "Loaded", Status: metav1.ConditionFalse, Reason: "Empty", LastTransitionTime: metav1.Now()}}
	list[0].Reason = reason
	return list
}
