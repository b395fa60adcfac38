// Package dryrun shows that a dry run stores nothing.
package dryrun

import (
	"context"
	"errors"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

type Validates struct {
	client.Client
}

func (r *Validates) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	dep := &appsv1.Deployment{}
	if err := r.Get(ctx, req.NamespacedName, dep); err != nil {
		setReady(w, metav1.ConditionFalse, "DeployFailed")
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
	}
	if err := r.Update(ctx, dep, client.DryRunAll); err != nil {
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

type TypedValidates struct {
	client.Client
	Kube kubernetes.Interface
}

func (r *TypedValidates) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	dep := &appsv1.Deployment{}
	if err := r.Get(ctx, req.NamespacedName, dep); err != nil {
		setReady(w, metav1.ConditionFalse, "DeployFailed")
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
	}
	dep, err := r.Kube.AppsV1().Deployments(w.Namespace).Update(ctx, dep, metav1.UpdateOptions{DryRun: []string{metav1.DryRunAll}})
	if err != nil {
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

type Writes struct {
	client.Client
}

func (r *Writes) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	dep := &appsv1.Deployment{}
	if err := r.Get(ctx, req.NamespacedName, dep); err != nil {
		setReady(w, metav1.ConditionFalse, "DeployFailed")
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
	}
	if err := r.Update(ctx, dep, client.FieldOwner("gadgets")); err != nil {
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

type StatusNotStored struct {
	client.Client
	Depot *depot.Client
}

func (r *StatusNotStored) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Provision(ctx, w.Name, w.Spec.Size); err != nil {
		setReady(w, metav1.ConditionFalse, "ProvisionFailed")
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w, client.DryRunAll)) // expect: earlyexit/unsaved
	}
	setReady(w, metav1.ConditionTrue, "Provisioned")
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

func setReady(w *shopv1.Gadget, status metav1.ConditionStatus, reason string) {
	meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{Type: "Ready", Status: status, Reason: reason})
}
