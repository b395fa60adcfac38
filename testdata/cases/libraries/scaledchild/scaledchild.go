// Package scaledchild shows that the scale subresource changes a child's spec, and others do not.
package scaledchild

import (
	"context"
	"errors"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
)

type Typed struct {
	client.Client
	Kube kubernetes.Interface
}

func (r *Typed) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	scale := &autoscalingv1.Scale{Spec: autoscalingv1.ScaleSpec{Replicas: w.Spec.Size}}
	if _, err := r.Kube.AppsV1().Deployments(w.Namespace).UpdateScale(ctx, req.Name, scale, metav1.UpdateOptions{}); err != nil {
		setReady(w, metav1.ConditionFalse, "DeployFailed")
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
	}
	dep := &appsv1.Deployment{}
	if err := r.Get(ctx, req.NamespacedName, dep); err != nil {
		setReady(w, metav1.ConditionFalse, "DeployFailed")
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
	}
	if dep.Status.ReadyReplicas < w.Spec.Size { // expect: stalechild/unchecked
		setReady(w, metav1.ConditionFalse, "RollingOut")
		return ctrl.Result{}, r.Status().Update(ctx, w)
	}
	setReady(w, metav1.ConditionTrue, "RolledOut")
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

type SubResource struct {
	client.Client
}

func (r *SubResource) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	dep := &appsv1.Deployment{}
	if err := r.Get(ctx, req.NamespacedName, dep); err != nil {
		setReady(w, metav1.ConditionFalse, "DeployFailed")
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
	}
	scale := &autoscalingv1.Scale{Spec: autoscalingv1.ScaleSpec{Replicas: w.Spec.Size}}
	if err := r.SubResource("scale").Update(ctx, dep, client.WithSubResourceBody(scale)); err != nil {
		setReady(w, metav1.ConditionFalse, "DeployFailed")
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
	}
	if dep.Status.ReadyReplicas < w.Spec.Size { // expect: stalechild/unchecked
		setReady(w, metav1.ConditionFalse, "RollingOut")
		return ctrl.Result{}, r.Status().Update(ctx, w)
	}
	setReady(w, metav1.ConditionTrue, "RolledOut")
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

type Status struct {
	client.Client
}

func (r *Status) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	dep := &appsv1.Deployment{}
	if err := r.Get(ctx, req.NamespacedName, dep); err != nil {
		setReady(w, metav1.ConditionFalse, "DeployFailed")
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
	}
	if err := r.SubResource("status").Update(ctx, dep); err != nil {
		setReady(w, metav1.ConditionFalse, "DeployFailed")
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
	}
	if dep.Status.ReadyReplicas < w.Spec.Size {
		setReady(w, metav1.ConditionFalse, "RollingOut")
		return ctrl.Result{}, r.Status().Update(ctx, w)
	}
	setReady(w, metav1.ConditionTrue, "RolledOut")
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

func setReady(w *shopv1.Gadget, status metav1.ConditionStatus, reason string) {
	meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{Type: "Ready", Status: status, Reason: reason})
}
