package model

import (
	"go/types"
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
)

const crossplaneRuntime = "github.com/crossplane/crossplane-runtime"

const managedReconciler = crossplaneRuntime + "/pkg/reconciler/managed"

// The condition types, their constructors, ConditionedStatus and the conditions manager are not
// modelled: their bodies are read.
var crossplane = library{
	modelled: []string{
		crossplaneRuntime + "/pkg/errors", crossplaneRuntime + "/pkg/event", crossplaneRuntime + "/pkg/logging",
		crossplaneRuntime + "/pkg/meta", crossplaneRuntime + "/pkg/fieldpath",
	},
	packages: map[string]table{
		crossplaneRuntime + "/pkg/errors": pkgErrors,
		crossplaneRuntime + "/pkg/event": {
			"Recorder.Event": with(ir.Event, 0, 1),
			"Warning":        implying(does(ir.Constant), "Warning"),
		},
		crossplaneRuntime + "/pkg/meta": {
			"WasDeleted":      on(ir.Deleted, 0),
			"IsPaused":        does(ir.Paused),
			"AddFinalizer":    on(ir.Finalizer, 0),
			"RemoveFinalizer": on(ir.Finalizer, 0),
			"FinalizerExists": on(ir.Finalizer, 0),
		},
		crossplaneRuntime + "/pkg/resource": {
			"Finalizer.AddFinalizer":    on(ir.Housekeeping, 1),
			"Finalizer.RemoveFinalizer": on(ir.Housekeeping, 1),
			"Applicator.Apply":          on(ir.Update, 1),
			"IgnoreNotFound":            {Effect: ir.IgnoreError, Reasons: ir.NotFound},
		},
	},
}

// The conditions that the managed reconciler sets.
const (
	ManagedReady  = "Ready"
	ManagedSynced = "Synced"
)

// AnnotationUpdaterOption is the option that replaces the managed reconciler's write after Create.
const AnnotationUpdaterOption = "WithCriticalAnnotationUpdater"

// ExternalMethods are those of a provider's client that the managed reconciler gives the resource.
var ExternalMethods = []string{"Observe", "Create", "Update", "Delete"}

// IsManagedReconciler reports whether a path is that of the managed reconciler's package.
func IsManagedReconciler(path string) bool { return Unversioned(path) == managedReconciler }

// IsExternalClient reports whether t is what a provider's Connect returns.
func IsExternalClient(t types.Type) bool {
	return (Is(t, managedReconciler, "TypedExternalClient") || Is(t, managedReconciler, "ExternalClient")) && HasExternalMethods(t)
}

// IsConnectorFns reports whether t only adapts a provider's functions, as ExternalConnectorFn does.
func IsConnectorFns(t types.Type) bool {
	named := Named(t)
	return named != nil && Is(named, managedReconciler, named.Obj().Name()) && strings.Contains(named.Obj().Name(), "Fn")
}

// IsExternalObservation reports whether t is what a provider's Observe returns.
func IsExternalObservation(t types.Type) bool { return Is(t, managedReconciler, "ExternalObservation") }

// HasExternalMethods reports whether t has each of [ExternalMethods], taking a context and a resource, and able to fail.
func HasExternalMethods(t types.Type) bool {
	return !slices.ContainsFunc(ExternalMethods, func(name string) bool {
		obj, _, _ := types.LookupFieldOrMethod(t, true, nil, name)
		method, ok := obj.(*types.Func)
		if !ok {
			return true
		}
		results := method.Signature().Results()
		return method.Signature().Params().Len() != 2 || results.Len() == 0 || !IsError(results.At(results.Len()-1).Type())
	})
}

// SetsConnector reports whether a function is an option that gives the managed reconciler its connector.
// Versions differ in how they spell it: WithExternalConnecter, WithTypedExternalConnector.
func SetsConnector(fn *types.Func) bool {
	return fn.Pkg() != nil && IsManagedReconciler(fn.Pkg().Path()) && strings.HasPrefix(fn.Name(), "With") && strings.Contains(fn.Name(), "ExternalConnect")
}

// StampsConditions reports whether a version of the managed reconciler gives the conditions that it sets the
// generation. Those do that have a conditions manager. None sets status.observedGeneration.
func StampsConditions(managed *types.Package) bool {
	reconciler := managed.Scope().Lookup("Reconciler")
	if reconciler == nil || Struct(reconciler.Type()) == nil {
		return false
	}
	return slices.ContainsFunc(slices.Collect(Struct(reconciler.Type()).Fields()), func(f *types.Var) bool {
		return Is(f.Type(), crossplaneRuntime+"/pkg/conditions", "Manager")
	})
}
