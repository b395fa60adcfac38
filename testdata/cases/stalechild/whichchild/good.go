package whichchild

import (
	"context"
	"errors"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
)

// Sibling reads another child than it has changed.
type Sibling struct{ client.Client }

func (r *Sibling) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	setReady(g, metav1.ConditionFalse)
	err := r.sync(ctx, g)
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
}

func (r *Sibling) sync(ctx context.Context, g *shopv1.Gadget) error {
	if err := r.Update(ctx, deployment(g.Name+"-web", g.Spec.Size)); err != nil {
		return err
	}
	dep := &appsv1.Deployment{}
	if err := r.Get(ctx, key(g, g.Name+"-db"), dep); err != nil {
		return err
	}
	if dep.Status.ReadyReplicas > 0 {
		setReady(g, metav1.ConditionTrue)
	}
	return nil
}

// Formatted does so with formatted names.
type Formatted struct{ client.Client }

func (r *Formatted) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	setReady(g, metav1.ConditionFalse)
	err := r.sync(ctx, g)
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
}

func (r *Formatted) sync(ctx context.Context, g *shopv1.Gadget) error {
	if err := r.Update(ctx, deployment(fmt.Sprintf("%s-web", g.Name), g.Spec.Size)); err != nil {
		return err
	}
	dep := &appsv1.Deployment{}
	if err := r.Get(ctx, key(g, fmt.Sprintf("%s-db", g.Name)), dep); err != nil {
		return err
	}
	if dep.Status.ReadyReplicas > 0 {
		setReady(g, metav1.ConditionTrue)
	}
	return nil
}

// Referred reads an object that its spec refers to.
type Referred struct{ client.Client }

func (r *Referred) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	setReady(g, metav1.ConditionFalse)
	err := r.sync(ctx, g)
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
}

func (r *Referred) sync(ctx context.Context, g *shopv1.Gadget) error {
	if err := r.Update(ctx, deployment(g.Name+"-web", g.Spec.Size)); err != nil {
		return err
	}
	dep := &appsv1.Deployment{}
	if err := r.Get(ctx, key(g, g.Spec.Source), dep); err != nil {
		return err
	}
	if dep.Status.ReadyReplicas > 0 {
		setReady(g, metav1.ConditionTrue)
	}
	return nil
}

// Fixed reads someone else's object, by a fixed name.
type Fixed struct{ client.Client }

func (r *Fixed) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	setReady(g, metav1.ConditionFalse)
	err := r.sync(ctx, g)
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
}

func (r *Fixed) sync(ctx context.Context, g *shopv1.Gadget) error {
	if err := r.Update(ctx, deployment(g.Name, g.Spec.Size)); err != nil {
		return err
	}
	dep := &appsv1.Deployment{}
	if err := r.Get(ctx, key(g, "ingress"), dep); err != nil {
		return err
	}
	if dep.Status.ReadyReplicas > 0 {
		setReady(g, metav1.ConditionTrue)
	}
	return nil
}

// Lag subtracts the generations.
type Lag struct{ client.Client }

func (r *Lag) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	setReady(g, metav1.ConditionFalse)
	err := r.sync(ctx, g)
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
}

func (r *Lag) sync(ctx context.Context, g *shopv1.Gadget) error {
	if err := r.Update(ctx, deployment(g.Name, g.Spec.Size)); err != nil {
		return err
	}
	dep := &appsv1.Deployment{}
	if err := r.Get(ctx, key(g, g.Name), dep); err != nil {
		return err
	}
	if dep.Generation-dep.Status.ObservedGeneration == 0 && dep.Status.ReadyReplicas > 0 {
		setReady(g, metav1.ConditionTrue)
	}
	return nil
}

// Labels labels one Pod, and asks whether any is ready.
type Labels struct{ client.Client }

func (r *Labels) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	setReady(g, metav1.ConditionFalse)
	err := r.sync(ctx, g)
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
}

func (r *Labels) sync(ctx context.Context, g *shopv1.Gadget) error {
	if err := r.Patch(ctx, &corev1.Pod{}, client.Merge); err != nil {
		return err
	}
	var pods corev1.PodList
	if err := r.List(ctx, &pods); err != nil {
		return err
	}
	for _, pod := range pods.Items {
		for _, c := range pod.Status.Conditions {
			if c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue {
				setReady(g, metav1.ConditionTrue)
			}
		}
	}
	return nil
}

// Replied checks the generation in the reply to its apply.
type Replied struct{ client.Client }

func (r *Replied) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	setReady(g, metav1.ConditionFalse)
	err := r.sync(ctx, g)
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
}

func (r *Replied) sync(ctx context.Context, g *shopv1.Gadget) error {
	dep := deployment(g.Name, g.Spec.Size)
	if err := r.Patch(ctx, dep, client.Apply); err != nil {
		return err
	}
	if dep.Status.ReadyReplicas > 0 && dep.GetGeneration() == dep.Status.ObservedGeneration {
		setReady(g, metav1.ConditionTrue)
	}
	return nil
}

// Refetched compares a later copy with the generation that its write made.
type Refetched struct{ client.Client }

func (r *Refetched) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	setReady(g, metav1.ConditionFalse)
	err := r.sync(ctx, g)
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
}

func (r *Refetched) sync(ctx context.Context, g *shopv1.Gadget) error {
	want := deployment(g.Name, g.Spec.Size)
	if err := r.Update(ctx, want); err != nil {
		return err
	}
	dep := &appsv1.Deployment{}
	if err := r.Get(ctx, client.ObjectKeyFromObject(want), dep); err != nil {
		return err
	}
	if rolledOut(dep, want.Generation) {
		setReady(g, metav1.ConditionTrue)
	}
	return nil
}

func rolledOut(dep *appsv1.Deployment, generation int64) bool {
	return dep.Status.ReadyReplicas > 0 && dep.Status.ObservedGeneration >= generation
}

// Counted only copies the count, and promises nothing on its ground.
type Counted struct{ client.Client }

func (r *Counted) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	setReady(g, metav1.ConditionFalse)
	err := r.sync(ctx, g)
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
}

func (r *Counted) sync(ctx context.Context, g *shopv1.Gadget) error {
	if err := r.Update(ctx, deployment(g.Name, g.Spec.Size)); err != nil {
		return err
	}
	dep := &appsv1.Deployment{}
	if err := r.Get(ctx, key(g, g.Name), dep); err != nil {
		return err
	}
	if dep.Status.ReadyReplicas > 0 {
		g.Status.Message = "serving"
	}
	setReady(g, metav1.ConditionTrue)
	return nil
}
