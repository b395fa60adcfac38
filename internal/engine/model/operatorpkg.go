package model

import (
	"go/types"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
)

const operatorPkgRoot = "github.com/awslabs/operatorpkg"

var operatorPkg = library{
	modelled: []string{operatorPkgRoot},
	packages: map[string]table{
		operatorPkgRoot + "/status": {
			"NewReadyConditions":       stamping(implying(with(ir.NewSet, 0, 0), "Ready")),
			"NewSucceededConditions":   stamping(implying(with(ir.NewSet, 0, 0), "Succeeded")),
			"ConditionTypes.For":       states(ir.Manage, ir.Receiver, 0, ir.Unknown),
			"ConditionSet.Set":         with(ir.SetCondition, ir.Receiver, 0),
			"ConditionSet.SetTrue*":    states(ir.MarkCondition, ir.Receiver, 0, ir.True),
			"ConditionSet.SetFalse":    states(ir.MarkCondition, ir.Receiver, 0, ir.False),
			"ConditionSet.SetUnknown*": states(ir.MarkCondition, ir.Receiver, 0, ir.Unknown),
			"ConditionSet.Clear":       with(ir.RemoveCondition, ir.Receiver, 0),
			"ConditionSet.Get":         with(ir.CopyCondition, ir.Receiver, 0),
			"ConditionSet.Root":        with(ir.CopyCondition, ir.Receiver, ReadyOfSet),
			"ConditionSet.IsTrue":      states(ir.TestCondition, ir.Receiver, 0, ir.True),
			"Condition.IsTrue":         states(ir.StateIs, ir.Receiver, 0, ir.True),
			"Condition.IsFalse":        states(ir.StateIs, ir.Receiver, 0, ir.False),
			"Condition.IsUnknown":      states(ir.StateIs, ir.Receiver, 0, ir.Unknown|ir.Absent),
		},
		operatorPkgRoot + "/serrors": {"Wrap": on(ir.Identity, 0)},
	},
}

// IsOperatorPkgResult reports whether t is what an operatorpkg reconciler returns.
func IsOperatorPkgResult(t types.Type) bool { return Is(t, operatorPkgRoot+"/reconciler", "Result") }
