// Package opaquestatuspointer has a kind whose status is a pointer. Edits behind that are a gap, and no finding.
package opaquestatuspointer

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"cases.example/cases/internal/depot"
)

// +kubebuilder:subresource:status
type Topic struct {
	metav1.TypeMeta
	metav1.ObjectMeta
	Status *TopicStatus
}

type TopicStatus struct {
	ObservedGeneration int64
	Message            string
}

func (t *Topic) DeepCopyObject() runtime.Object { panic("generated") }

type Reconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &Topic{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	w.Status.ObservedGeneration = w.Generation
	if err := r.Depot.Provision(ctx, w.Name, 1); err != nil {
		w.Status.Message = err.Error()
	}
	return ctrl.Result{}, r.Status().Update(ctx, w)
}
