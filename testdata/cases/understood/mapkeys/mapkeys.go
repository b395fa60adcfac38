// Package mapkeys sets and removes conditions whose types are the keys of a map.
package mapkeys

import (
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
	"cases.example/cases/shapes/mark"
)

var (
	serving   = map[string]metav1.ConditionStatus{"Ready": metav1.ConditionTrue, "Published": metav1.ConditionTrue}
	broken    = map[string]metav1.ConditionStatus{"Ready": metav1.ConditionFalse, "Published": metav1.ConditionFalse}
	forgetful = map[string]metav1.ConditionStatus{"Published": metav1.ConditionTrue}
)

func set(w *shopv1.Gadget, name string, status metav1.ConditionStatus) {
	meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{Type: name, Status: status, Reason: "Seen"})
}

func setAll(w *shopv1.Gadget, all map[string]metav1.ConditionStatus) {
	for name, status := range all {
		set(w, name, status)
	}
}

type Good struct {
	client.Client
	Depot *depot.Client
}

func (r *Good) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Publish(ctx, w.Name); err != nil {
		setAll(w, broken)
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
	}
	setAll(w, serving)
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

type Bad struct {
	client.Client
	Depot *depot.Client
}

func (r *Bad) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Publish(ctx, w.Name); err != nil {
		setAll(w, forgetful)
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w)) // expect: earlyexit/failure
	}
	setAll(w, serving)
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

// Checklist makes its map in the pass.
type Checklist struct {
	client.Client
	Depot *depot.Client
}

func (r *Checklist) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Probe(ctx, w.Name); err != nil {
		return ctrl.Result{}, err // expect: earlyexit/failure
	}
	mark.Ready(&w.Status.Conditions)
	wanted := map[string]bool{"Large": false, "Copied": false}
	if w.Spec.Size > 9 {
		wanted["Large"] = true
	}
	if w.Spec.Source != "" {
		wanted["Copied"] = true
	}
	for name, keep := range wanted {
		if keep {
			set(w, name, metav1.ConditionTrue)
		} else {
			meta.RemoveStatusCondition(&w.Status.Conditions, name)
		}
	}
	return ctrl.Result{}, r.Status().Update(ctx, w)
}
