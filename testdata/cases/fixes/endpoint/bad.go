// Package endpoint sends status with plain writes. Only where nothing else was edited is there a fix.
package endpoint

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"cases.example/cases/api/clientset"
	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

const finalizer = "shop.cases.example/slot"

// PatchReconciler adds its finalizer with a write of its own.
type PatchReconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *PatchReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if controllerutil.AddFinalizer(g, finalizer) {
		if err := r.Update(ctx, g); err != nil {
			return ctrl.Result{}, err
		}
	}
	base := client.MergeFrom(g.DeepCopy())
	g.Status.Endpoint = depot.Endpoint(g.GetName())
	return ctrl.Result{}, r.Client.Patch(ctx, g, base, client.FieldOwner("shop")) // expect: statuslost/wrong-endpoint
}

// TypedReconciler uses a generated client.
type TypedReconciler struct {
	client.Client
	Depot *depot.Client
	Typed clientset.Interface
}

func (r *TypedReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	w.Status.Endpoint = depot.Endpoint(w.Name)
	_, err := r.Typed.Widgets(w.Namespace).Update(ctx, w, metav1.UpdateOptions{}) // expect: statuslost/wrong-endpoint
	return ctrl.Result{}, err
}

// FinalizerReconciler needs the plain write for its finalizer.
type FinalizerReconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *FinalizerReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	controllerutil.AddFinalizer(g, finalizer)
	g.Status.Endpoint = depot.Endpoint(g.Name)
	return ctrl.Result{}, r.Update(ctx, g) // expect: statuslost/wrong-endpoint
}

// LabelReconciler needs it for a label that a helper sets through the map.
type LabelReconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *LabelReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	label(g)
	g.Status.Endpoint = depot.Endpoint(g.Name)
	return ctrl.Result{}, r.Update(ctx, g) // expect: statuslost/wrong-endpoint
}

func label(g *shopv1.Gadget) {
	if labels := g.GetLabels(); labels != nil {
		labels["served"] = "true"
	}
}

// SpecReconciler needs it for a default.
type SpecReconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *SpecReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	g.Spec.Size = max(g.Spec.Size, 1)
	g.Status.Endpoint = depot.Endpoint(g.Name)
	return ctrl.Result{}, r.Update(ctx, g) // expect: statuslost/wrong-endpoint
}
