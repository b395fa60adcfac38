// Package changedlater shows a child that is judged first, and changed later in the pass.
package changedlater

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

// Checked checks the generation, and then raises it.
type Checked struct{ client.Client }

func (r *Checked) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	setReady(g, metav1.ConditionFalse)
	err := r.sync(ctx, g)
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
}

func (r *Checked) sync(ctx context.Context, g *shopv1.Gadget) error {
	dep := &appsv1.Deployment{}
	if err := r.Get(ctx, key(g, g.Name), dep); err != nil {
		return err
	}
	if dep.Status.ObservedGeneration == dep.Generation && dep.Status.ReadyReplicas > 0 { // expect: stalechild/unchecked
		setReady(g, metav1.ConditionTrue)
	}
	dep.Spec.Replicas = &g.Spec.Size
	return r.Update(ctx, dep)
}

// Kept keeps the verdict across the write.
type Kept struct{ client.Client }

func (r *Kept) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	setReady(g, metav1.ConditionFalse)
	err := r.sync(ctx, g)
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
}

func (r *Kept) sync(ctx context.Context, g *shopv1.Gadget) error {
	dep := &appsv1.Deployment{}
	if err := r.Get(ctx, key(g, g.Name), dep); err != nil {
		return err
	}
	ready := dep.Status.ObservedGeneration == dep.Generation && dep.Status.ReadyReplicas > 0 // expect: stalechild/unchecked
	dep.Spec.Replicas = &g.Spec.Size
	if err := r.Update(ctx, dep); err != nil {
		return err
	}
	if ready {
		setReady(g, metav1.ConditionTrue)
	}
	return nil
}

// Applied applies a new object of the same name.
type Applied struct{ client.Client }

func (r *Applied) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	setReady(g, metav1.ConditionFalse)
	err := r.sync(ctx, g)
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
}

func (r *Applied) sync(ctx context.Context, g *shopv1.Gadget) error {
	dep := &appsv1.Deployment{}
	if err := r.Get(ctx, key(g, g.Name), dep); err != nil {
		return err
	}
	if dep.Status.ReadyReplicas > 0 { // expect: stalechild/unchecked
		setReady(g, metav1.ConditionTrue)
	}
	return r.Patch(ctx, deployment(g.Name, g.Spec.Size), client.Apply)
}

func setReady(g *shopv1.Gadget, status metav1.ConditionStatus) {
	meta.SetStatusCondition(&g.Status.Conditions, metav1.Condition{Type: "Ready", Status: status, Reason: "Checked", ObservedGeneration: g.Generation})
}

func key(owner client.Object, name string) client.ObjectKey {
	return client.ObjectKey{Namespace: owner.GetNamespace(), Name: name}
}

func deployment(name string, replicas int32) *appsv1.Deployment {
	return &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: appsv1.DeploymentSpec{Replicas: &replicas}}
}
