// Package plainowner shows the two mends of a plain owner reference.
package plainowner

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	shopv1 "cases.example/cases/api/shop/v1"
)

type base struct{ client.Client }

// Own names its child after itself, so it can be the controller.
type Own struct{ base }

func (r *Own) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	child := &corev1.Service{ObjectMeta: metav1.ObjectMeta{Namespace: g.Namespace, Name: g.Name + "-web"}}
	_, err := controllerutil.CreateOrUpdate(ctx, r.Client, child, func() error {
		return controllerutil.SetOwnerReference(g, child, r.Scheme())
	})
	return ctrl.Result{}, err
}

func (r *Own) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).
		For(&shopv1.Gadget{}, builder.WithPredicates(predicate.GenerationChangedPredicate{})).
		Owns(&corev1.Service{}). // expect: watch/not-controller
		Complete(r)
}

// Shared has a child that others of its class own too.
type Shared struct{ base }

func (r *Shared) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	child := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: g.Namespace, Name: g.Spec.Class}}
	_, err := controllerutil.CreateOrUpdate(ctx, r.Client, child, func() error {
		return controllerutil.SetOwnerReference(g, child, r.Scheme())
	})
	return ctrl.Result{}, err
}

func (r *Shared) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).
		For(&shopv1.Gadget{}).
		Owns(&corev1.ConfigMap{}). // expect: watch/not-controller
		Complete(r)
}
