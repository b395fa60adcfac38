package api

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// A Vault is for observedgen/never-set alone, which any assignment of its observed generation in the package would silence.
//
// +kubebuilder:subresource:status
type Vault struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   Spec        `json:"spec,omitempty"`
	Status VaultStatus `json:"status,omitempty"`
}

// VaultStatus is the observed state of a Vault.
type VaultStatus struct {
	ObservedGeneration int64              `json:"observedGeneration,omitempty"`
	Conditions         []metav1.Condition `json:"conditions,omitempty"`
}

func (in *Vault) DeepCopy() *Vault {
	out := *in
	in.DeepCopyInto(&out.ObjectMeta)
	out.Status.Conditions = slices.Clone(in.Status.Conditions)
	return &out
}

func (in *Vault) DeepCopyObject() runtime.Object { return in.DeepCopy() }
