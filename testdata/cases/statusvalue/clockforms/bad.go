// Package clockforms shows the ways in which each pass stores another time.
package clockforms

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"
	"k8s.io/utils/clock"
	"k8s.io/utils/ptr"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

// Compared compares the status after it has put the time there.
type Compared struct {
	client.Client
}

func (r *Compared) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	old := c.Status.DeepCopy()
	c.Status.CheckedAt = &metav1.Time{Time: time.Now()} // expect: statusvalue/clock
	if equality.Semantic.DeepEqual(old, &c.Status) {
		return ctrl.Result{}, nil
	}
	return ctrl.Result{}, r.Status().Update(ctx, c)
}

func (r *Compared) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&shopv1.Convoy{}).Complete(r)
}

// Injected has a clock that tests can set, and a helper that is given the time.
type Injected struct {
	client.Client
	Clock clock.PassiveClock
}

func (r *Injected) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	base := c.DeepCopy()
	stamp(c, r.Clock.Now()) // expect: statusvalue/clock
	return ctrl.Result{}, r.Status().Patch(ctx, c, client.MergeFrom(base))
}

func (r *Injected) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&shopv1.Convoy{}).Complete(r)
}

func stamp(c *shopv1.Convoy, now time.Time) { c.Status.CheckedAt = ptr.To(metav1.NewTime(now)) }

// Worded puts the time in a message.
type Worded struct {
	client.Client
}

func (r *Worded) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	meta.SetStatusCondition(&c.Status.Conditions, metav1.Condition{
		Type: "Checked", Status: metav1.ConditionTrue, Reason: "Probed",
		Message: "checked at " + time.Now().Format(time.RFC3339), // expect: statusvalue/clock
	})
	return ctrl.Result{}, r.Status().Update(ctx, c)
}

func (r *Worded) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&shopv1.Convoy{}).Complete(r)
}

// Replaced has a setter that replaces a condition, transition time and all.
type Replaced struct {
	client.Client
}

func (r *Replaced) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	replace(&c.Status, metav1.Condition{Type: "Checked", Status: metav1.ConditionTrue, Reason: "Probed"})
	return ctrl.Result{}, r.Status().Update(ctx, c)
}

func (r *Replaced) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&shopv1.Convoy{}).Complete(r)
}

func replace(status *shopv1.ConvoyStatus, condition metav1.Condition) {
	condition.LastTransitionTime = metav1.Now() // expect: statusvalue/clock
	for i := range status.Conditions {
		if status.Conditions[i].Type == condition.Type {
			status.Conditions[i] = condition
			return
		}
	}
	status.Conditions = append(status.Conditions, condition)
}

// Staged gets there once it is past its first stage and has found its depot.
type Staged struct {
	client.Client
	Depot *depot.Client
}

func (r *Staged) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if !c.DeletionTimestamp.IsZero() {
		return ctrl.Result{}, nil
	}
	if c.Status.Stage == "" {
		c.Status.Stage = "Forming"
		return ctrl.Result{RequeueAfter: time.Second}, r.Status().Update(ctx, c)
	}
	found, err := r.Depot.Exists(ctx, c.Name)
	if err != nil {
		return ctrl.Result{}, err
	}
	if !found {
		c.Status.Stage = "Waiting"
		return ctrl.Result{RequeueAfter: time.Minute}, r.Status().Update(ctx, c)
	}
	now := metav1.Now() // expect: statusvalue/clock
	c.Status.Stage, c.Status.CheckedAt = "Rolling", &now
	return ctrl.Result{}, r.Status().Update(ctx, c)
}

func (r *Staged) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&shopv1.Convoy{}).Complete(r)
}

// Removed removes a condition before it sets it, so the setter has no old time to keep.
type Removed struct {
	client.Client
}

func (r *Removed) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	meta.RemoveStatusCondition(&c.Status.Conditions, "Loaded")
	meta.SetStatusCondition(&c.Status.Conditions, metav1.Condition{Type: "Loaded", Status: metav1.ConditionTrue, Reason: "Weighed", LastTransitionTime: metav1.Now()}) // expect: statusvalue/clock
	return ctrl.Result{}, r.Status().Update(ctx, c)
}

func (r *Removed) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&shopv1.Convoy{}).Complete(r)
}

// Rebuilt has the setter fill a new list.
type Rebuilt struct {
	client.Client
}

func (r *Rebuilt) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	var list []metav1.Condition
	meta.SetStatusCondition(&list, metav1.Condition{Type: "Loaded", Status: metav1.ConditionTrue, Reason: "Weighed"}) // expect: statusvalue/clock
	c.Status.Conditions = list
	return ctrl.Result{}, r.Status().Update(ctx, c)
}

func (r *Rebuilt) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&shopv1.Convoy{}).Complete(r)
}

// Deferred sets the time in a deferred call.
type Deferred struct {
	client.Client
	Depot *depot.Client
}

func (r *Deferred) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	base := c.DeepCopy()
	defer func() {
		c.Status.CheckedAt = ptr.To(metav1.Now())            // expect: statusvalue/clock
		_ = r.Status().Patch(ctx, c, client.MergeFrom(base)) // allow: requeue
	}()
	if err := r.Depot.Probe(ctx, c.Name); err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{RequeueAfter: time.Minute}, nil
}

func (r *Deferred) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&shopv1.Convoy{}).Complete(r)
}

// Looping sets the time once it has been through a loop.
type Looping struct {
	client.Client
	Depot *depot.Client
}

func (r *Looping) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	for name := range c.Labels {
		if err := r.Depot.Probe(ctx, name); err != nil {
			return ctrl.Result{}, err
		}
	}
	c.Status.CheckedAt = ptr.To(metav1.Now()) // expect: statusvalue/clock
	return ctrl.Result{}, r.Status().Update(ctx, c)
}

func (r *Looping) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&shopv1.Convoy{}).Complete(r)
}

// Retried writes a fresh copy.
type Retried struct {
	client.Client
}

func (r *Retried) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	return ctrl.Result{}, retry.RetryOnConflict(retry.DefaultRetry, func() error {
		if err := r.Get(ctx, req.NamespacedName, c); err != nil {
			return err
		}
		c.Status.CheckedAt = ptr.To(metav1.Now()) // expect: statusvalue/clock
		return r.Status().Update(ctx, c)
	})
}

func (r *Retried) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&shopv1.Convoy{}).Complete(r)
}
