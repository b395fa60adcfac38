// Package aftercreate shows the ways to find that a child is missing, and work that only follows its Create.
package aftercreate

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	corelisters "k8s.io/client-go/listers/core/v1"
	"k8s.io/client-go/tools/record"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

type base struct {
	client.Client
	Depot     *depot.Client
	Recorder  record.EventRecorder
	Kube      kubernetes.Interface
	Secrets   corelisters.SecretLister
	Directory interface{ Register(name string) error }
	Pending   interface{ Add(key string) error }
}

func named(g *shopv1.Gadget, suffix string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: g.Namespace, Name: g.Name + suffix}
}

func keyOf(g *shopv1.Gadget, suffix string) client.ObjectKey {
	return client.ObjectKey{Namespace: g.Namespace, Name: g.Name + suffix}
}

func secret(g *shopv1.Gadget, suffix string) *corev1.Secret {
	return &corev1.Secret{ObjectMeta: named(g, suffix)}
}

func service(g *shopv1.Gadget) *corev1.Service { return &corev1.Service{ObjectMeta: named(g, "")} }

func (r *base) hasSecret(ctx context.Context, key client.ObjectKey) (bool, error) {
	if err := r.Get(ctx, key, &corev1.Secret{}); err != nil {
		if apierrors.IsNotFound(err) {
			return false, nil
		}
		return false, err
	}
	return true, nil
}

func (r *base) findSecret(ctx context.Context, key client.ObjectKey) (*corev1.Secret, error) {
	found := &corev1.Secret{}
	if err := r.Get(ctx, key, found); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	return found, nil
}

func (r *base) pods(ctx context.Context, g *shopv1.Gadget) ([]corev1.Pod, error) {
	var list corev1.PodList
	if err := r.List(ctx, &list, client.MatchingLabels{"gadget": g.Name}); err != nil {
		return nil, err
	}
	return list.Items, nil
}

// ensure reports whether the object was there already.
func (r *base) ensure(ctx context.Context, child client.Object) (bool, error) {
	err := r.Get(ctx, client.ObjectKeyFromObject(child), child)
	if apierrors.IsNotFound(err) {
		return false, r.Create(ctx, child)
	}
	return true, err
}
