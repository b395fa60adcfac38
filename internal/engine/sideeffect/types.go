package sideeffect

import (
	"go/types"
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/model"
)

// isStatus reports whether a type is, or points to, a status, a condition, a list of conditions, or a
// library's handle on one. The name only lets a helper's parameter be edited: each call must still pass
// it a part of an object's status.
func isStatus(t types.Type) bool {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		t = pointer.Elem()
	}
	if list, ok := t.Underlying().(*types.Slice); ok {
		return model.IsCondition(list.Elem())
	}
	if named := model.Named(t); named != nil && model.Struct(t) != nil && strings.HasSuffix(named.Obj().Name(), "Status") {
		return !model.IsObject(t)
	}
	return model.IsCondition(t) || model.Is(t, "knative.dev/pkg/apis", "ConditionManager") ||
		model.Is(t, "github.com/awslabs/operatorpkg/status", "ConditionSet")
}

// IsStatusOfScope reports whether a field points to the status of an object in the same struct:
//
//	s := &scope{widget: w, status: &w.Status}
func IsStatusOfScope(owner, field types.Type) bool {
	pointer, ok := field.(*types.Pointer)
	return ok && slices.ContainsFunc(objectsIn(owner), func(object types.Type) bool {
		status, _, _ := types.LookupFieldOrMethod(object, true, nil, "Status")
		return status != nil && types.Identical(status.Type(), pointer.Elem())
	})
}

// objectsIn returns the types of the objects that a struct has as fields.
func objectsIn(t types.Type) []types.Type {
	var objects []types.Type
	if s := model.Struct(t); s != nil {
		for field := range s.Fields() {
			if model.IsObjectLike(field.Type()) {
				objects = append(objects, field.Type())
			}
		}
	}
	return objects
}

// hasReferences reports whether memory can be edited through a copy of a value. Most interfaces do not
// count, since what a type assertion takes out of them is shared.
func hasReferences(t types.Type) bool {
	switch u := t.Underlying().(type) {
	case *types.Basic:
		return u.Kind() == types.UnsafePointer
	case *types.Interface:
		_, generic := types.Unalias(t).(*types.TypeParam)
		return generic || model.IsObjectLike(t) || isStatus(t) || model.HasMethod(t, "SetConditions")
	case *types.Array:
		return hasReferences(u.Elem())
	case *types.Struct:
		for field := range u.Fields() {
			if hasReferences(field.Type()) {
				return !model.Is(t, "time", "Time")
			}
		}
		return false
	}
	return true
}

func elementsHaveReferences(t types.Type) bool {
	list, ok := t.Underlying().(*types.Slice)
	return !ok || hasReferences(list.Elem())
}

// isCollection reports whether ranging over a type runs no code and waits for nothing.
func isCollection(t types.Type) bool {
	switch t.Underlying().(type) {
	case *types.Basic, *types.Slice, *types.Array, *types.Map:
		return true
	}
	return false
}

func isPointer(t types.Type) bool {
	_, ok := t.Underlying().(*types.Pointer)
	return ok
}

func isFunc(t types.Type) bool {
	_, ok := t.Underlying().(*types.Signature)
	return ok
}

func isGlobal(v *types.Var) bool { return v.Pkg() != nil && v.Parent() == v.Pkg().Scope() }
