package changedlater

import (
	"context"
	"errors"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	shopv1 "cases.example/cases/api/shop/v1"
)

// TakenBack lowers Ready again when it changes the child.
type TakenBack struct{ client.Client }

func (r *TakenBack) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	setReady(g, metav1.ConditionFalse)
	err := r.sync(ctx, g)
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
}

func (r *TakenBack) sync(ctx context.Context, g *shopv1.Gadget) error {
	dep := &appsv1.Deployment{}
	if err := r.Get(ctx, key(g, g.Name), dep); err != nil {
		return err
	}
	if dep.Status.ObservedGeneration == dep.Generation && dep.Status.ReadyReplicas > 0 {
		setReady(g, metav1.ConditionTrue)
	}
	if *dep.Spec.Replicas == g.Spec.Size {
		return nil
	}
	dep.Spec.Replicas = &g.Spec.Size
	setReady(g, metav1.ConditionFalse)
	return r.Update(ctx, dep)
}

// Protects only adds a finalizer to what it depends on.
type Protects struct{ client.Client }

func (r *Protects) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	setReady(g, metav1.ConditionFalse)
	err := r.sync(ctx, g)
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
}

func (r *Protects) sync(ctx context.Context, g *shopv1.Gadget) error {
	dep := &appsv1.Deployment{}
	if err := r.Get(ctx, key(g, g.Name), dep); err != nil {
		return err
	}
	if dep.Status.ReadyReplicas > 0 {
		setReady(g, metav1.ConditionTrue)
	}
	controllerutil.AddFinalizer(dep, "shop.example/in-use")
	return r.Update(ctx, dep)
}

// Adopts has checked the generation, and leaves the spec alone.
type Adopts struct{ client.Client }

func (r *Adopts) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	setReady(g, metav1.ConditionFalse)
	err := r.sync(ctx, g)
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
}

func (r *Adopts) sync(ctx context.Context, g *shopv1.Gadget) error {
	dep := &appsv1.Deployment{}
	if err := r.Get(ctx, key(g, g.Name), dep); err != nil {
		return err
	}
	if dep.Status.ObservedGeneration < dep.Generation {
		return nil
	}
	controllerutil.AddFinalizer(dep, "shop.example/in-use")
	if err := r.Update(ctx, dep); err != nil {
		return err
	}
	if dep.Status.ReadyReplicas > 0 {
		setReady(g, metav1.ConditionTrue)
	}
	return nil
}

// Either changes the child or judges it, and never both.
type Either struct{ client.Client }

func (r *Either) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	setReady(g, metav1.ConditionFalse)
	err := r.sync(ctx, g)
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
}

func (r *Either) sync(ctx context.Context, g *shopv1.Gadget) error {
	dep := &appsv1.Deployment{}
	if err := r.Get(ctx, key(g, g.Name), dep); err != nil {
		return err
	}
	ready := dep.Status.ObservedGeneration == dep.Generation && dep.Status.ReadyReplicas > 0
	changed := *dep.Spec.Replicas != g.Spec.Size
	if changed {
		dep.Spec.Replicas = &g.Spec.Size
		if err := r.Update(ctx, dep); err != nil {
			return err
		}
	}
	if ready && !changed {
		setReady(g, metav1.ConditionTrue)
	}
	return nil
}

// Differs does so in the other order.
type Differs struct{ client.Client }

func (r *Differs) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	setReady(g, metav1.ConditionFalse)
	err := r.sync(ctx, g)
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
}

func (r *Differs) sync(ctx context.Context, g *shopv1.Gadget) error {
	dep := &appsv1.Deployment{}
	if err := r.Get(ctx, key(g, g.Name), dep); err != nil {
		return err
	}
	differs := *dep.Spec.Replicas != g.Spec.Size
	if !differs && dep.Status.ObservedGeneration == dep.Generation && dep.Status.ReadyReplicas > 0 {
		setReady(g, metav1.ConditionTrue)
	}
	if differs {
		dep.Spec.Replicas = &g.Spec.Size
		return r.Update(ctx, dep)
	}
	return nil
}

// Unchanged takes Ready back unless nothing was written.
type Unchanged struct{ client.Client }

func (r *Unchanged) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	setReady(g, metav1.ConditionFalse)
	err := r.sync(ctx, g)
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
}

func (r *Unchanged) sync(ctx context.Context, g *shopv1.Gadget) error {
	dep := &appsv1.Deployment{}
	if err := r.Get(ctx, key(g, g.Name), dep); err != nil {
		return err
	}
	if dep.Status.ObservedGeneration == dep.Generation && dep.Status.ReadyReplicas > 0 {
		setReady(g, metav1.ConditionTrue)
	}
	op, err := controllerutil.CreateOrUpdate(ctx, r.Client, dep, func() error {
		dep.Spec.Replicas = &g.Spec.Size
		return nil
	})
	if err != nil || op != controllerutil.OperationResultNone {
		setReady(g, metav1.ConditionFalse)
	}
	return err
}
