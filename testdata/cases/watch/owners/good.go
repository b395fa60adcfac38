package owners

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/handler"

	shopv1 "cases.example/cases/api/shop/v1"
)

// MadeController sets the flag by hand.
type MadeController struct{ base }

func (r *MadeController) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	notes := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: g.Namespace, Name: g.Name}}
	if err := controllerutil.SetOwnerReference(g, notes, r.Scheme()); err != nil {
		return ctrl.Result{}, err
	}
	notes.OwnerReferences[0].Controller = ptr.To(true)
	return ctrl.Result{}, client.IgnoreAlreadyExists(r.Create(ctx, notes))
}

func (r *MadeController) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).
		For(&shopv1.Gadget{}).
		Owns(&corev1.ConfigMap{}).
		Complete(r)
}

// Mixed shares one child, and controls another of its kind.
type Mixed struct{ base }

func (r *Mixed) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	own := &rbacv1.Role{ObjectMeta: metav1.ObjectMeta{Namespace: g.Namespace, Name: g.Name}}
	if err := ctrl.SetControllerReference(g, own, r.Scheme()); err != nil {
		return ctrl.Result{}, err
	}
	shared := &rbacv1.Role{ObjectMeta: metav1.ObjectMeta{Namespace: g.Namespace, Name: g.Spec.Class}}
	return ctrl.Result{}, errors.Join(r.adopt(ctx, g, shared), client.IgnoreAlreadyExists(r.Create(ctx, own)))
}

func (r *Mixed) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).
		For(&shopv1.Gadget{}).
		Owns(&rbacv1.Role{}).
		Complete(r)
}

// AnyOwner has a handler that follows plain references.
type AnyOwner struct{ base }

func (r *AnyOwner) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	return ctrl.Result{}, client.IgnoreAlreadyExists(r.Create(ctx, serviceFor(g)))
}

func (r *AnyOwner) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).
		For(&shopv1.Gadget{}).
		Watches(&corev1.Service{}, handler.EnqueueRequestForOwner(mgr.GetScheme(), mgr.GetRESTMapper(), &shopv1.Gadget{})).
		Complete(r)
}
