package api

import (
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// A Gadget records the observed generation in each condition.
//
// +kubebuilder:subresource:status
type Gadget struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   Spec         `json:"spec,omitempty"`
	Status GadgetStatus `json:"status,omitempty"`
}

// GadgetStatus is the observed state of a Gadget.
type GadgetStatus struct {
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	Endpoint   string             `json:"endpoint,omitempty"`
	Members    []string           `json:"members,omitempty"`
	UpdatedAt  metav1.Time        `json:"updatedAt,omitzero"`
}

func (in *Gadget) DeepCopy() *Gadget {
	out := *in
	in.DeepCopyInto(&out.ObjectMeta)
	out.Status.Conditions = slices.Clone(in.Status.Conditions)
	out.Status.Members = slices.Clone(in.Status.Members)
	return &out
}

func (in *Gadget) DeepCopyObject() runtime.Object { return in.DeepCopy() }

// SetCondition sets a condition in memory, for the present generation.
func (in *Gadget) SetCondition(name string, status metav1.ConditionStatus, reason string) {
	meta.SetStatusCondition(&in.Status.Conditions, metav1.Condition{Type: name, Status: status, Reason: reason, ObservedGeneration: in.Generation})
}
