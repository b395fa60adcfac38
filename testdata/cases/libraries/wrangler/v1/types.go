// Package v1 holds a kind with wrangler's conditions.
package v1

import (
	"slices"

	"github.com/rancher/wrangler/v3/pkg/condition"
	"github.com/rancher/wrangler/v3/pkg/genericcondition"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

var (
	Ready     = condition.Cond("Ready")
	Published = condition.Cond("Published")
	Complete  = condition.Cond("Complete")
)

// +kubebuilder:subresource:status
type Herd struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   HerdSpec   `json:"spec"`
	Status HerdStatus `json:"status,omitempty"`
}

type HerdSpec struct {
	Size int32 `json:"size"`
}

type HerdStatus struct {
	Conditions []genericcondition.GenericCondition `json:"conditions,omitempty"`
	Endpoint   string                              `json:"endpoint,omitempty"`
}

type HerdList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Herd `json:"items"`
}

func (h *Herd) DeepCopy() *Herd {
	out := *h
	h.ObjectMeta.DeepCopyInto(&out.ObjectMeta)
	out.Status.Conditions = slices.Clone(h.Status.Conditions)
	return &out
}

func (h *Herd) DeepCopyObject() runtime.Object { return h.DeepCopy() }

func (l *HerdList) DeepCopyObject() runtime.Object {
	out := &HerdList{TypeMeta: l.TypeMeta, ListMeta: *l.ListMeta.DeepCopy()}
	for i := range l.Items {
		out.Items = append(out.Items, *l.Items[i].DeepCopy())
	}
	return out
}
