// Package v1 stands in for OpenShift's operator API, with the names that the model knows.
package v1

type ConditionStatus string

const (
	ConditionTrue  ConditionStatus = "True"
	ConditionFalse ConditionStatus = "False"
)

type OperatorCondition struct {
	Type   string
	Status ConditionStatus
	Reason string
}

type OperatorStatus struct {
	ObservedGeneration int64
	Conditions         []OperatorCondition
}
