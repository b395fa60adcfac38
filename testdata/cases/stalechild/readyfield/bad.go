// Package readyfield shows readiness that is kept in a flag or a phase, and comes from a child too soon.
package readyfield

import (
	"context"
	"errors"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
)

// Flag assigns a test of the count.
type Flag struct{ client.Client }

func (r *Flag) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	v := &shopv1.Vault{}
	if err := r.Get(ctx, req.NamespacedName, v); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	v.Status.Ready, v.Status.ObservedGeneration = false, v.Generation
	err := r.sync(ctx, v)
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, v))
}

func (r *Flag) sync(ctx context.Context, v *shopv1.Vault) error {
	dep := deployment(v.Name, v.Spec.Size)
	if err := r.Update(ctx, dep); err != nil {
		return err
	}
	v.Status.Ready = dep.Status.ReadyReplicas == v.Spec.Size // expect: stalechild/unchecked
	return nil
}

// Phase moves on to its last phase.
type Phase struct{ client.Client }

func (r *Phase) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	k := &shopv1.Kiln{}
	if err := r.Get(ctx, req.NamespacedName, k); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	k.Status.Phase, k.Status.ObservedGeneration = "Pending", k.Generation
	err := r.sync(ctx, k)
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, k))
}

func (r *Phase) sync(ctx context.Context, k *shopv1.Kiln) error {
	dep := deployment(k.Name, k.Spec.Size)
	if err := r.Update(ctx, dep); err != nil {
		return err
	}
	if dep.Status.ReadyReplicas < k.Spec.Size { // expect: stalechild/unchecked
		return nil
	}
	k.Status.Phase = "Ready"
	return nil
}

// NotFalse is ready unless its source is known not to be.
type NotFalse struct{ client.Client }

func (r *NotFalse) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	v := &shopv1.Vault{}
	if err := r.Get(ctx, req.NamespacedName, v); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	v.Status.Ready, v.Status.ObservedGeneration = false, v.Generation
	err := r.sync(ctx, v)
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, v))
}

func (r *NotFalse) sync(ctx context.Context, v *shopv1.Vault) error {
	source := &shopv1.Widget{}
	if err := r.Get(ctx, client.ObjectKey{Name: v.Spec.Source}, source); err != nil {
		return err
	}
	v.Status.Ready = !meta.IsStatusConditionFalse(source.Status.Conditions, "Ready") // expect: stalechild/absent-is-ready
	return nil
}

func deployment(name string, replicas int32) *appsv1.Deployment {
	return &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: appsv1.DeploymentSpec{Replicas: &replicas}}
}
