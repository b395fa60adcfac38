package v1

type TypeMeta struct{ Kind, APIVersion string }

type ObjectMeta struct {
	Name, Namespace string
	ResourceVersion string
	Generation      int64
	Labels          map[string]string

	DeletionTimestamp *Time
	Finalizers        []string
}

type Time struct{}

func (t *Time) IsZero() bool { return t == nil }

func (m *ObjectMeta) GetName() string            { return m.Name }
func (m *ObjectMeta) GetGeneration() int64       { return m.Generation }
func (m *ObjectMeta) GetResourceVersion() string { return m.ResourceVersion }

type Object interface {
	GetName() string
	GetGeneration() int64
	GetResourceVersion() string
}

type ConditionStatus string

const (
	ConditionTrue    ConditionStatus = "True"
	ConditionFalse   ConditionStatus = "False"
	ConditionUnknown ConditionStatus = "Unknown"
)

type Condition struct {
	Type               string          `json:"type"`
	Status             ConditionStatus `json:"status"`
	ObservedGeneration int64           `json:"observedGeneration,omitempty"`
	Reason             string          `json:"reason"`
	Message            string          `json:"message"`
}
