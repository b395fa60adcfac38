// Package thirdvalue lowers Ready without storing that, for values that a field can well hold.
package thirdvalue

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"cases.example/cases/internal/depot"
	"cases.example/cases/shapes/mark"
)

// +kubebuilder:subresource:status
type Audit struct {
	metav1.TypeMeta
	metav1.ObjectMeta
	Status AuditStatus `json:"status,omitempty"`
}

type AuditStatus struct {
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	Last       *Run               `json:"last,omitempty"`
}

func (x *Audit) DeepCopyObject() runtime.Object { panic("generated") }

type Run struct {
	Outcome Outcome `json:"outcome,omitempty"`
}

type Outcome string

const (
	Passed  Outcome = "Passed"
	Failed  Outcome = "Failed"
	Skipped Outcome = "Skipped"
)

// Declared forgets the third constant.
type Declared struct {
	client.Client
	Depot *depot.Client
}

func (r *Declared) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &Audit{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if w.Status.Last == nil {
		return ctrl.Result{}, nil
	}
	if w.Status.Last.Outcome == Passed {
		mark.Ready(&w.Status.Conditions)
	} else {
		mark.NotReady(&w.Status.Conditions, "the last run failed")
	}
	if w.Status.Last.Outcome != Failed {
		if err := r.Depot.Publish(ctx, w.Name); err != nil {
			return ctrl.Result{}, err // expect: earlyexit/unsaved
		}
	}
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

// Idle works while there is no outcome yet.
type Idle struct {
	client.Client
	Depot *depot.Client
}

func (r *Idle) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &Audit{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if w.Status.Last == nil {
		return ctrl.Result{}, nil
	}
	switch w.Status.Last.Outcome {
	case Passed, Failed, Skipped:
		return ctrl.Result{}, nil
	}
	if err := r.Depot.Probe(ctx, w.Name); err != nil {
		mark.NotReady(&w.Status.Conditions, "unreachable")
		return ctrl.Result{}, err // expect: earlyexit/unsaved
	}
	mark.Ready(&w.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, w)
}
