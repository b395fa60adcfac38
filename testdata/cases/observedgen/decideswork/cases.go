// Package decideswork has generations that decide whether work is done. A failure must not record those.
package decideswork

import (
	"context"
	"errors"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

// Reason keeps the comparison in a string.
type Reason struct {
	client.Client
	Depot *depot.Client
}

func (r *Reason) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	reason := ""
	switch {
	case w.Status.Endpoint == "":
		reason = "first"
	case w.Generation != w.Status.ObservedGeneration:
		reason = "edited"
	}
	if reason == "" {
		if w.Spec.Class != "always" {
			return ctrl.Result{RequeueAfter: time.Hour}, nil
		}
	}
	if err := r.Depot.Provision(ctx, w.Name, w.Spec.Size); err != nil {
		set(w, "Ready", metav1.ConditionFalse)
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
	}
	set(w, "Ready", metav1.ConditionTrue)
	w.Status.ObservedGeneration = w.Generation
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

// Helper asks a helper that has other reasons too.
type Helper struct {
	client.Client
	Depot *depot.Client
}

func (r *Helper) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if outdated(w) {
		if err := r.Depot.Provision(ctx, w.Name, w.Spec.Size); err != nil {
			set(w, "Ready", metav1.ConditionFalse)
			return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
		}
	}
	if err := r.Depot.Publish(ctx, w.Name); err != nil {
		set(w, "Ready", metav1.ConditionFalse)
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
	}
	set(w, "Ready", metav1.ConditionTrue)
	w.Status.ObservedGeneration = w.Generation
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

func outdated(w *shopv1.Widget) bool {
	if w.Generation != w.Status.ObservedGeneration {
		return true
	}
	return w.Status.Endpoint != w.Spec.Source
}

// Flag only clears a flag once the generation is recorded.
type Flag struct {
	client.Client
	Depot *depot.Client
}

func (r *Flag) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	sync := true
	if w.Generation == w.Status.ObservedGeneration {
		sync = w.Status.Endpoint != w.Spec.Source
	}
	if sync {
		if err := r.Depot.Provision(ctx, w.Name, w.Spec.Size); err != nil {
			set(w, "Ready", metav1.ConditionFalse)
			return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
		}
	}
	set(w, "Ready", metav1.ConditionTrue)
	w.Status.ObservedGeneration = w.Generation
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

// Operand has the comparison as one operand.
type Operand struct {
	client.Client
	Depot *depot.Client
}

func (r *Operand) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if w.Status.Endpoint == "" || w.Generation != w.Status.ObservedGeneration {
		if err := r.Depot.Provision(ctx, w.Name, w.Spec.Size); err != nil {
			set(w, "Ready", metav1.ConditionFalse)
			return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
		}
	}
	set(w, "Ready", metav1.ConditionTrue)
	w.Status.ObservedGeneration = w.Generation
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

// UntilReady works until the object is ready, so its failure can record the generation.
type UntilReady struct {
	client.Client
	Depot *depot.Client
}

func (r *UntilReady) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if w.Generation != w.Status.ObservedGeneration || !meta.IsStatusConditionTrue(w.Status.Conditions, "Ready") {
		if err := r.Depot.Provision(ctx, w.Name, w.Spec.Size); err != nil {
			set(w, "Ready", metav1.ConditionFalse)
			return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w)) // expect: observedgen/stale-write
		}
	}
	set(w, "Ready", metav1.ConditionTrue)
	w.Status.ObservedGeneration = w.Generation
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

// OnlyResets does the same work either way.
type OnlyResets struct {
	client.Client
	Depot *depot.Client
}

func (r *OnlyResets) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if w.Generation != w.Status.ObservedGeneration {
		w.Status.Endpoint = ""
	}
	if err := r.Depot.Provision(ctx, w.Name, w.Spec.Size); err != nil {
		set(w, "Ready", metav1.ConditionFalse)
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w)) // expect: observedgen/stale-write
	}
	set(w, "Ready", metav1.ConditionTrue)
	w.Status.ObservedGeneration = w.Generation
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

func set(w *shopv1.Widget, conditionType string, status metav1.ConditionStatus) {
	meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{Type: conditionType, Status: status, Reason: "Seen"})
}
