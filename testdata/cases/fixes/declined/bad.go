// Package declined has exits that get no fix, each for the reason on its reconciler.
package declined

import (
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	booksv1 "cases.example/cases/api/books/v1"
	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

// ToldReconciler tells of a failure in another condition, so a new observedGeneration would stand beside the old Ready=True.
type ToldReconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *ToldReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Provision(ctx, w.Name, w.Spec.Size); err != nil {
		meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{Type: "Degraded", Status: metav1.ConditionTrue, Reason: "NoSlot"})
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w)) // expect: observedgen/stale-write
	}
	meta.RemoveStatusCondition(&w.Status.Conditions, "Degraded")
	meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{Type: "Ready", Status: metav1.ConditionTrue, Reason: "Provisioned"})
	w.Status.ObservedGeneration = w.Generation
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

// WaivedReconciler keeps Ready on purpose.
type WaivedReconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *WaivedReconciler) Reconcile(ctx context.Context, req ctrl.Request) (_ ctrl.Result, retErr error) {
	w := &shopv1.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	defer func() { retErr = errors.Join(retErr, r.Status().Update(ctx, w)) }()

	if err := r.Depot.Publish(ctx, w.Name); err != nil {
		//lint:ignore earlyexit/failure the slot is served whether or not it is listed
		return ctrl.Result{}, err // expect: observedgen/unrecorded
	}
	meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{Type: "Ready", Status: metav1.ConditionTrue, Reason: "Provisioned"})
	w.Status.ObservedGeneration = w.Generation
	return ctrl.Result{}, nil
}

// GuardedReconciler would never raise Ready again once an exit before its guard had lowered it.
type GuardedReconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *GuardedReconciler) Reconcile(ctx context.Context, req ctrl.Request) (_ ctrl.Result, retErr error) {
	v := &shopv1.Vault{}
	if err := r.Get(ctx, req.NamespacedName, v); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	defer func() { retErr = errors.Join(retErr, r.Status().Update(ctx, v)) }()

	if err := r.Depot.Publish(ctx, v.Name); err != nil {
		return ctrl.Result{}, err // expect: earlyexit/failure
	}
	if v.Status.ObservedGeneration == v.Generation {
		return ctrl.Result{}, nil
	}
	if err := r.Depot.Provision(ctx, v.Name, v.Spec.Size); err != nil {
		v.Status.Ready = false
		return ctrl.Result{}, err
	}
	v.Status.Ready = true
	v.Status.ObservedGeneration = v.Generation
	return ctrl.Result{}, nil
}

// BlamingReconciler lowers Ready by way of a condition that is about another step.
type BlamingReconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *BlamingReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	p := &booksv1.Pantry{}
	if err := r.Get(ctx, req.NamespacedName, p); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Provision(ctx, p.Name, p.Spec.Size); err != nil {
		markUnstocked(p, "ProvisionFailed")
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, p))
	}
	if err := r.Depot.Publish(ctx, p.Name); err != nil {
		return ctrl.Result{}, err // expect: earlyexit/failure
	}
	p.Status.Conditions.MarkTrue(booksv1.Stocked)
	p.Status.Conditions.MarkTrue(booksv1.Ready)
	return ctrl.Result{}, r.Status().Update(ctx, p)
}

// CopyingReconciler has not yet made the copy that it edits.
type CopyingReconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *CopyingReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Publish(ctx, g.Name); err != nil {
		return ctrl.Result{}, err // expect: earlyexit/failure
	}
	g = g.DeepCopy()
	if err := r.Depot.Provision(ctx, g.Name, g.Spec.Size); err != nil {
		meta.SetStatusCondition(&g.Status.Conditions, metav1.Condition{
			Type: "Ready", Status: metav1.ConditionFalse, Reason: "ProvisionFailed", Message: err.Error(),
		})
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
	}
	meta.SetStatusCondition(&g.Status.Conditions, metav1.Condition{Type: "Ready", Status: metav1.ConditionTrue, Reason: "Provisioned"})
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

// ShadowingReconciler hides a name that the copy would need.
type ShadowingReconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *ShadowingReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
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
	for _, meta := range []string{"owner", "team"} {
		if err := r.Depot.Publish(ctx, g.Labels[meta]); err != nil {
			return ctrl.Result{}, err // expect: earlyexit/failure
		}
	}
	meta.SetStatusCondition(&g.Status.Conditions, metav1.Condition{Type: "Ready", Status: metav1.ConditionTrue, Reason: "Provisioned"})
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

func markUnstocked(p *booksv1.Pantry, reason string) {
	p.Status.Conditions.MarkFalse(booksv1.Stocked, reason)
	p.Status.Conditions.Summarize()
}
