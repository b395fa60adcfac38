// Package sym holds the abstract domains: symbolic values, the heap, what branches have shown, lists of
// conditions and errors, with their joins and the keys that decide what is joined.
//
// What a pass did not compute is named by where it came from (a [Node]), so "still the status that was
// fetched" is a value like any other, and "is memory what is stored?" is a comparison of values.
package sym

import (
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// A Kind says which fields of a [Value] are in use.
type Kind uint8

// The kinds of value.
const (
	KindUnknown Kind = iota
	KindZero         // nil, false, 0, "" or an empty struct
	KindTrue
	KindInt     // N, not 0
	KindString  // Text, not ""
	KindChoice  // Items: one of these constants
	KindSymbol  // Node: whatever that names
	KindPointer // Node
	KindStruct  // Fields, over Node (nil for the zero struct)
	KindSlice   // Items; if Partial, these are only some of its elements, and it has at least N
	KindTuple   // Items
	KindClosure // Func, Items
	KindBound   // Call, Items[0]
	KindError   // Err; Items holds what was converted, if that is known
	KindTest    // Relation, Items, Sort, Literal
	KindNot     // Items[0]
	KindList    // List; Node is where it was read from, and may still alias
	KindLength  // Items[0]
	KindIndex   // N counts iterations; over conditions, Text is the element's type and Node the loop
	KindStatus  // the status of element Text of the list Items[0]
	KindAnyType // the type of the element that stands for all others in the loop Node over the list Items[0]
	KindHandle  // Handle: something that a model made
)

// A Handle is a kind of library object.
type Handle uint8

// The kinds of handle, with the fields that they use.
const (
	SubResource   Handle = iota + 1 // Text
	MergeFrom                       // Items[0] is the base
	Patcher                         // Node holds the base
	SerialPatcher                   // likewise, and it moves with each patch
	ConditionSet                    // Text is the ready condition, Items the dependents
	StampingSet                     // likewise, and it gives conditions the generation
	ManagedSet                      // Items are the set and the object
	SummaryInputs                   // Items are condition types; N is their healthy state
	Loop                            // Items are the types that a loop over conditions has looked for
	Equality                        // Items: a deep comparison, not yet branched on
	Builder                         // N is the number of its controller
	Encoded                         // Items[0] is an object of the primary's type; Text is the type of patch that it is sent as
	Fields                          // likewise, and it has only the fields that were named
	EncodedStatus                   // Items[0] is a status of the primary
	Content                         // Node holds the copy of the primary that a map was made from, or is unknown after an edit that is not followed
	Diff                            // Items are two objects of the primary's type
	Errors                          // Node holds the first failure that was put in a channel or a slice, or else the last value
	EventSource                     // Items are the object, then any handler and predicates
	Predicates                      // Items
	AnyPredicate                    // Items[0] holds the alternatives
	NotPredicate                    // Items[0]
	IgnoredFields                   // Items are a struct and the names of its fields
	Version                         // a resourceVersion: Node names the write that made it, and Items[0] is the status then
	Reflected                       // Items[0] is a value, or with Partial set what it is a part of
)

// A Value is immutable once it has been stored anywhere.
type Value struct {
	Kind     Kind
	Handle   Handle
	Relation ir.Relation
	Sort     ir.Sort
	// Partial is for a slice, and Literal for a test that has a constant in the source.
	Partial, Literal bool
	// AllGood is set once a loop over conditions has found the rest of them good.
	AllGood bool
	// Covered is set for a partial slice that has no elements but its Items, in that order. Any may be repeated,
	// and those with a bit in Optional may be missing. A pointer with that set may be nil.
	Covered  bool
	Optional uint64
	N        int64
	Text     string
	Node     *Node
	Fields   []Field // sorted by name
	Items    []*Value
	Func     *ir.Func
	Call     *ir.Call
	List     *List
	Err      *Error
	// At is where a struct was declared, a test made, or a generation or a function assigned.
	At *trace.Site
	// Home is the address that a struct or a slice of the primary was read from, and shares memory with.
	Home *Node
	// Type is the dynamic type, if known.
	Type       ir.Type
	Provenance trace.Provenance

	digest *Digest // spares hashing a struct again
}

// A Field is a field of a struct that has been assigned.
type Field struct {
	Name  string
	Value *Value
}

// The values that need no making.
var (
	Unknown = &Value{Kind: KindUnknown}
	Zero    = &Value{Kind: KindZero}
	True    = &Value{Kind: KindTrue}
)

// Bool returns a constant.
func Bool(b bool) *Value {
	if b {
		return True
	}
	return Zero
}

// Int returns a constant.
func Int(n int64) *Value {
	if n == 0 {
		return Zero
	}
	return &Value{Kind: KindInt, N: n}
}

// String returns a constant.
func String(s string) *Value {
	if s == "" {
		return Zero
	}
	return &Value{Kind: KindString, Text: s}
}

// Tuple returns the results of a call that has several.
func Tuple(items ...*Value) *Value { return &Value{Kind: KindTuple, Items: items} }

// NewHandle returns a library object.
func NewHandle(h Handle, items ...*Value) *Value {
	return &Value{Kind: KindHandle, Handle: h, Items: items}
}

// Not negates a boolean.
func Not(v *Value) *Value {
	if v.Kind == KindZero || v.Kind == KindTrue {
		return Bool(v.Kind == KindZero).WithOrigins(v.Provenance)
	}
	return &Value{Kind: KindNot, Items: []*Value{v}}
}

// Equals returns the comparison of a value with a constant, put off until it is branched on.
func Equals(x, constant *Value, at trace.Site) *Value {
	return &Value{Kind: KindTest, Relation: ir.Equal, Items: []*Value{x, constant}, At: &at, Literal: true}
}

// Clone returns a copy that may be changed until it is stored.
func (v *Value) Clone() *Value {
	c := *v
	c.digest = nil
	return &c
}

// IsZero reports whether v is certainly nil, false, 0, "" or an empty struct.
func (v *Value) IsZero() bool { return v.Kind == KindZero }

// IsConstant reports whether v is one known constant.
func (v *Value) IsConstant() bool { return v.IsNumber() || v.Kind == KindTrue || v.Kind == KindString }

// IsNumber reports whether v can be read as the integer N.
func (v *Value) IsNumber() bool { return v.Kind == KindZero || v.Kind == KindInt }

// IsCode reports whether v is a known function.
func (v *Value) IsCode() bool { return v.Kind == KindClosure || v.Kind == KindBound }

// Is reports whether v is the value that a node names.
func (v *Value) Is(n *Node) bool { return v.Kind == KindSymbol && v.Node == n }

// IsHandle reports whether v is a library object of one of the given kinds.
func (v *Value) IsHandle(kinds ...Handle) bool {
	return v.Kind == KindHandle && slices.Contains(kinds, v.Handle)
}

// MayBeStruct reports whether fields can be selected from v.
func (v *Value) MayBeStruct() bool { return v.Kind == KindStruct || v.Kind == KindSymbol || v.IsZero() }

// MayBeList reports whether v can be read as a list of conditions.
func (v *Value) MayBeList() bool {
	return v.Kind == KindList || v.Kind == KindSymbol || v.IsZero() || v.Kind == KindSlice || v.Kind == KindUnknown
}

// MeansReady reports whether a constant is true, or the phase "Ready".
func (v *Value) MeansReady() bool { return v.Kind == KindTrue || strings.EqualFold(v.Text, "ready") }

// Constants returns the constants that v may be, or nil if it may be anything.
func (v *Value) Constants() []*Value {
	switch {
	case v.IsConstant():
		return []*Value{v}
	case v.Kind == KindChoice:
		return v.Items
	}
	return nil
}

// SameConstant reports whether two constants are equal.
func (v *Value) SameConstant(w *Value) bool {
	return v.Kind == w.Kind && v.N == w.N && v.Text == w.Text
}

// TypeName returns the type of v, or of what it points to, if that is known.
func (v *Value) TypeName() ir.TypeName {
	if v.Type.Name == "" && (v.Kind == KindPointer || v.Kind == KindSymbol) && v.Node.Parent == nil {
		return v.Node.Type
	}
	return v.Type.Name
}

// WithType returns v with a dynamic type.
func (v *Value) WithType(t ir.Type) *Value {
	if v.Type != t {
		v = v.Clone()
		v.Type = t
	}
	return v
}

// WithSite returns v as assigned at a site.
func (v *Value) WithSite(at trace.Site) *Value {
	v = v.Clone()
	v.At = &at
	return v
}

// WithOrigins returns v with more provenance.
func (v *Value) WithOrigins(more trace.Provenance) *Value {
	if all := v.Provenance.Union(more); len(all) != len(v.Provenance) {
		v = v.Clone()
		v.Provenance = all
	}
	return v
}

// WithOrigin returns v with one more origin.
func (v *Value) WithOrigin(o trace.Origin) *Value { return v.WithOrigins(trace.Provenance{&o}) }

// Lost returns v as something that the pass computed, and that is not followed.
func (v *Value) Lost() *Value { return v.WithOrigins(trace.Lost) }

// IsInput reports whether v comes from outside the pass, and so can really be anything.
func (v *Value) IsInput() bool {
	return v.Kind == KindSymbol && !v.Node.IsOpaque() && v.Provenance.Kinds()&trace.FromLost == 0
}

// Flowing returns the provenance that passes from the values to a result computed from them.
func Flowing(values ...*Value) trace.Provenance {
	var p trace.Provenance
	for _, v := range values {
		p = p.Union(v.Provenance.Only(trace.Flowing))
		if v.Kind == KindTest || v.Kind == KindNot || v.Kind == KindLength || v.Kind == KindSlice {
			p = p.Union(Flowing(v.Items...))
		}
	}
	return p
}
