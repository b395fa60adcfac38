package model

import (
	"slices"
	"strings"
)

// ApplyConfiguration ends the name of each type that applyconfiguration-gen produces.
const ApplyConfiguration = "ApplyConfiguration"

// ReadyConditions are the condition types that say "ready" by convention, best first.
var ReadyConditions = []string{"Ready", "Available", "Programmed", "Healthy", "Active"}

// MarksAnEnd reports whether a condition type says that a run is over, as a Job's does, and not that it is ready.
func MarksAnEnd(conditionType string) bool {
	return conditionType == "Succeeded" || conditionType == "Complete" || conditionType == "Completed"
}

// negativeStems are those of condition types for which True is bad news, a transition or an end.
var negativeStems = []string{
	"fail", "error", "degrad", "stall", "invalid", "paus", "suspend", "evict", "terminat", "delet", "drift", "expir",
	"pending", "progress", "reconciling", "issuing", "scaling", "rolling", "upgrad", "updating", "remediat", "waiting",
	"finish", "complete", "succeeded", "denied", "reject", "block", "missing", "conflict", "pressure", "fallback",
	"disrupt", "consolidat", "deprecat", "unavail", "unhealth", "unschedul", "unreach", "warning", "preempt", "requeue",
	"notready",
}

// NegativePolarity reports whether True is not the normal status of a condition, as with Degraded or
// NoMatchingInstance. Kubernetes' conventions allow either polarity, and only the name tells which a type has.
func NegativePolarity(conditionType string) bool {
	for _, prefix := range []string{"No", "Not"} {
		if rest, ok := strings.CutPrefix(conditionType, prefix); ok && rest != "" && rest[0] >= 'A' && rest[0] <= 'Z' {
			return true
		}
	}
	name := strings.ToLower(conditionType)
	return slices.ContainsFunc(negativeStems, func(stem string) bool { return strings.Contains(name, stem) })
}
