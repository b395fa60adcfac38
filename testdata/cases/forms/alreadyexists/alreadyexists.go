// Package alreadyexists shows a "created" boolean that comes from AlreadyExists.
package alreadyexists

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/forms/kit"
)

type R struct {
	client.Client
}

func (r *R) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) { // expect: observedgen/never-set
	w := &shopv1.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	created, err := r.ensure(ctx, &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: w.Name, Namespace: w.Namespace}})
	if err != nil {
		return ctrl.Result{}, err // expect: earlyexit/failure
	}
	if created { // expect: createdupdated/write-result
		if err := kit.Publish(w.Name); err != nil {
			return ctrl.Result{}, err // expect: earlyexit/failure
		}
	}
	kit.Mark(w, "Ready", metav1.ConditionTrue)
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

func (r *R) ensure(ctx context.Context, o *corev1.Secret) (bool, error) {
	err := r.Create(ctx, o)
	if apierrors.IsAlreadyExists(err) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	return true, nil
}
