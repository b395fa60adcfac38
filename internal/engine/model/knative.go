package model

import (
	"go/types"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
)

// KnativeReconciler is the package that Knative's generated wrappers import.
const KnativeReconciler = "knative.dev/pkg/reconciler"

// KnativeCompare is the package with which Knative compares values.
const KnativeCompare = "knative.dev/pkg/kmp"

// The duck types and the methods of apis.Condition are not modelled: their bodies are read.
var knative = library{
	modelled: []string{
		KnativeReconciler, "knative.dev/pkg/controller", "knative.dev/pkg/logging", "knative.dev/pkg/kmeta",
		KnativeCompare, "knative.dev/pkg/tracker", "knative.dev/pkg/metrics", "knative.dev/pkg/ptr",
		"knative.dev/pkg/client", "knative.dev/pkg/injection", "knative.dev/pkg/resolver", "knative.dev/pkg/webhook",
	},
	packages: map[string]table{
		"knative.dev/pkg/apis": {
			"NewLivingConditionSet":                 implying(with(ir.NewSet, 0, 0), "Ready"),
			"NewBatchConditionSet":                  implying(with(ir.NewSet, 0, 0), "Succeeded"),
			"ConditionSet.Manage":                   with(ir.Manage, ir.Receiver, 0),
			"ConditionManager.InitializeConditions": on(ir.InitializeSet, ir.Receiver),
			"ConditionManager.MarkTrue*":            states(ir.MarkCondition, ir.Receiver, 0, ir.True),
			"ConditionManager.MarkFalse":            states(ir.MarkCondition, ir.Receiver, 0, ir.False),
			"ConditionManager.MarkUnknown":          states(ir.MarkCondition, ir.Receiver, 0, ir.Unknown),
			"ConditionManager.SetCondition":         with(ir.SetCondition, ir.Receiver, 0),
			"ConditionManager.ClearCondition":       with(ir.RemoveCondition, ir.Receiver, 0),
			"ConditionManager.GetCondition":         with(ir.CopyCondition, ir.Receiver, 0),
			"ConditionAccessor.GetCondition":        with(ir.CopyCondition, ir.Receiver, 0),
			"ConditionManager.GetTopLevelCondition": with(ir.CopyCondition, ir.Receiver, ReadyOfSet),
			"ConditionManager.IsHappy":              states(ir.TestCondition, ir.Receiver, ReadyOfSet, ir.True),
		},
		KnativeReconciler: {
			"NewEvent":             with(ir.EventError, 0, 0),
			"EventAs":              on(ir.ErrorMatch, 0),
			"EventIs":              on(ir.ErrorMatch, 0),
			"RetryUpdateConflicts": with(ir.Run, 0, 0),
			"RetryErrors":          with(ir.Run, 0, 0),
			"PreProcessReconcile":  on(ir.PreProcess, 1),
			"PostProcessReconcile": on(ir.PostProcess, 1),
		},
		"knative.dev/pkg/controller": {
			"NewRequeue*":       implying(does(ir.Signal), "requeue"),
			"NewSkipKey":        does(ir.Signal),
			"NewPermanentError": on(ir.Terminal, 0),
			"Is*":               on(ir.ErrorMatch, 0),
			"Impl.Enqueue*":     on(ir.Enqueue, 0),
		},
		KnativeCompare: {"SafeEqual": with(ir.Equality, 0, 1)},
	},
}

// KnativeEventType is the dynamic type of what NewEvent returns.
const KnativeEventType ir.TypeName = KnativeReconciler + ".ReconcilerEvent"

// ReadyOfSet stands, in place of an argument, for the ready condition of the managed set that is
// the receiver.
const ReadyOfSet ir.Arg = -2

// IsKnativeEvent reports whether t is what ReconcileKind returns.
func IsKnativeEvent(t types.Type) bool { return Is(t, KnativeReconciler, "Event") }

// IsKnativeFieldError reports whether t is what a type's validation returns.
func IsKnativeFieldError(t types.Type) bool { return Is(t, "knative.dev/pkg/apis", "FieldError") }

// IsKnativeOptions reports whether t is the options of a generated controller.
func IsKnativeOptions(t types.Type) bool { return Is(t, "knative.dev/pkg/controller", "Options") }
