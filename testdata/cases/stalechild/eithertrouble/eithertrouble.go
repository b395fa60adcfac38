// Package eithertrouble sorts a failure into one of two kinds with errors.As, and looks at its child if it is neither.
package eithertrouble

import (
	"context"
	"errors"

	appsv1 "k8s.io/api/apps/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
	"cases.example/cases/shapes/mark"
)

type refusal struct{ why string }

func (r *refusal) Error() string { return r.why }

type base struct {
	client.Client
	Depot *depot.Client
}

func (r *base) scale(ctx context.Context, w *shopv1.Gadget) (*appsv1.Deployment, error) {
	child := &appsv1.Deployment{}
	if err := r.Get(ctx, client.ObjectKeyFromObject(w), child); err != nil {
		return nil, err
	}
	child.Spec.Replicas = &w.Spec.Size
	return child, r.Update(ctx, child)
}

func has(w *shopv1.Gadget, label string) bool {
	if w.Labels[label] == "" {
		w.Status.Endpoint = label
		return false
	}
	return true
}

// Both never comes to trust its child after a failure.
type Both struct{ base }

func (r *Both) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	child, err := r.scale(ctx, w)
	if err != nil {
		mark.NotReady(&w.Status.Conditions, "not scaled")
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
	}
	// These flags make as many kinds of path as are told apart.
	a, b, c := has(w, "a"), has(w, "b"), has(w, "c")
	if err = r.Depot.Publish(ctx, w.Name); err == nil {
		mark.Ready(&w.Status.Conditions)
		return ctrl.Result{}, r.Status().Update(ctx, w)
	}
	refused, broken := "no", "no"
	var why *refusal
	if errors.As(err, &why) {
		refused = "yes"
	}
	if why == nil {
		broken = "yes"
	}
	healthy := broken == "no" && refused == "no"
	if healthy && child.Status.ReadyReplicas > 0 {
		mark.Ready(&w.Status.Conditions)
	} else {
		mark.NotReady(&w.Status.Conditions, refused)
	}
	if a && b || c {
		w.Status.Message = "labelled"
	}
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
}

// One does so after a refusal.
type One struct{ base }

func (r *One) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	child, err := r.scale(ctx, w)
	if err != nil {
		mark.NotReady(&w.Status.Conditions, "not scaled")
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
	}
	// These flags make as many kinds of path as are told apart.
	a, b, c := has(w, "a"), has(w, "b"), has(w, "c")
	if err = r.Depot.Publish(ctx, w.Name); err == nil {
		mark.Ready(&w.Status.Conditions)
		return ctrl.Result{}, r.Status().Update(ctx, w)
	}
	refused, broken := "no", "no"
	var why *refusal
	if errors.As(err, &why) {
		refused = "yes"
	}
	if why == nil {
		broken = "yes"
	}
	healthy := broken == "no"
	if healthy && child.Status.ReadyReplicas > 0 { // expect: stalechild/unchecked
		mark.Ready(&w.Status.Conditions)
	} else {
		mark.NotReady(&w.Status.Conditions, refused)
	}
	if a && b || c {
		w.Status.Message = "labelled"
	}
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
}
