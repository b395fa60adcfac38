// Package stepcondition tells the condition of one step from one that reports on the pass.
package stepcondition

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

// Stages has a condition for each stage, and a Ready that only deletion lowers.
type Stages struct {
	client.Client
	Depot *depot.Client
}

func (r *Stages) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if w.DeletionTimestamp != nil {
		set(w, "Ready", metav1.ConditionFalse)
		return ctrl.Result{}, r.Status().Update(ctx, w)
	}
	if err := r.Depot.Provision(ctx, w.Name, w.Spec.Size); err != nil {
		set(w, "Stocked", metav1.ConditionFalse)
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w)) // expect: earlyexit/failure
	}
	set(w, "Stocked", metav1.ConditionTrue)
	if err := r.Depot.Publish(ctx, w.Name); err != nil {
		set(w, "Listed", metav1.ConditionFalse)
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w)) // expect: earlyexit/failure
	}
	set(w, "Listed", metav1.ConditionTrue)
	set(w, "Ready", metav1.ConditionTrue)
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

// Stamped also records the generation. That is still no error.
type Stamped struct {
	client.Client
	Depot *depot.Client
}

func (r *Stamped) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	w.Status.ObservedGeneration = w.Generation
	if err := r.Depot.Provision(ctx, w.Name, w.Spec.Size); err != nil {
		set(w, "Stocked", metav1.ConditionFalse)
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w)) // expect: earlyexit/failure
	}
	set(w, "Stocked", metav1.ConditionTrue)
	set(w, "Ready", metav1.ConditionTrue)
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

// Serving lowers Ready for one step, and so has chosen to keep it for the other.
type Serving struct {
	client.Client
	Depot *depot.Client
}

func (r *Serving) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Provision(ctx, w.Name, w.Spec.Size); err != nil {
		set(w, "Ready", metav1.ConditionFalse)
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
	}
	if err := r.Depot.Publish(ctx, w.Name); err != nil {
		set(w, "Listed", metav1.ConditionFalse)
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
	}
	set(w, "Listed", metav1.ConditionTrue)
	set(w, "Ready", metav1.ConditionTrue)
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

// Synced names a condition for the pass.
type Synced struct {
	client.Client
	Depot *depot.Client
}

func (r *Synced) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Provision(ctx, w.Name, w.Spec.Size); err != nil {
		set(w, "Synced", metav1.ConditionFalse)
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
	}
	set(w, "Synced", metav1.ConditionTrue)
	set(w, "Ready", metav1.ConditionTrue)
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

// Degraded has a condition for trouble.
type Degraded struct {
	client.Client
	Depot *depot.Client
}

func (r *Degraded) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Provision(ctx, w.Name, w.Spec.Size); err != nil {
		set(w, "Degraded", metav1.ConditionTrue)
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
	}
	set(w, "Degraded", metav1.ConditionFalse)
	set(w, "Ready", metav1.ConditionTrue)
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

// OneForAll tells of every failure in the same condition.
type OneForAll struct {
	client.Client
	Depot *depot.Client
}

func (r *OneForAll) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Provision(ctx, w.Name, w.Spec.Size); err != nil {
		set(w, "Applied", metav1.ConditionFalse)
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
	}
	if err := r.Depot.Publish(ctx, w.Name); err != nil {
		set(w, "Applied", metav1.ConditionFalse)
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
	}
	set(w, "Applied", metav1.ConditionTrue)
	set(w, "Ready", metav1.ConditionTrue)
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

func set(w interface {
	GetConditions() []metav1.Condition
	SetConditions([]metav1.Condition)
}, conditionType string, status metav1.ConditionStatus) {
	list := w.GetConditions()
	meta.SetStatusCondition(&list, metav1.Condition{Type: conditionType, Status: status, Reason: "Seen"})
	w.SetConditions(list)
}

// Summed sums its steps up in a deferred call. The finding is on the return of the helper that has the steps.
type Summed struct {
	client.Client
	Depot *depot.Client
}

func (r *Summed) Reconcile(ctx context.Context, req ctrl.Request) (_ ctrl.Result, err error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	defer func() {
		if meta.IsStatusConditionTrue(w.Status.Conditions, "Stocked") {
			set(w, "Ready", metav1.ConditionTrue)
		} else {
			set(w, "Ready", metav1.ConditionFalse)
		}
		err = errors.Join(err, r.Status().Update(ctx, w))
	}()
	return ctrl.Result{}, r.stock(ctx, w)
}

func (r *Summed) stock(ctx context.Context, w *shopv1.Gadget) error {
	if err := r.Depot.Provision(ctx, w.Name, w.Spec.Size); err != nil {
		return err // expect: earlyexit/failure
	}
	set(w, "Stocked", metav1.ConditionTrue)
	return nil
}
