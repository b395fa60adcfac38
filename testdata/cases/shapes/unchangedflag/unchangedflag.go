// Package unchangedflag shows an exit that compares the top with its new value in a variable.
package unchangedflag

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

type Reconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	v := &shopv1.Vault{}
	if err := r.Get(ctx, req.NamespacedName, v); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	v.Status.ObservedGeneration = v.Generation
	if err := r.Status().Update(ctx, v); err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, r.mirror(ctx, v, &corev1.Pod{})
}

func (r *Reconciler) mirror(ctx context.Context, v *shopv1.Vault, pod *corev1.Pod) error {
	if err := r.Get(ctx, client.ObjectKey{Name: v.Spec.Source}, pod); err != nil {
		v.Status.Ready = false
		return errors.Join(err, r.Status().Update(ctx, v))
	}
	ready := false
	if pod.Status.Phase == corev1.PodRunning {
		ready = true
	}
	messageChanged, readyChanged := v.Status.Message != pod.Status.Message, ready != v.Status.Ready
	if !messageChanged && !readyChanged {
		return nil
	}
	v.Status.Ready, v.Status.Message = ready, pod.Status.Message
	return r.Status().Update(ctx, v)
}
