// Package troubleforms shows the ways in which news of a failure outlives it.
package troubleforms

import (
	"context"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

func mark(c *shopv1.Convoy, kind string, status metav1.ConditionStatus) {
	meta.SetStatusCondition(&c.Status.Conditions, metav1.Condition{Type: kind, Status: status, Reason: kind})
}

// Worded words the error itself.
type Worded struct {
	client.Client
	Depot *depot.Client
}

func (r *Worded) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	base := c.DeepCopy()
	err := r.Depot.Probe(ctx, c.Name)
	if err != nil {
		fail(c, fmt.Sprintf("probing: %v", err)) // expect: statusvalue/never-cleared
		mark(c, "Probed", metav1.ConditionFalse)
	} else {
		mark(c, "Probed", metav1.ConditionTrue)
	}
	return ctrl.Result{}, errors.Join(err, r.Status().Patch(ctx, c, client.MergeFrom(base)))
}

func fail(c *shopv1.Convoy, message string) { c.Status.Message = message }

// Awaited calls a missing object trouble, and waits for it.
type Awaited struct {
	client.Client
}

func (r *Awaited) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Get(ctx, req.NamespacedName, &corev1.Secret{}); client.IgnoreNotFound(err) != nil {
		mark(c, "Manned", metav1.ConditionUnknown)
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, c))
	} else if err != nil {
		mark(c, "Manned", metav1.ConditionFalse)
		mark(c, "KeysMissing", metav1.ConditionTrue) // expect: statusvalue/never-cleared
		return ctrl.Result{RequeueAfter: time.Minute}, r.Status().Update(ctx, c)
	}
	mark(c, "Manned", metav1.ConditionTrue)
	return ctrl.Result{}, r.Status().Update(ctx, c)
}

// Refusing has no error to return for a spec that it cannot use.
type Refusing struct {
	client.Client
}

func (r *Refusing) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if c.Spec.Size < 0 {
		mark(c, "InvalidSpec", metav1.ConditionTrue) // expect: statusvalue/never-cleared
		mark(c, "Ready", metav1.ConditionFalse)
		return ctrl.Result{}, r.Status().Update(ctx, c)
	}
	mark(c, "Ready", metav1.ConditionTrue)
	return ctrl.Result{}, r.Status().Update(ctx, c)
}

// Sometimes only clears the condition along with optional work.
type Sometimes struct {
	client.Client
	Depot *depot.Client
}

func (r *Sometimes) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Provision(ctx, c.Name, 1); err != nil {
		mark(c, "Degraded", metav1.ConditionTrue) // expect: statusvalue/never-cleared
		mark(c, "Provisioned", metav1.ConditionFalse)
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, c))
	}
	if c.Spec.Size > 1 {
		mark(c, "Degraded", metav1.ConditionFalse)
	}
	mark(c, "Provisioned", metav1.ConditionTrue)
	return ctrl.Result{}, r.Status().Update(ctx, c)
}
