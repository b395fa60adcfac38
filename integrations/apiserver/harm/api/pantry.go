package api

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// A Pantry derives Ready from its other conditions.
//
// +kubebuilder:subresource:status
type Pantry struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   Spec         `json:"spec,omitempty"`
	Status PantryStatus `json:"status,omitempty"`
}

// PantryStatus is the observed state of a Pantry.
type PantryStatus struct {
	Conditions Conditions `json:"conditions,omitempty"`
}

func (in *Pantry) DeepCopy() *Pantry {
	out := *in
	in.DeepCopyInto(&out.ObjectMeta)
	out.Status.Conditions = slices.Clone(in.Status.Conditions)
	return &out
}

func (in *Pantry) DeepCopyObject() runtime.Object { return in.DeepCopy() }

// A Condition is one of a Pantry's.
type Condition struct {
	Type   string                 `json:"type"`
	Status metav1.ConditionStatus `json:"status"`
}

// Conditions has at most one condition of each type.
type Conditions []Condition

// Reset starts the list afresh, with Ready and the given steps Unknown.
func (cs *Conditions) Reset(steps ...string) {
	*cs = nil
	cs.Set("Ready", metav1.ConditionUnknown)
	for _, step := range steps {
		cs.Set(step, metav1.ConditionUnknown)
	}
}

// Set changes a condition, or adds it.
func (cs *Conditions) Set(name string, status metav1.ConditionStatus) {
	for i := range *cs {
		if (*cs)[i].Type == name {
			(*cs)[i].Status = status
			return
		}
	}
	*cs = append(*cs, Condition{Type: name, Status: status})
}

// Summarize makes Ready True if every other condition in the list is, and False if not.
func (cs *Conditions) Summarize() {
	for _, c := range *cs {
		if c.Type != "Ready" && c.Status != metav1.ConditionTrue {
			cs.Set("Ready", metav1.ConditionFalse)
			return
		}
	}
	cs.Set("Ready", metav1.ConditionTrue)
}
