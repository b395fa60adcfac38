// Package unwelcome has exits whose fix would be correct by the rules, and that a maintainer would still
// turn down. None gets one.
package unwelcome

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

// TimeoutReconciler keeps in Ready's reason that it has given up.
type TimeoutReconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *TimeoutReconciler) Reconcile(ctx context.Context, req ctrl.Request) (_ ctrl.Result, retErr error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	defer func() { retErr = errors.Join(retErr, r.Status().Update(ctx, g)) }()

	if err := r.Depot.Publish(ctx, g.Name); err != nil {
		return ctrl.Result{}, err // expect: earlyexit/failure
	}
	if ready := meta.FindStatusCondition(g.Status.Conditions, "Ready"); ready != nil && ready.Reason == "TimedOut" {
		return ctrl.Result{}, nil
	}
	meta.SetStatusCondition(&g.Status.Conditions, metav1.Condition{Type: "Ready", Status: metav1.ConditionTrue, Reason: "Provisioned"})
	return ctrl.Result{}, nil
}

// ValidatingReconciler lowers Ready for a bad spec, and has not shown that it would for a retry.
type ValidatingReconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *ValidatingReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if g.Spec.Image == "" {
		log.FromContext(ctx).Error(nil, "No image")
		meta.SetStatusCondition(&g.Status.Conditions, metav1.Condition{Type: "Ready", Status: metav1.ConditionFalse, Reason: "Invalid"})
		if err := r.Status().Update(ctx, g); err != nil {
			return ctrl.Result{}, err
		}
		return ctrl.Result{}, nil
	}
	if err := r.Depot.Publish(ctx, g.Name); err != nil {
		return ctrl.Result{}, err // expect: earlyexit/failure
	}
	meta.SetStatusCondition(&g.Status.Conditions, metav1.Condition{Type: "Ready", Status: metav1.ConditionTrue, Reason: "Provisioned"})
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

// IgnoringReconciler does not take every error of the step for a failure.
type IgnoringReconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *IgnoringReconciler) Reconcile(ctx context.Context, req ctrl.Request) (_ ctrl.Result, retErr error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	defer func() { retErr = errors.Join(retErr, r.Status().Update(ctx, g)) }()

	if err := r.Update(ctx, &corev1.Secret{}); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err) // expect: earlyexit/failure
	}
	meta.SetStatusCondition(&g.Status.Conditions, metav1.Condition{Type: "Ready", Status: metav1.ConditionTrue, Reason: "Provisioned"})
	return ctrl.Result{}, nil
}

// FlappingReconciler may have stored Ready=True just before, and would then start a pass with every write.
type FlappingReconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *FlappingReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Provision(ctx, g.Name, g.Spec.Size); err != nil {
		meta.SetStatusCondition(&g.Status.Conditions, metav1.Condition{
			Type: "Ready", Status: metav1.ConditionFalse, Reason: "ProvisionFailed", Message: err.Error(),
		})
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
	}
	if g.Spec.Class == "local" {
		meta.SetStatusCondition(&g.Status.Conditions, metav1.Condition{Type: "Ready", Status: metav1.ConditionTrue, Reason: "Provisioned"})
		if err := r.Status().Update(ctx, g); err != nil {
			return ctrl.Result{}, err
		}
	}
	if g.Spec.Class != "local" {
		if err := r.Depot.Publish(ctx, g.Name); err != nil {
			return ctrl.Result{}, err // expect: earlyexit/failure
		}
	}
	meta.SetStatusCondition(&g.Status.Conditions, metav1.Condition{Type: "Ready", Status: metav1.ConditionTrue, Reason: "Provisioned"})
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

// LongReconciler would get the same line five times, where once in its deferred call would do.
type LongReconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *LongReconciler) Reconcile(ctx context.Context, req ctrl.Request) (_ ctrl.Result, retErr error) {
	w := &shopv1.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	defer func() {
		if retErr != nil {
			meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{Type: "Ready", Status: metav1.ConditionFalse, Reason: "Failed"})
		}
		retErr = errors.Join(retErr, r.Status().Update(ctx, w))
	}()

	if err := r.Depot.Publish(ctx, w.Name+"-a"); err != nil {
		return ctrl.Result{}, err // expect: observedgen/stale-write
	}
	if err := r.Depot.Publish(ctx, w.Name+"-b"); err != nil {
		return ctrl.Result{}, err // expect: observedgen/stale-write
	}
	if err := r.Depot.Publish(ctx, w.Name+"-c"); err != nil {
		return ctrl.Result{}, err // expect: observedgen/stale-write
	}
	if err := r.Depot.Publish(ctx, w.Name+"-d"); err != nil {
		return ctrl.Result{}, err // expect: observedgen/stale-write
	}
	if err := r.Depot.Publish(ctx, w.Name+"-e"); err != nil {
		return ctrl.Result{}, err // expect: observedgen/stale-write
	}
	meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{Type: "Ready", Status: metav1.ConditionTrue, Reason: "Provisioned"})
	w.Status.ObservedGeneration = w.Generation
	return ctrl.Result{}, nil
}
