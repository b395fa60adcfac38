// Package applyconfig holds what programs use of the types that applyconfiguration-gen makes for a Widget.
package applyconfig

import metav1ac "k8s.io/client-go/applyconfigurations/meta/v1"

// WidgetApplyConfiguration is the fields of a Widget that are to be applied.
type WidgetApplyConfiguration struct {
	metav1ac.TypeMetaApplyConfiguration    `json:",inline"`
	*metav1ac.ObjectMetaApplyConfiguration `json:"metadata,omitempty"`

	Status *WidgetStatusApplyConfiguration `json:"status,omitempty"`
}

// Widget names the object to apply to.
func Widget(name, namespace string) *WidgetApplyConfiguration {
	b := &WidgetApplyConfiguration{ObjectMetaApplyConfiguration: metav1ac.ObjectMeta().WithName(name).WithNamespace(namespace)}
	b.WithKind("Widget").WithAPIVersion("generated.example/v1")
	return b
}

func (b WidgetApplyConfiguration) IsApplyConfiguration() {}

func (b *WidgetApplyConfiguration) WithStatus(value *WidgetStatusApplyConfiguration) *WidgetApplyConfiguration {
	b.Status = value
	return b
}

// WidgetStatusApplyConfiguration is the fields of a status that are to be applied.
type WidgetStatusApplyConfiguration struct {
	ObservedGeneration *int64                                 `json:"observedGeneration,omitempty"`
	Conditions         []metav1ac.ConditionApplyConfiguration `json:"conditions,omitempty"`
}

// WidgetStatus returns an empty status.
func WidgetStatus() *WidgetStatusApplyConfiguration { return &WidgetStatusApplyConfiguration{} }

func (b *WidgetStatusApplyConfiguration) WithObservedGeneration(value int64) *WidgetStatusApplyConfiguration {
	b.ObservedGeneration = &value
	return b
}

func (b *WidgetStatusApplyConfiguration) WithConditions(values ...*metav1ac.ConditionApplyConfiguration) *WidgetStatusApplyConfiguration {
	for _, value := range values {
		b.Conditions = append(b.Conditions, *value)
	}
	return b
}
