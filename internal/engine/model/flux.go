package model

import (
	"maps"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
)

const fluxRuntime = "github.com/fluxcd/pkg/runtime"

// The package runtime/reconcile is not modelled: the result finalizer and AddPatchOptions are read
// from their bodies, which use the functions here.
var flux = library{
	modelled: []string{
		fluxRuntime + "/conditions", fluxRuntime + "/patch", fluxRuntime + "/controller", fluxRuntime + "/events",
		fluxRuntime + "/metrics", fluxRuntime + "/object", fluxRuntime + "/acl", fluxRuntime + "/predicates",
	},
	packages: map[string]table{
		fluxRuntime + "/conditions": fluxConditions(),
		fluxRuntime + "/patch": {
			"NewHelper":           on(ir.NewPatcher, 0),
			"NewSerialPatcher":    implying(on(ir.NewPatcher, 0), "serial"),
			"Helper.Patch":        with(ir.PatcherPatch, 1, 2),
			"SerialPatcher.Patch": with(ir.PatcherPatch, 1, 2),
		},
	},
}

func fluxConditions() table {
	t := table{
		"Get":                            with(ir.CopyCondition, 0, 1),
		"IsReady":                        implying(states(ir.TestCondition, 0, 1, ir.True), "Ready"),
		"IsStalled":                      implying(states(ir.TestCondition, 0, 1, ir.True), "Stalled"),
		"IsReconciling":                  implying(states(ir.TestCondition, 0, 1, ir.True), "Reconciling"),
		"MarkReconciling":                implying(states(ir.MarkCondition, 0, 1, ir.True), "Reconciling"),
		"MarkStalled":                    implying(states(ir.MarkCondition, 0, 1, ir.True), "Stalled"),
		"SetSummary":                     with(ir.Summarize, 0, 1),
		"WithNegativePolarityConditions": states(ir.SummaryOption, 0, 0, ir.False),
	}
	maps.Copy(t, objectConditions)
	for name, m := range t {
		t[name] = stamping(m)
	}
	return t
}

// objectConditions is the API that Flux took over from Cluster API.
var objectConditions = table{
	"Set":              with(ir.SetCondition, 0, 1),
	"MarkTrue":         states(ir.MarkCondition, 0, 1, ir.True),
	"MarkFalse":        states(ir.MarkCondition, 0, 1, ir.False),
	"MarkUnknown":      states(ir.MarkCondition, 0, 1, ir.Unknown),
	"SetMirror":        states(ir.MarkCondition, 0, 1, ir.Present),
	"SetAggregate":     states(ir.MarkCondition, 0, 1, ir.Present),
	"Delete":           with(ir.RemoveCondition, 0, 1),
	"Has":              states(ir.TestCondition, 0, 1, ir.Present),
	"IsTrue":           states(ir.TestCondition, 0, 1, ir.True),
	"IsFalse":          states(ir.TestCondition, 0, 1, ir.False),
	"IsUnknown":        states(ir.TestCondition, 0, 1, ir.Unknown|ir.Absent),
	"HasAnyReason":     with(ir.PeekCondition, 0, 1),
	"Get*":             with(ir.PeekCondition, 0, 1),
	"TrueCondition":    states(ir.NewCondition, 0, 0, ir.True),
	"FalseCondition":   states(ir.NewCondition, 0, 0, ir.False),
	"UnknownCondition": states(ir.NewCondition, 0, 0, ir.Unknown),
	"WithConditions":   states(ir.SummaryOption, 0, 0, ir.True),
}

// IsGenerationOption reports whether the type is the patch option by which Flux and Cluster API record
// the generation.
func IsGenerationOption(name ir.TypeName) bool {
	switch name {
	case fluxRuntime + "/patch.WithStatusObservedGeneration", capiUtil + "/patch.WithStatusObservedGeneration",
		capiUtil + "/deprecated/v1beta1/patch.WithStatusObservedGeneration":
		return true
	}
	return false
}
