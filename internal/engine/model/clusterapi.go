package model

import (
	"go/types"
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
)

// ClusterAPIPrefix begins the paths of Cluster API's packages.
const ClusterAPIPrefix = "sigs.k8s.io/cluster-api/"

const capiUtil = ClusterAPIPrefix + "util"

// ImportsClusterAPI reports whether a package imports one of those, vendored or not.
func ImportsClusterAPI(pkg *types.Package) bool {
	return slices.ContainsFunc(pkg.Imports(), func(p *types.Package) bool { return strings.Contains(p.Path(), ClusterAPIPrefix) })
}

var clusterAPI = library{
	modelled: []string{
		capiUtil + "/conditions", capiUtil + "/patch", capiUtil + "/deprecated", capiUtil + "/finalizers",
		capiUtil + "/paused", capiUtil + "/record", capiUtil + "/log",
	},
	packages: map[string]table{
		capiUtil + "/patch":                     capiPatch,
		capiUtil + "/deprecated/v1beta1/patch":  capiPatch,
		capiUtil + "/finalizers":                {"EnsureFinalizer": on(ir.Housekeeping, 2)},
		capiUtil + "/paused":                    {"EnsurePausedCondition": ensurePaused},
		capiUtil + "/deprecated/v1beta1/paused": {"EnsurePausedCondition": onList(ensurePaused, ir.StampedList)},
		capiUtil + "/record":                    {"Event*": does(ir.Log), "Warn*": does(ir.LogError)},
		capiUtil + "/annotations":               {"IsPaused": implying(does(ir.Paused), "owner"), "HasPaused": does(ir.Paused)},
	},
	match: matchCAPIConditions,
}

var ensurePaused = implying(on(ir.EnsurePaused, 3), "Paused")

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
	"Get":                             with(ir.CopyCondition, 0, 1),
	"SetSummary":                      implying(with(ir.Summarize, 0, 0), "Ready"),
	"GetSeverity":                     with(ir.PeekCondition, 0, 1),
	"SetWithCustomLastTransitionTime": with(ir.SetCondition, 0, 1),
}

// matchCAPIConditions tells the two APIs apart by signature, as one import path has held both.
//
//	GetConditions() []metav1.Condition          // the new API
//	GetConditions() clusterv1.Conditions        // the old one
//	GetV1Beta1Conditions() clusterv1.Conditions // the old one, on a type that may have both lists
func matchCAPIConditions(c Callee) (ir.Model, bool) {
	if !under(c.Package, capiUtil) || !strings.Contains(c.Package, "/conditions") || c.On != nil {
		return ir.Model{}, false
	}
	own, list := capiConditions, ir.AnyList
	for p := range c.Signature.Params().Variables() {
		named := Named(p.Type())
		if named == nil || named.Obj().Name() != "Getter" && named.Obj().Name() != "Setter" {
			continue
		}
		method, _, _ := types.LookupFieldOrMethod(named, true, nil, "GetConditions")
		switch fn, ok := method.(*types.Func); {
		case HasMethod(named, "GetV1Beta1Conditions"):
			own, list = capiOldConditions, ir.UnstampedList
		case HasMethod(named, "GetV1Beta2Conditions"):
			list = ir.StampedList
		case !ok || fn.Signature().Results().Len() != 1:
			return ir.Model{}, false
		case Named(fn.Signature().Results().At(0).Type()) != nil:
			own = capiOldConditions
		}
	}
	m, ok := own.find(c.Name)
	if !ok {
		m, ok = objectConditions.find(c.Name)
	}
	return onList(m, list), ok
}

func onList(m ir.Model, list ir.ListKind) ir.Model {
	m.List = list
	return m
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
