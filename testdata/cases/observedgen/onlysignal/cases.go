// Package onlysignal has a status that cannot tell of a failure. A generation that one recorded would read as success.
package onlysignal

import (
	"context"
	"errors"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"cases.example/cases/internal/depot"
)

type Slot struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   SlotSpec   `json:"spec"`
	Status SlotStatus `json:"status"`
}

type SlotSpec struct {
	Size int32 `json:"size"`
}

type SlotStatus struct {
	ObservedGeneration int64 `json:"observedGeneration"`
}

func (in *Slot) DeepCopyObject() runtime.Object {
	out := *in
	in.ObjectMeta.DeepCopyInto(&out.ObjectMeta)
	return &out
}

// Reconciler records the generation last.
type Reconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &Slot{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Provision(ctx, w.Name, w.Spec.Size); err != nil {
		return ctrl.Result{}, err
	}
	w.Status.ObservedGeneration = w.Generation
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

// MixedReconciler records it on one failure, and not on the other.
type MixedReconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *MixedReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &Slot{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Provision(ctx, w.Name, w.Spec.Size); err != nil {
		w.Status.ObservedGeneration = w.Generation
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
	}
	if err := r.Depot.Publish(ctx, w.Name); err != nil {
		return ctrl.Result{}, err // expect: observedgen/unrecorded
	}
	w.Status.ObservedGeneration = w.Generation
	return ctrl.Result{}, r.Status().Update(ctx, w)
}
