package model

import (
	"go/types"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
)

const capiUtil = "sigs.k8s.io/cluster-api/util"

var clusterAPI = library{
	modelled: []string{
		capiUtil + "/conditions", capiUtil + "/patch", capiUtil + "/deprecated", capiUtil + "/finalizers",
		capiUtil + "/paused", capiUtil + "/record", capiUtil + "/log", capiUtil + "/predicates",
	},
	packages: map[string]table{
		capiUtil + "/patch":                    capiPatch,
		capiUtil + "/deprecated/v1beta1/patch": capiPatch,
		capiUtil + "/finalizers":               {"EnsureFinalizer": on(ir.Housekeeping, 2)},
		capiUtil + "/paused":                   {"EnsurePausedCondition": implying(on(ir.Housekeeping, 3), "owner")},
		capiUtil + "/annotations":              {"IsPaused": implying(does(ir.Paused), "owner"), "HasPaused": does(ir.Paused)},
	},
	match: matchCAPIConditions,
}

var capiPatch = table{"NewHelper": on(ir.NewPatcher, 0), "Helper.Patch": with(ir.PatcherPatch, 1, 2)}

// capiConditions is what the API over metav1.Condition adds or changes.
var capiConditions = table{
	"Set":                   stamping(with(ir.SetCondition, 0, 1)),
	"Get":                   with(ir.FindCondition, 0, 1),
	"SetSummaryCondition":   stamping(with(ir.Summarize, 1, 2)),
	"NewSummaryCondition":   with(ir.NewSummary, 0, 1),
	"SetMirrorCondition*":   stamping(states(ir.MarkCondition, 1, 2, ir.Present)),
	"SetAggregateCondition": stamping(states(ir.MarkCondition, 1, 2, ir.Present)),
	"NewMirrorCondition*":   states(ir.NewCondition, 0, 1, ir.Present),
	"NewAggregateCondition": states(ir.NewCondition, 0, 1, ir.Present),
}

// capiOldConditions is what the API over Cluster API's own condition type adds or changes.
var capiOldConditions = table{
	"Get":        with(ir.CopyCondition, 0, 1),
	"SetSummary": implying(with(ir.Summarize, 0, 0), "Ready"),
}

// matchCAPIConditions tells the two APIs apart by signature, as one import path has held both.
// A type has one list behind GetConditions; calls that go to its other list are left out.
//
//	GetConditions() []metav1.Condition          // the new API
//	GetConditions() clusterv1.Conditions        // the old one
//	GetV1Beta1Conditions() clusterv1.Conditions // left out
func matchCAPIConditions(c Callee) (ir.Model, bool) {
	if !under(c.Package, capiUtil) || !strings.Contains(c.Package, "/conditions") || c.On != nil {
		return ir.Model{}, false
	}
	var getter types.Type
	for p := range c.Signature.Params().Variables() {
		if named := Named(p.Type()); named != nil && (named.Obj().Name() == "Getter" || named.Obj().Name() == "Setter") {
			getter = named
		}
	}
	own := capiConditions
	if getter != nil {
		method, _, _ := types.LookupFieldOrMethod(getter, true, nil, "GetConditions")
		fn, ok := method.(*types.Func)
		if !ok || fn.Signature().Results().Len() != 1 {
			return ir.Model{}, false
		}
		if Named(fn.Signature().Results().At(0).Type()) != nil {
			own = capiOldConditions
		}
	}
	if m, ok := own.find(c.Name); ok {
		return m, true
	}
	return objectConditions.find(c.Name)
}

// SummaryOption says what a value of the named type means as an option of a summary or mirror:
// [ir.True] lists inputs, [ir.False] inputs of negative polarity, [ir.Unknown] names the target.
func SummaryOption(name ir.TypeName) ir.States {
	if !strings.HasPrefix(string(name), capiUtil) {
		return 0
	}
	switch name.Short() {
	case "ForConditionTypes":
		return ir.True
	case "NegativePolarityConditionTypes":
		return ir.False
	case "TargetConditionType":
		return ir.Unknown
	}
	return 0
}
