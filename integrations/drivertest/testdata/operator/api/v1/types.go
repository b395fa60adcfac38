package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// Widget has an observed generation.
type Widget struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   Spec         `json:"spec"`
	Status WidgetStatus `json:"status"`
}

// Gadget has conditions only.
type Gadget struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   Spec         `json:"spec"`
	Status GadgetStatus `json:"status"`
}

type Spec struct {
	Size   int32 `json:"size"`
	Paused bool  `json:"paused"`
}

type WidgetStatus struct {
	ObservedGeneration int64              `json:"observedGeneration"`
	Conditions         []metav1.Condition `json:"conditions"`
}

type GadgetStatus struct {
	Conditions []metav1.Condition `json:"conditions"`
	Endpoint   string             `json:"endpoint"`
}

func (w *Widget) DeepCopyObject() runtime.Object { return new(*w) }
func (g *Gadget) DeepCopyObject() runtime.Object { return new(*g) }
