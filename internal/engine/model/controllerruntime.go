package model

import (
	"go/types"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
)

const (
	ctrlRoot      = "sigs.k8s.io/controller-runtime"
	ctrlClient    = ctrlRoot + "/pkg/client"
	ctrlReconcile = ctrlRoot + "/pkg/reconcile"
)

var controllerRuntime = library{
	modelled: []string{ctrlRoot},
	packages: map[string]table{
		// These are variables, which hold the functions of the packages below.
		ctrlRoot: {
			"CreateOrUpdate": with(ir.CreateOrUpdate, 2, 3), "CreateOrPatch": with(ir.CreateOrPatch, 2, 3),
			"NewControllerManagedBy": does(ir.NewBuilder),
		},
		ctrlRoot + "/pkg/cache":          {"Informer.AddEventHandler*": on(ir.AddHandler, 0)},
		ctrlRoot + "/pkg/cache/cacheapi": {"Informer.AddEventHandler*": on(ir.AddHandler, 0)},
		ctrlClient: {
			"StatusClient.Status":                      implying(does(ir.SubResource), "status"),
			"SubResourceClientConstructor.SubResource": with(ir.SubResource, 0, 0),
			"SubResourceWriter.Update":                 on(ir.SubUpdate, 1),
			"SubResourceWriter.Apply":                  on(ir.SubUpdate, 1),
			"SubResourceWriter.Patch":                  with(ir.SubPatch, 1, 2),
			"SubResourceWriter.Create":                 does(ir.Write),
			"SubResourceReader.Get":                    does(ir.List),
			"StatusWriter.Update":                      on(ir.SubUpdate, 1),
			"StatusWriter.Patch":                       with(ir.SubPatch, 1, 2),
			"Writer.Apply":                             on(ir.Apply, 1),
			"MergeFrom":                                on(ir.MergeFrom, 0),
			"MergeFromWithOptions":                     on(ir.MergeFrom, 0),
			"StrategicMergeFrom":                       on(ir.MergeFrom, 0),
			"Patch.Data":                               with(ir.Diff, ir.Receiver, 0),
			"RawPatch":                                 with(ir.RawPatch, 1, 0),
			"ApplyConfigurationFromUnstructured":       on(ir.Identity, 0),
			"ObjectKeyFromObject":                      on(ir.ObjectKey, 0),
			"IgnoreNotFound":                           {Effect: ir.IgnoreError, Reasons: ir.NotFound},
			"IgnoreAlreadyExists":                      {Effect: ir.IgnoreError, Reasons: ir.AlreadyExists},
		},
		ctrlRoot + "/pkg/controller/controllerutil": {
			"CreateOrUpdate":    with(ir.CreateOrUpdate, 2, 3),
			"CreateOrPatch":     with(ir.CreateOrPatch, 2, 3),
			"AddFinalizer":      on(ir.Finalizer, 0),
			"RemoveFinalizer":   on(ir.Finalizer, 0),
			"ContainsFinalizer": on(ir.Finalizer, 0),
		},
		ctrlRoot + "/pkg/predicate": {"And": on(ir.Predicates, 0), "Or": on(ir.AnyPredicate, 0), "Not": on(ir.NotPredicate, 0)},
		ctrlRoot + "/pkg/source":    {"Kind": with(ir.NewSource, 1, 2), "TypedKind": with(ir.NewSource, 1, 2)},
		ctrlRoot + "/pkg/controller": {
			"New": does(ir.NewBuilder), "NewTyped": does(ir.NewBuilder),
			"Controller.Watch": on(ir.WatchKind, 0), "TypedController.Watch": on(ir.WatchKind, 0),
		},
		ctrlReconcile: {"TerminalError": on(ir.Terminal, 0), "Result.IsZero": on(ir.IsZero, ir.Receiver)},
		ctrlRoot + "/pkg/builder": {
			"ControllerManagedBy":           does(ir.NewBuilder),
			"TypedControllerManagedBy":      does(ir.NewBuilder),
			"WithPredicates":                on(ir.Predicates, 0),
			"Builder.*":                     on(ir.Identity, ir.Receiver),
			"Builder.For":                   with(ir.WatchPrimary, 0, 1),
			"Builder.Owns":                  with(ir.WatchOther, 0, 1),
			"Builder.Watches*":              with(ir.WatchOther, 0, 2),
			"Builder.WatchesRawSource":      on(ir.WatchSource, 0),
			"Builder.WithEventFilter":       on(ir.EventFilter, 0),
			"Builder.Complete":              on(ir.Complete, 0),
			"Builder.Build":                 on(ir.Complete, 0),
			"TypedBuilder.*":                on(ir.Identity, ir.Receiver),
			"TypedBuilder.For":              with(ir.WatchPrimary, 0, 1),
			"TypedBuilder.Owns":             with(ir.WatchOther, 0, 1),
			"TypedBuilder.Watches*":         with(ir.WatchOther, 0, 2),
			"TypedBuilder.WatchesRawSource": on(ir.WatchSource, 0),
			"TypedBuilder.WithEventFilter":  on(ir.EventFilter, 0),
			"TypedBuilder.Complete":         on(ir.Complete, 0),
			"TypedBuilder.Build":            on(ir.Complete, 0),
		},
	},
	match: matchClient,
}

// matchClient finds the methods of client.Client, also on a narrower interface of a project's own.
//
//	type getter interface {
//		Get(context.Context, client.ObjectKey, client.Object, ...client.GetOption) error
//	}
func matchClient(c Callee) (ir.Model, bool) {
	if c.On == nil || !types.IsInterface(c.On) || !c.Signature.Variadic() && c.Package != ctrlClient {
		return ir.Model{}, false
	}
	if c.Package != ctrlClient {
		options, _ := c.param(c.Signature.Params().Len() - 1).(*types.Slice)
		if options == nil || !Is(options.Elem(), ctrlClient, c.Name+"Option") {
			return ir.Model{}, false
		}
	}
	if c.first() != 1 {
		return ir.Model{}, false
	}
	switch c.Name {
	case "Get":
		return with(ir.Get, 2, 1), true
	case "List":
		return on(ir.List, 1), true
	case "Create":
		return on(ir.Create, 1), true
	case "Update", "Patch":
		return on(ir.Update, 1), true
	case "Delete":
		return on(ir.Delete, 1), true
	case "Apply":
		return on(ir.Apply, 1), true
	case "DeleteAllOf":
		return does(ir.Write), true
	}
	return ir.Model{}, false
}

// IsReconcileResult reports whether t is controller-runtime's reconcile.Result.
func IsReconcileResult(t types.Type) bool { return Is(t, ctrlReconcile, "Result") }

// IsReconcileFunc reports whether t is one of controller-runtime's adapters from a function.
func IsReconcileFunc(t types.Type) bool {
	return Is(t, ctrlReconcile, "Func") || Is(t, ctrlReconcile, "TypedFunc")
}

// A HandlerKind is a struct of functions that see events.
type HandlerKind uint8

// The kinds of handler.
const (
	NoHandler       HandlerKind = iota
	PredicateFuncs              // a nil CreateFunc admits the event
	HandlerFuncs                // a nil CreateFunc does nothing
	InformerHandler             // a nil AddFunc does nothing
	FilteringHandler
)

// Handler returns the kind of handler that a type is.
func Handler(name ir.TypeName) HandlerKind {
	switch name {
	case ctrlRoot + "/pkg/predicate.Funcs", ctrlRoot + "/pkg/predicate.TypedFuncs":
		return PredicateFuncs
	case ctrlRoot + "/pkg/handler.Funcs", ctrlRoot + "/pkg/handler.TypedFuncs":
		return HandlerFuncs
	case informerCache + ".ResourceEventHandlerFuncs", informerCache + ".ResourceEventHandlerDetailedFuncs",
		informerCache + ".TypedResourceEventHandlerFuncs", informerCache + ".TypedResourceEventHandlerDetailedFuncs":
		return InformerHandler
	case informerCache + ".FilteringResourceEventHandler":
		return FilteringHandler
	}
	return NoHandler
}

// FiltersOnlyUpdates reports whether the type is one of the library's predicates that admit every other event.
func FiltersOnlyUpdates(name ir.TypeName) bool {
	return ir.PackageOf(string(name)) == ctrlRoot+"/pkg/predicate" && strings.HasSuffix(string(name), "ChangedPredicate")
}

// Names in controller-runtime that the engine looks for among arguments.
const (
	// MergePatch is the variable that sends a whole object as a JSON merge patch.
	MergePatch = ctrlClient + ".Merge"
	// DryRunOption is the type of client.DryRunAll, and FieldOwnerOption that of a field manager's name.
	DryRunOption     ir.TypeName = ctrlClient + ".dryRunAll"
	FieldOwnerOption ir.TypeName = ctrlClient + ".FieldOwner"
)

// IsSource reports whether the type is a source of events, which up to v0.14 a builder takes in place of an object.
func IsSource(name ir.TypeName) bool { return ir.PackageOf(string(name)) == ctrlRoot+"/pkg/source" }

// EnqueuesObject reports whether the type is the handler that queues the watched object itself.
func EnqueuesObject(name ir.TypeName) bool {
	return name == ctrlRoot+"/pkg/handler.EnqueueRequestForObject" || name == ctrlRoot+"/pkg/handler.TypedEnqueueRequestForObject"
}

// IsReview reports whether creating an object of the type only asks the API server a question.
func IsReview(name ir.TypeName) bool {
	return strings.HasPrefix(string(name), "k8s.io/api/auth")
}

// IsUnstructured reports whether the type is an object without Go fields.
func IsUnstructured(name ir.TypeName) bool {
	return name == "k8s.io/apimachinery/pkg/apis/meta/v1/unstructured.Unstructured"
}
