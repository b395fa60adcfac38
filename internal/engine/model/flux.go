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
		"Get":                   with(ir.CopyCondition, 0, 1),
		"GetObservedGeneration": with(ir.PeekCondition, 0, 1),
		"IsReady":               exclusive(ir.TestCondition, "Ready", "Stalled", "Reconciling"),
		"IsStalled":             exclusive(ir.TestCondition, "Stalled", "Reconciling"),
		"IsReconciling":         exclusive(ir.TestCondition, "Reconciling", "Stalled"),
		"MarkReconciling":       exclusive(ir.MarkCondition, "Reconciling", "Stalled"),
		"MarkStalled":           exclusive(ir.MarkCondition, "Stalled", "Reconciling"),
		"SetSummary":            with(ir.Summarize, 0, 1),
		"WithLatestGeneration":  implying(does(ir.Constant), LatestGenerationOnly),
	}
	maps.Copy(t, objectConditions)
	for name, m := range t {
		t[name] = stamping(m)
	}
	return t
}

// exclusive is the model of a function that marks a condition True, or tests that it is, to the exclusion of others.
func exclusive(e ir.Effect, name string, rivals ...string) ir.Model {
	m := implying(states(e, 0, 1, ir.True), name)
	copy(m.Rivals[:], rivals)
	return m
}

// LatestGenerationOnly stands for the option by which a summary leaves out the inputs of older generations.
const LatestGenerationOnly = "latest generation"

// objectConditions is the API that Flux took over from Cluster API.
var objectConditions = table{
	"Set":                            with(ir.SetCondition, 0, 1),
	"MarkTrue*":                      states(ir.MarkCondition, 0, 1, ir.True),
	"MarkFalse*":                     states(ir.MarkCondition, 0, 1, ir.False),
	"MarkUnknown":                    states(ir.MarkCondition, 0, 1, ir.Unknown),
	"SetMirror":                      states(ir.MirrorCondition, 0, 1, ir.Present),
	"SetAggregate":                   states(ir.MarkCondition, 0, 1, ir.Present),
	"Delete":                         with(ir.RemoveCondition, 0, 1),
	"Has":                            states(ir.TestCondition, 0, 1, ir.Present),
	"IsTrue":                         states(ir.TestCondition, 0, 1, ir.True),
	"IsFalse":                        states(ir.TestCondition, 0, 1, ir.False),
	"IsUnknown":                      states(ir.TestCondition, 0, 1, ir.Unknown|ir.Absent),
	"HasAnyReason":                   with(ir.PeekCondition, 0, 1),
	"GetReason":                      with(ir.PeekCondition, 0, 1),
	"GetMessage":                     with(ir.PeekCondition, 0, 1),
	"GetLastTransitionTime":          with(ir.PeekCondition, 0, 1),
	"TrueCondition*":                 states(ir.NewCondition, 0, 0, ir.True),
	"FalseCondition*":                states(ir.NewCondition, 0, 0, ir.False),
	"UnknownCondition":               states(ir.NewCondition, 0, 0, ir.Unknown),
	"WithConditions":                 states(ir.SummaryOption, 0, 0, ir.True),
	"WithNegativePolarityConditions": states(ir.SummaryOption, 0, 0, ir.False),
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
