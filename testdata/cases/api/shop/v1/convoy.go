package v1

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// Convoy has lists, times and texts in its status, some of them behind pointers.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
type Convoy struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   Spec         `json:"spec,omitempty"`
	Status ConvoyStatus `json:"status,omitempty"`
}

// ConvoyStatus is the observed state of a Convoy.
type ConvoyStatus struct {
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	Stage      string             `json:"stage,omitempty"`
	Message    string             `json:"message,omitempty"`
	LastError  string             `json:"lastError,omitempty"`
	Drivers    []string           `json:"drivers,omitempty"`
	Trucks     []Truck            `json:"trucks,omitempty"`
	Lead       *Truck             `json:"lead,omitempty"`
	CheckedAt  *metav1.Time       `json:"checkedAt,omitempty"`
}

// A Truck is one member of a Convoy.
type Truck struct {
	Name  string   `json:"name"`
	Loads []string `json:"loads,omitempty"`
}

func (in *ConvoyStatus) DeepCopy() *ConvoyStatus {
	out := *in
	out.Conditions, out.Drivers, out.Trucks = slices.Clone(in.Conditions), slices.Clone(in.Drivers), slices.Clone(in.Trucks)
	return &out
}

func (in *Convoy) DeepCopyInto(out *Convoy) {
	*out = *in
	in.ObjectMeta.DeepCopyInto(&out.ObjectMeta)
	out.Status = *in.Status.DeepCopy()
}

func (in *Convoy) DeepCopy() *Convoy {
	if in == nil {
		return nil
	}
	out := new(Convoy)
	in.DeepCopyInto(out)
	return out
}

func (in *Convoy) DeepCopyObject() runtime.Object { return in.DeepCopy() }

func (in *Convoy) GetConditions() []metav1.Condition { return in.Status.Conditions }

func (in *Convoy) SetConditions(conditions []metav1.Condition) { in.Status.Conditions = conditions }
