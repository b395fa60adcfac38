// Package chores has failures that say nothing of the object's health, beside ones that look like them and do.
package chores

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
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

// Chores is only reported at the strict level.
type Chores struct {
	client.Client
	Depot *depot.Client
}

func (r *Chores) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	secret := &corev1.Secret{}
	if err := ctrl.SetControllerReference(w, secret, r.Scheme()); err != nil {
		return ctrl.Result{}, err
	}
	if _, err := time.ParseDuration("90s"); err != nil {
		return ctrl.Result{}, err
	}
	if _, err := r.build(w); err != nil {
		return ctrl.Result{}, err
	}
	if err := r.Delete(ctx, secret); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.prune(ctx, w); err != nil {
		return ctrl.Result{}, err
	}
	set(w, "Ready", metav1.ConditionTrue)
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

func (r *Chores) build(w *shopv1.Gadget) (*corev1.Secret, error) {
	secret := &corev1.Secret{}
	if err := controllerutil.SetOwnerReference(w, secret, r.Scheme()); err != nil {
		return nil, fmt.Errorf("owning the secret: %w", err)
	}
	return secret, nil
}

func (r *Chores) prune(ctx context.Context, w *shopv1.Gadget) error {
	var pods corev1.PodList
	if err := r.List(ctx, &pods, client.InNamespace(w.Namespace)); err != nil {
		return err
	}
	for i := range pods.Items {
		if err := r.Delete(ctx, &pods.Items[i]); client.IgnoreNotFound(err) != nil {
			return fmt.Errorf("pruning: %w", err)
		}
	}
	return nil
}

// LookAlikes parses the spec, replaces what it deletes, and does not retry.
type LookAlikes struct {
	client.Client
	Depot *depot.Client
}

func (r *LookAlikes) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if _, err := time.ParseDuration(w.Spec.Class); err != nil {
		return ctrl.Result{}, err // expect: earlyexit/failure
	}
	if _, err := r.build(w); err != nil {
		return ctrl.Result{}, err // expect: earlyexit/failure
	}
	if err := r.replace(ctx, &corev1.Pod{}); err != nil {
		return ctrl.Result{}, err // expect: earlyexit/failure
	}
	if err := r.Delete(ctx, &corev1.Secret{}); err != nil {
		return ctrl.Result{}, nil // expect: earlyexit/failure requeue/dropped
	}
	set(w, "Ready", metav1.ConditionTrue)
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

func (r *LookAlikes) build(w *shopv1.Gadget) (*corev1.Secret, error) {
	if w.Spec.Image == "" {
		return nil, errors.New("no image")
	}
	secret := &corev1.Secret{}
	return secret, ctrl.SetControllerReference(w, secret, r.Scheme())
}

func (r *LookAlikes) replace(ctx context.Context, pod *corev1.Pod) error {
	if err := r.Delete(ctx, pod); err != nil {
		return err
	}
	return r.Create(ctx, pod)
}

// Bumped stores the new generation beside the old Ready=True.
type Bumped struct {
	client.Client
	Depot *depot.Client
}

func (r *Bumped) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	w.Status.ObservedGeneration = w.Generation
	if err := r.Delete(ctx, &corev1.Secret{}); err != nil {
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w)) // expect: earlyexit/new-generation
	}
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
