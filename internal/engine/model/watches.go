package model

import (
	"go/types"
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
)

// Names in controller-runtime that decide whom a watch wakes.
const (
	// MatchEveryOwner is the variable that makes Owns follow any owner reference.
	MatchEveryOwner = ctrlRoot + "/pkg/builder.MatchEveryOwner"
	// OwnerHandler is the handler that queues owners, which up to v0.14 is a struct with the field IsController.
	OwnerHandler ir.TypeName = ctrlRoot + "/pkg/handler.EnqueueRequestForOwner"
	// MapHandler stands for the handler that queues what a function returns.
	MapHandler ir.TypeName = ctrlRoot + "/pkg/handler.EnqueueRequestsFromMapFunc"
	// OnlyControllerOwner stands for the option of an [OwnerHandler].
	OnlyControllerOwner ir.TypeName = ctrlRoot + "/pkg/handler.OnlyControllerOwner"
	// Selector stands for a predicate that asks a function, the same for each event, whether it wants an object.
	Selector ir.TypeName = ctrlRoot + "/pkg/predicate.NewPredicateFuncs"
	// LabelSelector stands for one that goes by labels.
	LabelSelector ir.TypeName = ctrlRoot + "/pkg/predicate.LabelSelectorPredicate"
	// ObjectAdapter stands for what makes a reconciler of one that is given the object.
	ObjectAdapter ir.TypeName = ctrlReconcile + ".AsReconciler"
)

// ReconcileResult is the type that a reconciler returns.
const ReconcileResult ir.TypeName = ctrlReconcile + ".Result"

// untypedName returns a name in controller-runtime as it was before the library had type parameters.
func untypedName(name string) string {
	if name = Canonical(name); strings.HasPrefix(name, ctrlRoot+"/") {
		return strings.Replace(name, "Typed", "", 1)
	}
	return name
}

// WatchPart returns the type that stands for what a function of controller-runtime makes, or "" if that is no
// handler, predicate or adapter.
func WatchPart(function ir.FuncName) ir.TypeName {
	switch name := ir.TypeName(untypedName(string(function))); name {
	case OwnerHandler, MapHandler, OnlyControllerOwner, Selector, LabelSelector, ObjectAdapter:
		return name
	}
	return ""
}

// ComparedBy returns the field of the metadata whose change a library's predicate passes, or "" for another type.
func ComparedBy(predicate ir.TypeName) string {
	switch untypedName(string(predicate)) {
	case ctrlRoot + "/pkg/predicate.GenerationChangedPredicate":
		return "Generation"
	case ctrlRoot + "/pkg/predicate.ResourceVersionChangedPredicate":
		return "ResourceVersion"
	case ctrlRoot + "/pkg/predicate.LabelChangedPredicate":
		return "Labels"
	case ctrlRoot + "/pkg/predicate.AnnotationChangedPredicate":
		return "Annotations"
	}
	return ""
}

// ComparesOneAnnotation reports whether a library's predicate passes only the change of an annotation of its own.
func ComparesOneAnnotation(predicate ir.TypeName) bool {
	return predicate == fluxRuntime+"/predicates.ReconcileRequestedPredicate"
}

// IsUpdateEvent reports whether t is what a predicate is given for an update.
func IsUpdateEvent(t types.Type) bool {
	return Is(t, ctrlRoot+"/pkg/event", "TypedUpdateEvent") || Is(t, ctrlRoot+"/pkg/event", "UpdateEvent")
}

// IsWatchOption reports whether a type is an option of a watch that filters nothing, such as builder.OnlyMetadata.
func IsWatchOption(name ir.TypeName) bool {
	return ir.PackageOf(string(name)) == ctrlRoot+"/pkg/builder" && name.Short() != "Predicates"
}

// HoldsAnyKind reports whether the kind of an object is not told by its Go type.
func HoldsAnyKind(name ir.TypeName) bool {
	return IsUnstructured(name) || IsMetadataOnly(name) || name == UnknownType
}

// SameKind reports whether two types may be versions of one kind, whose watches see the same objects.
func SameKind(a, b ir.TypeName) bool { return a != "" && a.Short() == b.Short() }

// withoutGeneration lists, by API group, the kinds whose generation the API server never raises.
var withoutGeneration = map[string][]string{
	"core": {
		"ConfigMap", "Endpoints", "LimitRange", "Namespace", "Node", "PersistentVolume", "PersistentVolumeClaim",
		"ResourceQuota", "Secret", "Service", "ServiceAccount",
	},
	"coordination": {"Lease"},
	"rbac":         {"ClusterRole", "ClusterRoleBinding", "Role", "RoleBinding"},
	"storage":      {"StorageClass"},
}

// LacksGeneration reports whether a kind is known to have no generation.
func LacksGeneration(kind ir.TypeName) bool {
	path, builtIn := strings.CutPrefix(string(kind), "k8s.io/api/")
	group, _, _ := strings.Cut(path, "/")
	return builtIn && slices.Contains(withoutGeneration[group], kind.Short())
}

// AnnotationsRaiseGeneration reports whether a kind's generation counts edits of its annotations. A Deployment's
// does, because they are copied to its ReplicaSets.
func AnnotationsRaiseGeneration(kind ir.TypeName) bool {
	return IsWorkload(kind) && kind.Short() == "Deployment"
}

// ChangesWith reports whether the status of one built-in kind follows the objects of another, as a workload's does
// its pods and their claims, or comes ahead of them, as a pod's does of its workload and its endpoints.
func ChangesWith(watched, other ir.TypeName) bool {
	if !IsBuiltIn(watched) || !IsBuiltIn(other) || watched == other {
		return false
	}
	runsPods := func(kind ir.TypeName) bool { return IsWorkload(kind) || kind.Short() == "Job" }
	switch other.Short() {
	case "Pod", "ReplicaSet", "Endpoints", "EndpointSlice", "PersistentVolumeClaim":
		return runsPods(watched) || watched.Short() == "Pod"
	}
	return runsPods(other) && watched.Short() == "Pod"
}
