// Package v1 holds a managed resource with an observation of its own.
package v1

import (
	"slices"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

type Disk struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   DiskSpec   `json:"spec"`
	Status DiskStatus `json:"status,omitempty"`
}

type DiskSpec struct {
	Size               int32                   `json:"size,omitempty"`
	ManagementPolicies xpv2.ManagementPolicies `json:"managementPolicies,omitempty"`
}

type DiskStatus struct {
	xpv2.ManagedResourceStatus `json:",inline"`

	AtProvider DiskObservation `json:"atProvider,omitempty"`
}

type DiskObservation struct {
	Endpoint string `json:"endpoint,omitempty"`
	Size     int32  `json:"size,omitempty"`
}

func (d *Disk) GetCondition(t xpv2.ConditionType) xpv2.Condition { return d.Status.GetCondition(t) }

func (d *Disk) SetConditions(c ...xpv2.Condition) { d.Status.SetConditions(c...) }

func (d *Disk) GetManagementPolicies() xpv2.ManagementPolicies { return d.Spec.ManagementPolicies }

func (d *Disk) SetManagementPolicies(p xpv2.ManagementPolicies) { d.Spec.ManagementPolicies = p }

func (d *Disk) DeepCopy() *Disk {
	out := *d
	d.ObjectMeta.DeepCopyInto(&out.ObjectMeta)
	out.Spec.ManagementPolicies, out.Status.Conditions = slices.Clone(d.Spec.ManagementPolicies), slices.Clone(d.Status.Conditions)
	return &out
}

func (d *Disk) DeepCopyObject() runtime.Object { return d.DeepCopy() }
