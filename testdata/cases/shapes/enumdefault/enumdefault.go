// Package enumdefault has switches on fields of the spec, whose default the schema may rule out.
package enumdefault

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
	Spec   TopicSpec   `json:"spec"`
	Status TopicStatus `json:"status,omitempty"`
}

type TopicStatus struct {
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

func (t *Topic) DeepCopyObject() runtime.Object { panic("generated") }

// +kubebuilder:validation:Enum=Disk;Tape
type Medium string

type TopicSpec struct {
	Medium Medium `json:"medium"`
	// +kubebuilder:validation:Enum:={"Near","Far"}
	// +kubebuilder:default=Near
	Site string `json:"site,omitempty"`
	// +kubebuilder:validation:Enum=Fast;Slow
	Tier string `json:"tier,omitempty"`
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
	switch w.Spec.Medium {
	case "Disk", "Tape":
	default:
		return ctrl.Result{}, errors.New("no such medium")
	}
	if w.Spec.Site != "Near" && w.Spec.Site != "Far" {
		return ctrl.Result{}, errors.New("no such site")
	}
	mark.Ready(&w.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

// Bad has a field that may be left out.
type Bad struct {
	client.Client
	Depot *depot.Client
}

func (r *Bad) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &Topic{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	switch w.Spec.Tier {
	case "Fast", "Slow":
	default:
		return ctrl.Result{}, errors.New("no such tier") // expect: earlyexit/failure
	}
	mark.Ready(&w.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, w)
}
