// Package api holds the kinds that generated reconcilers handle.
package api

import (
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// Widget is the object reconciled.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
type Widget struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   WidgetSpec   `json:"spec,omitempty"`
	Status WidgetStatus `json:"status,omitempty"`
}

// WidgetSpec holds what reconcilers branch on.
type WidgetSpec struct {
	Fast  bool   `json:"fast,omitempty"`
	Large bool   `json:"large,omitempty"`
	Size  int    `json:"size,omitempty"`
	Image string `json:"image,omitempty"`
}

// WidgetStatus is the observed state of a Widget.
type WidgetStatus struct {
	ObservedGeneration int64              `json:"observedGeneration,omitempty"`
	Conditions         []metav1.Condition `json:"conditions,omitempty"`
	Endpoint           string             `json:"endpoint,omitempty"`
}

// Observe sets observedGeneration.
func (w *Widget) Observe() { w.Status.ObservedGeneration = w.Generation }

// SetReady makes Ready True or False.
func (s *WidgetStatus) SetReady(ready bool) {
	c := metav1.Condition{Type: "Ready", Status: metav1.ConditionFalse, Reason: "Failed"}
	if ready {
		c.Status, c.Reason = metav1.ConditionTrue, "Done"
	}
	meta.SetStatusCondition(&s.Conditions, c)
}

func (in *Widget) DeepCopyInto(out *Widget) {
	*out = *in
	in.ObjectMeta.DeepCopyInto(&out.ObjectMeta)
	in.Status.DeepCopyInto(&out.Status)
}

func (in *Widget) DeepCopy() *Widget {
	if in == nil {
		return nil
	}
	out := new(Widget)
	in.DeepCopyInto(out)
	return out
}

func (in *Widget) DeepCopyObject() runtime.Object { return in.DeepCopy() }

func (in *WidgetStatus) DeepCopyInto(out *WidgetStatus) {
	*out = *in
	out.Conditions = slices.Clone(in.Conditions)
}

func (in *WidgetStatus) DeepCopy() *WidgetStatus {
	if in == nil {
		return nil
	}
	out := new(WidgetStatus)
	in.DeepCopyInto(out)
	return out
}

// Part is an object that a Widget waits for.
type Part struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Status PartStatus `json:"status,omitempty"`
}

// PartStatus is the observed state of a Part.
type PartStatus struct {
	Ready bool `json:"ready,omitempty"`
}

func (in *Part) DeepCopyObject() runtime.Object {
	out := *in
	in.ObjectMeta.DeepCopyInto(&out.ObjectMeta)
	return &out
}
