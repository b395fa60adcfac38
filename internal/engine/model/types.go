package model

import (
	"go/types"
	"strings"
)

const metaV1 = "k8s.io/apimachinery/pkg/apis/meta/v1"

// Named returns the named type that t is or points to, or nil.
func Named(t types.Type) *types.Named {
	t = types.Unalias(t)
	if p, ok := t.(*types.Pointer); ok {
		t = types.Unalias(p.Elem())
	}
	named, _ := t.(*types.Named)
	return named
}

// Is reports whether t is, or points to, the named type of a package.
func Is(t types.Type, path, name string) bool {
	named := Named(t)
	return named != nil && named.Obj().Name() == name && named.Obj().Pkg() != nil &&
		Unversioned(named.Obj().Pkg().Path()) == path
}

// Struct returns the struct that t is or points to, or nil.
func Struct(t types.Type) *types.Struct {
	if p, ok := t.Underlying().(*types.Pointer); ok {
		t = p.Elem()
	}
	s, _ := t.Underlying().(*types.Struct)
	return s
}

// IsObject reports whether t is, or points to, a struct with Kubernetes object metadata.
func IsObject(t types.Type) bool {
	s := Struct(t)
	if s == nil {
		return false
	}
	for f := range s.Fields() {
		if f.Name() == "ObjectMeta" && IsObjectMeta(f.Type()) {
			return true
		}
	}
	return false
}

// IsObjectMeta reports whether t is metav1.ObjectMeta.
func IsObjectMeta(t types.Type) bool { return Is(t, metaV1, "ObjectMeta") }

// IsManager reports whether a type is controller-runtime's Manager.
func IsManager(t types.Type) bool { return Is(t, ctrlRoot+"/pkg/manager", "Manager") }

// IsObjectLike is like IsObject, and also accepts an interface or type parameter for objects.
func IsObjectLike(t types.Type) bool {
	if types.IsInterface(t) {
		return HasMethod(t, "GetObjectKind") || HasMethod(t, "GetGeneration")
	}
	return IsObject(t)
}

// HasMethod reports whether a value of type t has the exported method.
func HasMethod(t types.Type, name string) bool {
	if t == nil {
		return false
	}
	obj, _, _ := types.LookupFieldOrMethod(t, true, nil, name)
	_, ok := obj.(*types.Func)
	return ok
}

// IsCondition reports whether t is, or points to, a condition: a struct with a Type and a Status
// that are strings, and either a name or a Reason that says so.
func IsCondition(t types.Type) bool {
	s := Struct(t)
	if s == nil {
		return false
	}
	var hasType, hasStatus, hasReason bool
	for f := range s.Fields() {
		switch f.Name() {
		case "Type":
			hasType = isString(pointee(f.Type()))
		case "Status":
			hasStatus = isString(pointee(f.Type()))
		case "Reason":
			hasReason = true
		}
	}
	if !hasType || !hasStatus {
		return false
	}
	named := Named(t)
	return hasReason || named != nil && strings.Contains(named.Obj().Name(), "Condition")
}

// IsConditions reports whether t is a slice of conditions, held by value.
func IsConditions(t types.Type) bool {
	s, ok := t.Underlying().(*types.Slice)
	if !ok {
		return false
	}
	_, pointer := s.Elem().Underlying().(*types.Pointer)
	return !pointer && IsCondition(s.Elem())
}

// IsAppliedConditions reports whether t is what an apply configuration's WithConditions takes.
func IsAppliedConditions(t types.Type) bool {
	s, ok := t.Underlying().(*types.Slice)
	return ok && IsCondition(s.Elem()) && Named(s.Elem()) != nil && strings.HasSuffix(Named(s.Elem()).Obj().Name(), ApplyConfiguration)
}

// IsError reports whether t is error, or an interface defined as it.
func IsError(t types.Type) bool {
	i, ok := t.Underlying().(*types.Interface)
	return ok && i.NumMethods() > 0 && HasMethod(t, "Error") && (i.NumMethods() == 1 || HasMethod(t, "Errors"))
}

func pointee(t types.Type) types.Type {
	if p, ok := t.Underlying().(*types.Pointer); ok {
		return p.Elem()
	}
	return t
}

func isString(t types.Type) bool {
	b, ok := t.Underlying().(*types.Basic)
	return ok && b.Info()&types.IsString != 0
}
