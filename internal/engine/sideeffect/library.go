package sideeffect

import (
	"go/types"
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
)

// The modelled effects that are allowed. Status writes are in [proof.callLibrary]. The patch helpers of
// Flux and Cluster API are not among those, as they also send pending edits of the spec and metadata.
var (
	conditionEdits = []ir.Effect{ir.SetCondition, ir.MarkCondition, ir.RemoveCondition, ir.Summarize, ir.ResetConditions, ir.InitializeSet}
	conditionReads = []ir.Effect{
		ir.FindCondition, ir.CopyCondition, ir.TestCondition, ir.TestConditionIs, ir.PeekCondition, ir.StateIs, ir.AllPresentTrue,
		ir.NewCondition, ir.NewList, ir.NewSummary, ir.SummaryOption, ir.MirrorWorst, ir.NewSet,
	}
	computations = []ir.Effect{
		ir.SubResource, ir.MergeFrom, ir.MetaField, ir.ObjectKey, ir.SplitKey, ir.Paused, ir.Deleted, ir.Constant, ir.IsZero,
		ir.Equality, ir.IgnoreFields, ir.PointerTo, ir.Deref, ir.Ternary, ir.Encode, ir.Message, ir.Search,
		ir.NewError, ir.JoinErrors, ir.ErrorIs, ir.ErrorReason, ir.IgnoreError, ir.Terminal, ir.Signal, ir.EventError,
	}
)

// names lists functions as "Func" or "Type.Method". One that ends in "*" is a prefix.
type names []string

func (list names) has(name string) bool {
	return slices.ContainsFunc(list, func(entry string) bool {
		prefix, open := strings.CutSuffix(entry, "*")
		return name == entry || open && strings.HasPrefix(name, prefix)
	})
}

// A functionTable holds names by import path, without any major version.
type functionTable map[string]names

func (t functionTable) has(c model.Callee) bool {
	if c.Receiver != "" {
		return t[c.Package].has(c.Receiver + "." + c.Name)
	}
	return t[c.Package].has(c.Name)
}

const controllerRuntime = "sigs.k8s.io/controller-runtime"

// pure is the library functions that have no model, and change nothing that they are given.
var pure = functionTable{
	"cmp":       {"Compare", "Less", "Or"},
	"fmt":       {"Sprint*"},
	"math":      {"Abs", "Ceil", "Floor", "Max", "Min", "Pow", "Round"},
	"math/rand": {"Float*", "Int*", "N", "Uint*", "Rand.Float*", "Rand.Int*", "Rand.Uint*"}, // no caller counts on the next number
	"slices":    {"Contains", "Equal", "Index"},
	"strconv":   {"Atoi", "Format*", "Itoa", "Parse*", "Quote*"},
	"strings":   {"Contains*", "Count", "Cut*", "EqualFold", "Fields", "Has*", "Index*", "Join", "LastIndex*", "Replace", "ReplaceAll", "Split*", "To*", "Trim*"},
	"time": {
		"Now", "Since", "Until", "Duration.*", "Time.Add", "Time.After", "Time.Before", "Time.Equal", "Time.Format", "Time.IsZero",
		"Time.Round", "Time.String", "Time.Sub", "Time.Truncate", "Time.UTC", "Time.Unix*",
	},

	"k8s.io/apimachinery/pkg/apis/meta/v1": {
		"NewTime", "Now", "Object.Get*", "ObjectMeta.Get*", "Time.Before", "Time.Equal", "Time.Rfc3339Copy", "TypeMeta.GroupVersionKind",
	},
	"k8s.io/apimachinery/pkg/types":                      {"NamespacedName.String"},
	"k8s.io/apimachinery/pkg/util/wait":                  {"Jitter"},
	"k8s.io/utils/clock":                                 {"Clock.Now", "Clock.Since", "PassiveClock.*"},
	controllerRuntime:                                    {"LoggerFrom"},
	controllerRuntime + "/pkg/controller/controllerutil": {"ContainsFinalizer"},
	controllerRuntime + "/pkg/log":                       {"FromContext"},
	"knative.dev/pkg/controller":                         {"GetEventRecorder"},
	"knative.dev/pkg/logging":                            {"FromContext"},

	"github.com/crossplane/crossplane-runtime/pkg/event": {"Normal"},

	"github.com/go-logr/logr":    {"FromContext*", "Logger.Enabled", "Logger.V", "Logger.With*"},
	"github.com/sirupsen/logrus": {"With*", "Entry.With*", "FieldLogger.With*", "Logger.With*"},
	"go.uber.org/zap": {
		"Any", "Bool", "Duration", "Error", "Int*", "String*", "Logger.Named", "Logger.Sugar", "Logger.With", "SugaredLogger.Desugar",
		"SugaredLogger.Named", "SugaredLogger.With",
	},
	"k8s.io/klog": {"Background", "FromContext", "KObj", "KRef", "LoggerWith*", "V", "Verbose.Enabled"},
	"log/slog":    {"Any", "Bool", "Default", "Duration", "Int*", "String", "With", "Logger.With*"},
}

// keepContext is the functions that add a value to the context in their first argument.
var keepContext = functionTable{
	"context":                      {"WithValue"},
	"github.com/go-logr/logr":      {"NewContext"},
	"k8s.io/klog":                  {"NewContext"},
	"knative.dev/pkg/controller":   {"WithEventRecorder"},
	"knative.dev/pkg/logging":      {"WithLogger"},
	controllerRuntime:              {"LoggerInto"},
	controllerRuntime + "/pkg/log": {"IntoContext"},
}

// endlessContext is the functions whose context is never cancelled.
var endlessContext = functionTable{"context": {"Background", "TODO", "WithoutCancel"}}

// logVerbs tell a log line from the rest that the models of loggers cover: metrics, spans, SetOutput, Flush.
var logVerbs = names{"Debug*", "Error*", "Event*", "HandleError*", "Info*", "Log", "Logf", "Print*", "Trace", "Tracef", "Warn*"}

// formatters are the methods by which a value is printed.
var formatters = []string{"Error", "Format", "GoString", "LogValue", "MarshalJSON", "MarshalLog", "MarshalText", "String"}

// accessors are the methods by which generic helpers and condition libraries reach an object's status.
var accessors = names{"GetConditions", "SetConditions", "GetObservedGeneration", "SetObservedGeneration"}

// isAccessor matches a call whose body is not known until the object is. See [Checker.HasPlainAccessors].
//
//	func mark(obj Object, c metav1.Condition) {
//		obj.SetConditions(upsert(obj.GetConditions(), c))
//	}
func isAccessor(c model.Callee) bool {
	return c.On != nil && types.IsInterface(c.On) && model.IsObjectLike(c.On) && accessors.has(c.Name)
}

// isLibrary reports whether a callee's model can be trusted: it belongs to a known library, or is a
// method of an interface that copies one.
func isLibrary(c model.Callee) bool {
	return model.Standard(c.Package) || model.Modelled(c.Package) || c.On != nil && types.IsInterface(c.On)
}

func computes(c model.Callee, m ir.Model) bool {
	// With a receiver, Identity also stands for the methods of a controller's builder.
	wraps := m.Effect == ir.Identity && (c.On == nil || c.Signature.Params().Len() == 0)
	return wraps || slices.Contains(computations, m.Effect) || pure.has(c) || keepContext.has(c) || endlessContext.has(c)
}

func logs(c model.Callee, m ir.Model) bool {
	return m.Effect == ir.Event || (m.Effect == ir.Log || m.Effect == ir.LogError) && logVerbs.has(c.Name)
}
