// Package statuspointer has a kind whose status is a pointer.
package statuspointer

import (
	"context"
	"errors"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"cases.example/cases/internal/depot"
	"cases.example/cases/shapes/mark"
)

// +kubebuilder:subresource:status
type Topic struct {
	metav1.TypeMeta
	metav1.ObjectMeta
	Spec   TopicSpec    `json:"spec"`
	Status *TopicStatus `json:"status,omitempty"`
}

type TopicStatus struct {
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

func (t *Topic) DeepCopyObject() runtime.Object { panic("generated") }

type TopicSpec struct{}

type Bad struct {
	client.Client
	Depot *depot.Client
}

func (r *Bad) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &Topic{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if w.Status == nil {
		w.Status = &TopicStatus{}
	}
	if err := r.Depot.Provision(ctx, w.Name, 1); err != nil {
		mark.NotReady(&w.Status.Conditions, "failed")
		return ctrl.Result{}, err // expect: earlyexit/unsaved
	}
	mark.Ready(&w.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

type Good struct {
	client.Client
	Depot *depot.Client
}

func (r *Good) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &Topic{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if w.Status == nil {
		w.Status = &TopicStatus{}
	}
	status := w.Status
	err := r.Depot.Provision(ctx, w.Name, 1)
	if err != nil {
		mark.NotReady(&status.Conditions, "failed")
	} else {
		mark.Ready(&w.Status.Conditions)
	}
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
}
