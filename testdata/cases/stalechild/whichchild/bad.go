// Package whichchild shows a child that is written in one way and read in another.
package whichchild

import (
	"context"
	"errors"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
)

// Spelled builds one name in two ways.
type Spelled struct{ client.Client }

func (r *Spelled) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	setReady(g, metav1.ConditionFalse)
	err := r.sync(ctx, g)
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
}

func (r *Spelled) sync(ctx context.Context, g *shopv1.Gadget) error {
	if err := r.Update(ctx, deployment(g.Name+"-web", g.Spec.Size)); err != nil {
		return err
	}
	dep := &appsv1.Deployment{}
	if err := r.Get(ctx, key(g, fmt.Sprintf("%s-web", g.Name)), dep); err != nil {
		return err
	}
	if dep.Status.ReadyReplicas > 0 { // expect: stalechild/unchecked
		setReady(g, metav1.ConditionTrue)
	}
	return nil
}

// Rendered applies objects of kinds that are not known.
type Rendered struct{ client.Client }

func (r *Rendered) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	setReady(g, metav1.ConditionFalse)
	err := r.sync(ctx, g)
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
}

func (r *Rendered) sync(ctx context.Context, g *shopv1.Gadget) error {
	for _, object := range render(g.Spec.Source) {
		if err := r.Patch(ctx, object, client.Apply); err != nil {
			return err
		}
	}
	dep := &appsv1.Deployment{}
	if err := r.Get(ctx, key(g, g.Name), dep); err != nil {
		return err
	}
	if dep.Status.AvailableReplicas > 0 { // expect: stalechild/unchecked
		setReady(g, metav1.ConditionTrue)
	}
	return nil
}

var render func(chart string) []*unstructured.Unstructured

// Each leaves a loop over its children for the first that is not ready.
type Each struct{ client.Client }

func (r *Each) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	setReady(g, metav1.ConditionFalse)
	err := r.sync(ctx, g)
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
}

func (r *Each) sync(ctx context.Context, g *shopv1.Gadget) error {
	names := []string{g.Name + "-a", g.Name + "-b"}
	for _, name := range names {
		if err := r.Update(ctx, deployment(name, g.Spec.Size)); err != nil {
			return err
		}
	}
	for _, name := range names {
		dep := &appsv1.Deployment{}
		if err := r.Get(ctx, key(g, name), dep); err != nil {
			return err
		}
		if dep.Status.ReadyReplicas < g.Spec.Size { // expect: stalechild/unchecked
			return nil
		}
	}
	setReady(g, metav1.ConditionTrue)
	return nil
}

// Listed lists its children after it has written them.
type Listed struct{ client.Client }

func (r *Listed) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	setReady(g, metav1.ConditionFalse)
	err := r.sync(ctx, g)
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
}

func (r *Listed) sync(ctx context.Context, g *shopv1.Gadget) error {
	if err := r.Update(ctx, deployment(g.Name, g.Spec.Size)); err != nil {
		return err
	}
	var all appsv1.DeploymentList
	if err := r.List(ctx, &all, client.MatchingLabels{"gadget": g.Name}); err != nil {
		return err
	}
	ready := true
	for i := range all.Items {
		if all.Items[i].Status.UnavailableReplicas > 0 { // expect: stalechild/unchecked
			ready = false
		}
	}
	if ready {
		setReady(g, metav1.ConditionTrue)
	}
	return nil
}

// OneChecked checks the generation of one child, and not of the other.
type OneChecked struct{ client.Client }

func (r *OneChecked) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	setReady(g, metav1.ConditionFalse)
	err := r.sync(ctx, g)
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
}

func (r *OneChecked) sync(ctx context.Context, g *shopv1.Gadget) error {
	web, jobs := deployment(g.Name+"-web", 1), deployment(g.Name+"-jobs", 1)
	if err := errors.Join(r.Update(ctx, web), r.Update(ctx, jobs)); err != nil {
		return err
	}
	if web.Status.ObservedGeneration < web.Generation || web.Status.ReadyReplicas == 0 {
		return nil
	}
	if jobs.Status.ReadyReplicas > 0 { // expect: stalechild/unchecked
		setReady(g, metav1.ConditionTrue)
	}
	return nil
}

// EverSeen only asks whether the child was ever observed.
type EverSeen struct{ client.Client }

func (r *EverSeen) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	setReady(g, metav1.ConditionFalse)
	err := r.sync(ctx, g)
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
}

func (r *EverSeen) sync(ctx context.Context, g *shopv1.Gadget) error {
	if err := r.Update(ctx, deployment(g.Name, g.Spec.Size)); err != nil {
		return err
	}
	dep := &appsv1.Deployment{}
	if err := r.Get(ctx, key(g, g.Name), dep); err != nil {
		return err
	}
	if dep.Status.ObservedGeneration > 0 && dep.Status.ReadyReplicas > 0 { // expect: stalechild/unchecked
		setReady(g, metav1.ConditionTrue)
	}
	return nil
}

// Phased trusts the phase of a child.
type Phased struct{ client.Client }

func (r *Phased) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	setReady(g, metav1.ConditionFalse)
	err := r.sync(ctx, g)
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
}

func (r *Phased) sync(ctx context.Context, g *shopv1.Gadget) error {
	kiln := &shopv1.Kiln{ObjectMeta: metav1.ObjectMeta{Name: g.Name}}
	kiln.Spec.Image = g.Spec.Image
	if err := r.Update(ctx, kiln); err != nil {
		return err
	}
	if kiln.Status.Phase == "Ready" { // expect: stalechild/unchecked
		setReady(g, metav1.ConditionTrue)
	}
	return nil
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
