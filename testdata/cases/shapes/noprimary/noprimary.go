// Package noprimary shows that a signal is found without a primary, and that an access review is no
// write.
package noprimary

import (
	"context"

	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"cases.example/cases/internal/depot"
)

type Reconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	allowed, err := r.allowed(ctx)
	if err != nil || !allowed {
		return ctrl.Result{}, err
	}
	created, err := r.ensure(ctx, req.Namespace)
	if !created || err != nil { // expect: createdupdated/write-result
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, r.Depot.Publish(ctx, req.Namespace)
}

func (r *Reconciler) allowed(ctx context.Context) (bool, error) {
	review := &authorizationv1.SelfSubjectAccessReview{}
	if err := r.Create(ctx, review); err != nil {
		return false, err
	}
	if review.Status.Allowed {
		return true, nil
	}
	return false, nil
}

func (r *Reconciler) ensure(ctx context.Context, namespace string) (bool, error) {
	cm := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "settings"}}
	if err := r.Get(ctx, client.ObjectKey{Namespace: namespace, Name: "settings"}, cm); !apierrors.IsNotFound(err) {
		return false, err
	}
	if err := r.Create(ctx, cm); err != nil {
		return false, err
	}
	return true, nil
}
