// Package cannothappen shows paths that Go's conventions or the API server rule out, beside like ones that can happen.
package cannothappen

import (
	"context"
	"errors"
	"os"
	"text/template"

	corev1 "k8s.io/api/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
	"cases.example/cases/shapes/mark"
)

// OwnNamespace reads its own namespace, which cannot be missing.
type OwnNamespace struct {
	client.Client
	Depot *depot.Client
}

func (r *OwnNamespace) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Get(ctx, client.ObjectKey{Name: g.Namespace}, &corev1.Namespace{}); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	mark.Ready(&g.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

// NamedNamespace reads a namespace that the spec names.
type NamedNamespace struct {
	client.Client
	Depot *depot.Client
}

func (r *NamedNamespace) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Get(ctx, client.ObjectKey{Name: g.Spec.Source}, &corev1.Namespace{}); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err) // expect: earlyexit/waiting
	}
	mark.Ready(&g.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

// NilWithError tells a failure by the nil that comes with it.
type NilWithError struct {
	client.Client
	Depot *depot.Client
	Lease func(context.Context) (*corev1.Secret, error)
}

func (r *NilWithError) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	lease, err := r.Lease(ctx)
	if lease == nil {
		mark.NotReady(&g.Status.Conditions, "no lease")
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
	}
	if err != nil {
		return ctrl.Result{}, err
	}
	mark.Ready(&g.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

// Rendered puts the object in a map that only a template reads.
type Rendered struct {
	client.Client
	Depot    *depot.Client
	Template *template.Template
}

func (r *Rendered) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Template.Execute(os.Stdout, map[string]any{"gadget": g}); err != nil {
		return ctrl.Result{}, err // expect: earlyexit/failure
	}
	mark.Ready(&g.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, g)
}
