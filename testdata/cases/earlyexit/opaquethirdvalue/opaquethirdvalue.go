// Package opaquethirdvalue lowers Ready without storing that, but only for an outcome that has no constant.
package opaquethirdvalue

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
	Passed Outcome = "Passed"
	Failed Outcome = "Failed"
)

type Reconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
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
			return ctrl.Result{}, err
		}
	}
	return ctrl.Result{}, r.Status().Update(ctx, w)
}
