package sym

import (
	"cmp"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
)

// Base returns what names the parts of a struct that have not been assigned, or nil.
func (v *Value) Base() *Node {
	if v.Kind == KindSymbol || v.Kind == KindStruct {
		return v.Node
	}
	return nil
}

func (v *Value) index(name string) (int, bool) {
	return slices.BinarySearchFunc(v.Fields, name, func(f Field, name string) int { return cmp.Compare(f.Name, name) })
}

// Assigned returns a field of a struct that has been assigned, or nil.
func (v *Value) Assigned(name string) *Value {
	if i, ok := v.index(name); ok {
		return v.Fields[i].Value
	}
	return nil
}

// Field returns a field of a struct.
func (v *Value) Field(name string) *Value { return v.field(name, nil) }

// Select is Field for one whose declaration is known.
func (v *Value) Select(f *ir.Field) *Value { return v.field(f.Name, f) }

// Status returns the status of an object.
func (v *Value) Status() *Value { return v.Select(statusField) }

func (v *Value) field(name string, f *ir.Field) *Value {
	switch v.Kind {
	case KindZero:
		return Zero
	case KindStruct:
		if x := v.Assigned(name); x != nil {
			return x
		} else if v.Node == nil {
			return Zero
		}
		return v.Node.child(name, f).Symbol()
	case KindSymbol:
		return v.Node.child(name, f).Symbol().WithOrigins(v.Provenance)
	}
	return Unknown.WithOrigins(v.Provenance)
}

// step returns the field of a struct, or the element of a list of conditions, that a node stands for.
func (t *Table) step(v *Value, n *Node) *Value {
	if n.IsCondition() {
		return t.Element(v, n.ConditionType())
	}
	return v.field(n.Name, n.Field)
}

// With returns the struct v with one field replaced.
func (t *Table) With(v *Value, name string, x *Value) *Value {
	out := &Value{Kind: KindStruct}
	switch v.Kind {
	case KindStruct:
		out.Node, out.At, out.Fields = v.Node, v.At, v.Fields
	case KindSymbol:
		out.Node = v.Node
	case KindZero:
	default:
		out.Node = t.Opaque
	}
	i, found := out.index(name)
	out.Fields = upsert(out.Fields, i, found, Field{name, x})
	return out
}

// upsert returns a copy of a sorted list with an element put in at i, in place of the one found there.
func upsert[T any](list []T, i int, found bool, x T) []T {
	out := append(append(make([]T, 0, len(list)+1), list[:i]...), x)
	if found {
		i++
	}
	return append(out, list[i:]...)
}

// FieldNames returns the names of the assigned fields of either struct, sorted.
func FieldNames(a, b *Value) []string {
	return mergeNames(a.Fields, b.Fields, func(f *Field) string { return f.Name })
}

// mergeNames returns the names in either of two lists that are sorted by them.
func mergeNames[T any](a, b []T, name func(*T) string) []string {
	names := make([]string, 0, max(len(a), len(b))+2)
	for len(a) > 0 || len(b) > 0 {
		if len(a) == 0 || len(b) > 0 && name(&b[0]) < name(&a[0]) {
			a, b = b, a
		}
		if names = append(names, name(&a[0])); len(b) > 0 && name(&b[0]) == name(&a[0]) {
			b = b[1:]
		}
		a = a[1:]
	}
	return names
}

// Same reports whether two values are certainly equal.
func (t *Table) Same(a, b *Value) bool {
	switch {
	case a.Kind == KindUnknown || b.Kind == KindUnknown:
		return a == b && a != Unknown
	case a == b:
		return true
	case a.Kind == KindList || b.Kind == KindList:
		return t.AsList(a).same(t.AsList(b))
	case a.Kind == KindStruct || b.Kind == KindStruct:
		return a.MayBeStruct() && b.MayBeStruct() && a.Base() == b.Base() && a.Base() != t.Opaque &&
			!slices.ContainsFunc(FieldNames(a, b), func(name string) bool { return !t.Same(a.Field(name), b.Field(name)) })
	case a.Kind != b.Kind:
		return false
	case a.IsConstant():
		return a.SameConstant(b)
	case a.Kind == KindPointer, a.Kind == KindSymbol && !a.Node.IsOpaque():
		return a.Node == b.Node
	}
	return a.Kind == KindError && a.Err == b.Err
}
