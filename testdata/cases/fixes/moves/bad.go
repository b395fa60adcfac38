// Package moves sets observedGeneration and takes patch bases in the wrong place.
package moves

import (
	"context"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

// LateReconciler sets observedGeneration after its write.
type LateReconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *LateReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{Type: "Ready", Status: metav1.ConditionTrue, Reason: "Provisioned"})
	// Everything is in place.
	err := r.Status().Update(ctx, w)
	if err != nil {
		return ctrl.Result{}, err
	}
	log.FromContext(ctx).Info("Done")

	// Tell clients that this spec is applied.
	w.Status.ObservedGeneration = w.Generation // expect: observedgen/unsaved

	return ctrl.Result{}, nil
}

// BaseReconciler has a base that swallows a field and observedGeneration: one move fixes both.
type BaseReconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *BaseReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	w.Status.Endpoint = depot.Endpoint(w.Name)
	w.Status.ObservedGeneration = w.Generation // expect: observedgen/unsaved
	// The patch is against this.
	before := w.DeepCopy() // expect: statuslost/late-base
	meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{Type: "Ready", Status: metav1.ConditionTrue, Reason: "Provisioned"})
	return ctrl.Result{}, r.Status().Patch(ctx, w, client.MergeFrom(before))
}

// InlineReconciler takes its base in the patch.
type InlineReconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *InlineReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	g.Status.Endpoint = depot.Endpoint(g.Name)
	return ctrl.Result{}, r.Status().Patch(ctx, g, client.MergeFrom(g.DeepCopy())) // expect: statuslost/late-base
}

// WorkingReconciler gets no fix: above the write, observedGeneration would be stored before the last step.
type WorkingReconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *WorkingReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	k := &shopv1.Kiln{}
	if err := r.Get(ctx, req.NamespacedName, k); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	k.Status.Phase = shopv1.PhaseReady
	if err := r.Status().Update(ctx, k); err != nil {
		return ctrl.Result{}, err
	}
	if k.Spec.Paused {
		return ctrl.Result{}, nil // allow: observedgen
	}
	k.Status.ObservedGeneration = k.Generation // expect: observedgen/unsaved
	return ctrl.Result{}, nil
}

// ComparingReconciler gets no fix: its copy is also compared.
type ComparingReconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *ComparingReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	g.Status.Endpoint = depot.Endpoint(g.Name)
	before := g.DeepCopy() // expect: statuslost/late-base
	log.FromContext(ctx).Info("Serving", "endpoint", before.Status.Endpoint)
	return ctrl.Result{}, r.Status().Patch(ctx, g, client.MergeFrom(before))
}
