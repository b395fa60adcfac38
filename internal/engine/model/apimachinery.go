package model

import (
	"go/types"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
)

const (
	apiErrors    = "k8s.io/apimachinery/pkg/api/errors"
	unstructured = metaV1 + "/unstructured"
)

// NoValue stands, in place of an argument, for the value of a field that is removed.
const NoValue ir.Arg = -4

var apimachinery = library{
	modelled: []string{"k8s.io/apimachinery", "k8s.io/api", "k8s.io/apiserver", "k8s.io/component-base"},
	packages: map[string]table{
		"k8s.io/apimachinery/pkg/api/meta": {
			"SetStatusCondition":               {Effect: ir.SetCondition, Operand: 1, InPlace: true},
			"RemoveStatusCondition":            with(ir.RemoveCondition, 0, 1),
			"FindStatusCondition":              with(ir.FindCondition, 0, 1),
			"IsStatusConditionTrue":            states(ir.TestCondition, 0, 1, ir.True),
			"IsStatusConditionFalse":           states(ir.TestCondition, 0, 1, ir.False),
			"IsStatusConditionPresentAndEqual": with(ir.TestConditionIs, 0, 1),
			"Accessor":                         on(ir.Identity, 0),
		},
		apiErrors: {
			"IsNotFound":      {Effect: ir.ErrorIs, Reasons: ir.NotFound},
			"IsConflict":      {Effect: ir.ErrorIs, Reasons: ir.Conflict},
			"IsAlreadyExists": {Effect: ir.ErrorIs, Reasons: ir.AlreadyExists},
			"Is*":             {Effect: ir.ErrorIs, Reasons: ir.OtherReason},
			"ReasonForError":  on(ir.ErrorReason, 0),
			"NewNotFound":     {Effect: ir.NewError, Reasons: ir.NotFound},
			"NewConflict":     {Effect: ir.NewError, Reasons: ir.Conflict},
			"New*":            does(ir.NewError),

			"NewClientErrorReporter": does(ir.NoEffect),
		},
		metaV1: {
			"Time.IsZero":           on(ir.IsZero, ir.Receiver),
			"SetMetaDataLabel":      implying(with(ir.SetMetaField, 0, NoValue), "Labels"),
			"SetMetaDataAnnotation": implying(with(ir.SetMetaField, 0, NoValue), "Annotations"),
		},
		"k8s.io/apimachinery/pkg/conversion":                    {"Equalities.DeepEqual": with(ir.Equality, 0, 1)},
		"k8s.io/apimachinery/third_party/forked/golang/reflect": {"Equalities.DeepEqual": with(ir.Equality, 0, 1)},
		"k8s.io/apimachinery/pkg/util/errors": {
			"NewAggregate": does(ir.JoinErrors), "FilterOut": with(ir.FilterError, 0, 1),
			"Reduce": on(ir.Identity, 0), "Flatten": on(ir.Identity, 0),
		},
		"k8s.io/apimachinery/pkg/util/strategicpatch": {"CreateTwoWayMergePatch": with(ir.Diff, 0, 1)},
		"k8s.io/apimachinery/pkg/util/json":           {"Unmarshal": on(ir.Overwrite, 1), "Marshal": on(ir.Encode, 0)},
		unstructured: {
			"Nested*": with(ir.GetNested, 0, 1), "SetNested*": with(ir.SetNested, 0, 1), "RemoveNestedField": with(ir.SetNested, 0, NoValue),
			"Unstructured.UnstructuredContent": on(ir.Content, ir.Receiver), "Unstructured.MarshalJSON": on(ir.Encode, ir.Receiver),
			"Unstructured.SetGroupVersionKind": on(ir.Identity, ir.Receiver), "Unstructured.SetKind": on(ir.Identity, ir.Receiver),
			"Unstructured.SetAPIVersion": on(ir.Identity, ir.Receiver), "Unstructured.SetNamespace": on(ir.Identity, ir.Receiver),
			"Unstructured.SetUnstructuredContent": with(ir.SetContent, ir.Receiver, 0), "Unstructured.UnmarshalJSON": on(ir.Overwrite, ir.Receiver),
		},
		"k8s.io/apimachinery/pkg/util/runtime": {"HandleError*": does(ir.LogError)},
		"k8s.io/apimachinery/pkg/util/sets":    {"Set.Has": with(ir.Seen, ir.Receiver, 0), "String.Has": with(ir.Seen, ir.Receiver, 0)},
		"k8s.io/apimachinery/pkg/util/wait": {
			"Poll*": does(ir.Poll), "ExponentialBackoff*": does(ir.Poll),
			"PollUntil": with(ir.Poll, 0, 1), "PollImmediateUntil": with(ir.Poll, 0, 1),
		},
		"k8s.io/apimachinery/pkg/runtime": {
			"UnstructuredConverter.FromUnstructured": with(ir.FromContent, 1, 0),
			"unstructuredConverter.FromUnstructured": with(ir.FromContent, 1, 0),
			"UnstructuredConverter.ToUnstructured":   on(ir.Encode, 0),
			"unstructuredConverter.ToUnstructured":   on(ir.Encode, 0),
			"Decoder.Decode":                         with(ir.FromContent, 2, 0),
			"Scheme.Convert":                         on(ir.Overwrite, 1),
		},
	},
	match: matchObjectMethod,
}

// matchObjectMethod finds the methods that every object has, generated or promoted.
func matchObjectMethod(c Callee) (ir.Model, bool) {
	if c.On == nil {
		return ir.Model{}, false
	}
	params, results := c.Signature.Params().Len(), c.Signature.Results().Len()
	switch c.Name {
	case "DeepCopy", "DeepCopyObject":
		return on(ir.DeepCopy, ir.Receiver), params == 0 && results == 1
	case "DeepCopyInto":
		return with(ir.CopyInto, ir.Receiver, 0), params == 1 && results == 0
	}
	if c.Package != metaV1 && c.Package != unstructured && (!types.IsInterface(c.On) || !IsObjectLike(c.On) && c.Name != "GetName" && c.Name != "GetNamespace") {
		return ir.Model{}, false
	}
	if strings.HasSuffix(c.Name, "ResourceVersion") && !HasMethod(c.On, "GetGeneration") {
		return ir.Model{}, false // a list has one too
	}
	switch c.Name {
	case "GetGeneration", "GetName", "GetUID", "GetNamespace", "GetDeletionTimestamp", "GetFinalizers", "GetResourceVersion":
		return implying(on(ir.MetaField, ir.Receiver), strings.TrimPrefix(c.Name, "Get")), params == 0
	case "SetAnnotations", "SetLabels", "SetName", "SetResourceVersion":
		return implying(with(ir.SetMetaField, ir.Receiver, 0), strings.TrimPrefix(c.Name, "Set")), params == 1
	case "SetFinalizers":
		return on(ir.Finalizer, ir.Receiver), params == 1
	case "GetObjectMeta":
		return on(ir.Identity, ir.Receiver), params == 0
	}
	return ir.Model{}, false
}

// Sealed reports whether a parameter of type t gives the callee no way to an object's status.
func Sealed(t types.Type) bool { return Is(t, metaV1, "Object") || IsObjectMeta(t) || isView(t) }

// isView reports whether t is an interface for objects to which a project has added only getters, and
// none for status. A callee that asks for that could still assert its way to more, which is not seen.
//
//	type Sized interface {
//		metav1.Object
//		GetSize() int32
//	}
func isView(t types.Type) bool {
	iface, ok := types.Unalias(t).Underlying().(*types.Interface)
	if !ok || !HasMethod(t, "GetGeneration") {
		return false
	}
	added := false
	for m := range iface.Methods() {
		if m.Pkg() == nil || Modelled(m.Pkg().Path()) && strings.HasPrefix(Canonical(m.Pkg().Path()), "k8s.io/") {
			continue
		}
		sig := m.Signature()
		text := strings.ToLower(m.Name() + types.TypeString(sig, (*types.Package).Name))
		if sig.Params().Len() > 0 || sig.Results().Len() == 0 || strings.Contains(text, "status") || strings.Contains(text, "condition") {
			return false
		}
		added = true
	}
	return added
}

// IsMetadataOnly reports whether a type holds an object's metadata, and nothing of its status.
func IsMetadataOnly(name ir.TypeName) bool { return name == metaV1+".PartialObjectMetadata" }

// ReasonsTestedBy returns the reasons for which a function, such as IsNotFound, holds of an error. They are
// none for a function that is no such test.
func ReasonsTestedBy(function string) ir.Reasons {
	name, ok := strings.CutPrefix(Canonical(function), apiErrors+".")
	if m, _ := apimachinery.packages[apiErrors].find(name); ok && m.Effect == ir.ErrorIs {
		return m.Reasons
	}
	return 0
}

// The values of types.MergePatchType and its like.
const (
	MergePatchType          = "application/merge-patch+json"
	StrategicMergePatchType = "application/strategic-merge-patch+json"
	ApplyPatchType          = "application/apply-patch+yaml"
)

// IsAnyObject reports whether t is the interface that every object has, and that gives no way to its status.
func IsAnyObject(t types.Type) bool { return Is(t, "k8s.io/apimachinery/pkg/runtime", "Object") }

// IsJSON reports whether a text begins as a JSON object does, or a list of them.
func IsJSON(text string) bool {
	return strings.HasPrefix(strings.TrimLeft(text, "[ \t\n"), "{") && strings.Contains(text, `":`)
}

// UnknownType stands for the type of an object that is only known by an interface.
const UnknownType ir.TypeName = "object"

// FieldName returns the name that a key on the wire has in Go, by convention.
func FieldName(key string) string {
	if key == "metadata" {
		return "ObjectMeta"
	}
	return strings.ToUpper(key[:min(1, len(key))]) + key[min(1, len(key)):]
}

// IsWriteOptions reports whether a type is a struct of options for a write, such as metav1.PatchOptions.
func IsWriteOptions(name ir.TypeName) bool {
	pkg := ir.PackageOf(string(name))
	return (pkg == metaV1 || pkg == ctrlClient) && strings.HasSuffix(string(name), "Options")
}
