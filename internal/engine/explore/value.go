package explore

import (
	"cmp"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
)

// A kind says which fields of a value are in use.
type kind uint8

const (
	kUnknown kind = iota
	kZero         // nil, false, 0, "" or an empty struct
	kTrue
	kInt     // n, not 0
	kString  // text, not ""
	kChoice  // items: one of these constants
	kSymbol  // node: whatever that names
	kPointer // node
	kStruct  // fields, over node (nil for the zero struct)
	kSlice   // items; if open, these are only some of its elements, and it has at least n
	kTuple   // items
	kClosure // fn, items
	kBound   // call, items[0]
	kError   // err
	kTest    // relation, items
	kNot     // items[0]
	kList    // list; node is where it was read from, and may still alias
	kLength  // items[0]
	kIndex   // n counts iterations; in a scan, text is the element's type and node the scan
	kState   // the status of element text of the list items[0]
	kAnyType // the type of the element that stands for all others in the scan node of list items[0]
	kHandle  // something that a model made: see handle
)

// A value is immutable once it has been stored anywhere.
type value struct {
	kind     kind
	relation ir.Relation
	handle   handle
	open     bool
	n        int64
	text     string
	node     *node
	fields   []field // sorted by name
	items    []*value
	fn       *ir.Func
	call     *ir.Call
	list     *list
	err      *failure
	// at is where a struct was declared, a test made, or a generation assigned.
	at *site
	// typ is the dynamic type, if known.
	typ   ir.Type
	clues clues
	// digest spares hashing a struct again.
	digest *digest
}

type field struct {
	name string
	v    *value
}

// A handle is a kind of library object.
type handle uint8

const (
	hSubResource handle = iota + 1 // text
	hMergeFrom                     // items[0] is the base
	hPatcher                       // node holds the base; open if it moves with each patch
	hSet                           // text is the top, items the dependents; open if it stamps
	hManaged                       // items are the set and the object
	hInputs                        // items are condition types; n is their healthy state
	hScan                          // items are the types that a scan has looked for
	hEquality                      // items: a deep comparison, not yet branched on
	hBuilder                       // n indexes run.controllers
	hEncoded                       // items[0] is an object of the primary's type
	hSource                        // items are the object, then any handler and predicates
	hPredicates                    // items
)

var (
	unknown   = &value{kind: kUnknown}
	zero      = &value{kind: kZero}
	trueValue = &value{kind: kTrue}
)

func boolean(b bool) *value {
	if b {
		return trueValue
	}
	return zero
}

func integer(n int64) *value {
	if n == 0 {
		return zero
	}
	return &value{kind: kInt, n: n}
}

func text(s string) *value {
	if s == "" {
		return zero
	}
	return &value{kind: kString, text: s}
}

// symbol returns the value that a node names. Two under the opaque root are never the same value.
func symbol(n *node) *value {
	if n.symbol == nil || n.root.id == opaqueID {
		n.symbol = &value{kind: kSymbol, node: n}
	}
	return n.symbol
}

func pointer(n *node) *value {
	if n.pointer == nil {
		n.pointer = &value{kind: kPointer, node: n}
	}
	return n.pointer
}

func tuple(items ...*value) *value { return &value{kind: kTuple, items: items} }

func (v *value) clone() *value {
	c := *v
	c.digest = nil
	return &c
}

func (v *value) isConstant() bool { return v.kind >= kZero && v.kind <= kString }

func (v *value) isCode() bool { return v.kind == kClosure || v.kind == kBound }

func (v *value) is(n *node) bool { return v.kind == kSymbol && v.node == n }

func (v *value) isHandle(h handle) bool { return v.kind == kHandle && v.handle == h }

func (v *value) withType(t ir.Type) *value {
	if v.typ == t {
		return v
	}
	c := v.clone()
	c.typ = t
	return c
}

func (v *value) find(name string) (int, bool) {
	return slices.BinarySearchFunc(v.fields, name, func(f field, name string) int { return cmp.Compare(f.name, name) })
}

// selectField returns a field of a struct, or an element of a condition list.
func (r *run) selectField(v *value, name string, f *ir.Field) *value {
	if isElement(name) {
		return r.element(v, elementType(name))
	}
	switch v.kind {
	case kZero:
		return zero
	case kStruct:
		if i, ok := v.find(name); ok {
			return v.fields[i].v
		}
		if v.node == nil {
			return zero
		}
		return symbol(r.child(v.node, name, f))
	case kSymbol:
		return symbol(r.child(v.node, name, f)).withClues(v.clues)
	}
	return unknown.withClues(v.clues)
}

// withField returns the struct v with one field replaced.
func (r *run) withField(v *value, name string, x *value) *value {
	out := &value{kind: kStruct}
	switch v.kind {
	case kStruct:
		out.node, out.at, out.fields = v.node, v.at, v.fields
	case kSymbol:
		out.node = v.node
	case kZero:
	default:
		out.node = r.opaque
	}
	i, ok := out.find(name)
	fields := make([]field, 0, len(out.fields)+1)
	fields = append(append(fields, out.fields[:i]...), field{name, x})
	if ok {
		i++
	}
	out.fields = append(fields, out.fields[i:]...)
	return out
}

func (r *run) selectPath(v *value, path []*node) *value {
	for _, step := range path {
		v = r.selectField(v, step.name, step.field)
	}
	return v
}

// base returns what names the parts of a struct that have not been assigned, or nil.
func (v *value) base() *node {
	if v.kind == kSymbol || v.kind == kStruct {
		return v.node
	}
	return nil
}

// fieldNames returns the names of the assigned fields of either struct.
func fieldNames(a, b *value) []string {
	names := make([]string, 0, len(a.fields)+len(b.fields))
	for _, f := range a.fields {
		names = append(names, f.name)
	}
	for _, f := range b.fields {
		if _, ok := a.find(f.name); !ok {
			names = append(names, f.name)
		}
	}
	slices.Sort(names)
	return names
}

func structLike(v *value) bool { return v.kind == kStruct || v.kind == kSymbol || v.kind == kZero }

// same reports whether two values are certainly equal.
func (r *run) same(a, b *value) bool {
	if a.kind == kUnknown || b.kind == kUnknown {
		return a == b && a != unknown
	}
	if a == b {
		return true
	}
	if a.kind == kList || b.kind == kList {
		return r.asList(a).same(r.asList(b))
	}
	if a.kind == kStruct || b.kind == kStruct {
		if !structLike(a) || !structLike(b) || a.base() != b.base() || a.base() == r.opaque {
			return false
		}
		for _, name := range fieldNames(a, b) {
			if !r.same(r.selectField(a, name, nil), r.selectField(b, name, nil)) {
				return false
			}
		}
		return true
	}
	if a.kind != b.kind {
		return false
	}
	switch a.kind {
	case kZero, kTrue, kInt, kString, kPointer:
		return a.n == b.n && a.text == b.text && a.node == b.node
	case kSymbol:
		return a.node == b.node && a.node.root != r.opaque
	case kError:
		return a.err == b.err
	}
	return false
}

// constants returns the constants that a value may be, or nil if it may be anything.
func (v *value) constants() []*value {
	switch {
	case v.isConstant():
		return []*value{v}
	case v.kind == kChoice:
		return v.items
	}
	return nil
}

func sameConstant(a, b *value) bool { return a.kind == b.kind && a.n == b.n && a.text == b.text }
