package model

import "github.com/reconcilelint/reconcilelint/internal/engine/ir"

const libCommonRoot = "github.com/openstack-k8s-operators/lib-common/modules"

// libCommon is OpenStack's lib-common. Its helpers for children keep the primary only to own them.
var libCommon = library{
	modelled: []string{libCommonRoot},
	// ReconcileRbac sets three conditions on the primary, through a method of the project's own.
	read: []string{libCommonRoot + "/common/rbac"},
	packages: map[string]table{
		libCommonRoot + "/common/condition": {
			"Conditions.Init":                  implying(with(ir.ResetConditions, ir.Receiver, 0), "Ready"),
			"Conditions.Set":                   with(ir.SetCondition, ir.Receiver, 0),
			"Conditions.Remove":                with(ir.RemoveCondition, ir.Receiver, 0),
			"Conditions.Get":                   with(ir.CopyCondition, ir.Receiver, 0),
			"Conditions.Has":                   states(ir.TestCondition, ir.Receiver, 0, ir.Present),
			"Conditions.IsTrue":                states(ir.TestCondition, ir.Receiver, 0, ir.True),
			"Conditions.IsFalse":               states(ir.TestCondition, ir.Receiver, 0, ir.False),
			"Conditions.IsUnknown":             states(ir.TestCondition, ir.Receiver, 0, ir.Unknown|ir.Absent),
			"Conditions.MarkTrue":              states(ir.MarkCondition, ir.Receiver, 0, ir.True),
			"Conditions.MarkFalse":             states(ir.MarkCondition, ir.Receiver, 0, ir.False),
			"Conditions.MarkUnknown":           states(ir.MarkCondition, ir.Receiver, 0, ir.Unknown),
			"Conditions.AllSubConditionIsTrue": implying(on(ir.AllPresentTrue, ir.Receiver), "Ready"),
			"Conditions.Mirror":                with(ir.MirrorWorst, ir.Receiver, 0),
			"TrueCondition":                    states(ir.NewCondition, 0, 0, ir.True),
			"FalseCondition":                   states(ir.NewCondition, 0, 0, ir.False),
			"UnknownCondition":                 states(ir.NewCondition, 0, 0, ir.Unknown),
			"CreateList":                       on(ir.NewList, 0),
		},
		libCommonRoot + "/common/helper": {
			"NewHelper":            on(ir.NewPatcher, 0),
			"Helper.PatchInstance": with(ir.PatcherPatch, 1, NoOptions),
		},
		libCommonRoot + "/common/daemonset":   workload("DaemonSet"),
		libCommonRoot + "/common/deployment":  workload("Deployment"),
		libCommonRoot + "/common/statefulset": workload("StatefulSet"),
	},
}

// NoOptions stands, in place of an argument, for the options of a patch helper that takes none.
const NoOptions ir.Arg = -3

// workload is the table of a wrapper that holds one child. A pointer to a copy of the child stands for it.
func workload(kind string) table {
	return table{
		"New" + kind:              on(ir.DeepCopy, 0),
		kind + ".CreateOrPatch":   implying(on(ir.WriteWrapped, ir.Receiver), "k8s.io/api/apps/v1."+kind),
		kind + ".Get" + kind:      on(ir.Deref, ir.Receiver),
		"Get" + kind + "WithName": with(ir.Fetch, 0, 2),
	}
}
