package aftercreate

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
)

func adminName(g *shopv1.Gadget) string { return fmt.Sprintf("%s-admin", g.Name) }

func first(g *shopv1.Gadget) *corev1.Secret {
	s := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: g.Namespace, Name: adminName(g)}, StringData: map[string]string{}}
	for i := range g.Spec.Size {
		s.StringData[fmt.Sprint(i)] = g.Spec.Source
	}
	return s
}

func second(g *shopv1.Gadget) *corev1.Secret {
	s := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: g.Namespace, Name: fmt.Sprintf("%s-user", g.GetName())}, StringData: map[string]string{}}
	for i := range g.Spec.Size {
		s.StringData[fmt.Sprint(i)] = g.Spec.Source
	}
	return s
}

func third(g *shopv1.Gadget) *corev1.Secret {
	s := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: g.Namespace, Name: g.Name + "-tls"}, StringData: map[string]string{}}
	for i := range g.Spec.Size {
		s.StringData[fmt.Sprint(i)] = g.Spec.Source
	}
	return s
}

// Built names its Secrets in functions that have no graph.
type Built struct{ base }

func (r *Built) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	err := r.Get(ctx, client.ObjectKey{Namespace: g.Namespace, Name: adminName(g)}, &corev1.Secret{})
	if apierrors.IsNotFound(err) { // expect: createdupdated/after-create
		if err = r.Create(ctx, first(g)); err == nil {
			err = r.Create(ctx, second(g))
		}
	}
	if err != nil {
		return ctrl.Result{}, err
	}
	_, err = r.ensure(ctx, third(g))
	return ctrl.Result{}, err
}

// BuiltLast creates them the other way round.
type BuiltLast struct{ base }

func (r *BuiltLast) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	err := r.Get(ctx, client.ObjectKey{Namespace: g.Namespace, Name: adminName(g)}, &corev1.Secret{})
	if !apierrors.IsNotFound(err) {
		return ctrl.Result{}, err
	}
	if err := r.Create(ctx, second(g)); client.IgnoreAlreadyExists(err) != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, r.Create(ctx, first(g))
}
