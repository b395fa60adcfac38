package sym

import (
	"cmp"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// A Joiner makes one Memory, and the values that go with it, stand for the paths of another too.
type Joiner struct {
	// Grew is set if a result says less than its first operand did.
	Grew bool
	// Loose is set if the two were keyed [WithoutVariables]. Dropped is then set if a way to the primary has been lost.
	Loose, Dropped bool

	*Table
	a, b *Memory
	// untied holds the conditions that a flag no longer tells of.
	untied []*Node
	joined []joinedField
}

type joinedField struct{ a, b, out *Value }

// Joiner starts to widen m so that it covers other. Values are joined by what each side knew, so
// [Joiner.Finish] must come last.
func (m *Memory) Joiner(other *Memory) *Joiner {
	return &Joiner{Table: m.Table, a: m, b: other, joined: m.scratch[:0]}
}

// Heap joins the variables.
func (j *Joiner) Heap() {
	a, b := j.a.heap, j.b.heap
	if slices.EqualFunc(a, b, func(x, y cell) bool { return x.root == y.root }) {
		for i, c := range a {
			if v := j.Value(c.value, b[i].value); v != c.value {
				j.a.writableHeap()[i].value = v
			}
		}
		return
	}
	out := make([]cell, 0, max(len(a), len(b))+2)
	// A variable that only one side has is either out of the other's reach or untouched there.
	for len(a) > 0 || len(b) > 0 {
		switch {
		case len(b) == 0 || len(a) > 0 && a[0].root.ID < b[0].root.ID:
			out, a = append(out, cell{a[0].root, j.Value(a[0].value, cmp.Or(a[0].root.Initial, a[0].value))}), a[1:]
		case len(a) == 0 || b[0].root.ID < a[0].root.ID:
			out, b = append(out, cell{b[0].root, j.Value(cmp.Or(b[0].root.Initial, b[0].value), b[0].value)}), b[1:]
		default:
			out, a, b = append(out, cell{a[0].root, j.Value(a[0].value, b[0].value)}), a[1:], b[1:]
		}
	}
	j.a.heap, j.a.ownsHeap = out, true
}

// Finish joins the facts.
func (j *Joiner) Finish() {
	j.a.list, j.scratch = joinFacts(j.a.list, j.b.list), j.joined
	for _, element := range j.untied {
		j.a.LearnExamined(element)
	}
}

// Value joins two values. It returns a itself if that covers b.
func (j *Joiner) Value(a, b *Value) *Value { return j.value(a, b, false) }

// Values joins two lists of values pairwise. It returns a itself if that covers b.
func (j *Joiner) Values(a, b []*Value) []*Value { return j.values(a, b, false) }

// In the methods below, inPrimary is set for the parts of a copy of the primary.

func (j *Joiner) values(a, b []*Value, inPrimary bool) []*Value {
	out := a
	for i := range min(len(a), len(b)) {
		if v := j.value(a[i], b[i], inPrimary); v != a[i] {
			if &out[0] == &a[0] {
				out = slices.Clone(a)
			}
			out[i] = v
		}
	}
	return out
}

func (j *Joiner) value(a, b *Value, inPrimary bool) *Value {
	if a == b {
		return a
	}
	out := j.shape(a, b, inPrimary)
	if out.Kind != b.Kind && (b.Kind == KindUnknown || b.Constants() != nil || b.Kind == KindPointer) {
		// The code may still tell from the flag what the engine now cannot:
		//
		//	found := meta.FindStatusCondition(list, "Ready") != nil
		for _, o := range b.Provenance {
			if o.Kind == trace.FromCondition && j.Primary.Shape != nil {
				j.untied = trace.With(j.untied, j.Primary.Conditions.Element(o.Text))
			} else if o.Kind == trace.FromOtherStatus && o.Text != "" {
				j.untied = trace.With(j.untied, j.Node(o.Path).Element(o.Text))
			}
		}
	}
	if p := a.Provenance.Join(b.Provenance); len(p) != len(out.Provenance) || p.Kinds() != out.Provenance.Kinds() {
		out = out.Clone()
		out.Provenance = p
	}
	return out
}

// maxChoices bounds the constants that a joined value is known to be one of.
const maxChoices = 12

// shape joins all of two values but their provenance.
func (j *Joiner) shape(a, b *Value, inPrimary bool) *Value {
	either := func(k Kind) bool { return a.Kind == k || b.Kind == k }
	both := func(k Kind) bool { return a.Kind == k && b.Kind == k }
	switch {
	case a.Kind == KindUnknown:
		return a
	case either(KindList) && a.MayBeList() && b.MayBeList():
		return j.lists(a, b)
	case either(KindStruct) && a.MayBeStruct() && b.MayBeStruct():
		return j.structs(a, b, inPrimary || j.Primary.Owns(a.Base()))
	case both(KindSlice) && len(a.Items) == len(b.Items) && a.N == b.N && !a.Partial && !b.Partial && (!j.a.HasParts(a) || slices.EqualFunc(a.Items, b.Items, samePart)):
		return j.items(a, b, inPrimary)
	case both(KindSlice) || either(KindSlice) && either(KindZero):
		return j.slices(a, b)
	case alike(a, b) && a.Kind == KindPointer && b.Optional > a.Optional:
		return b
	case alike(a, b):
		return j.items(a, b, inPrimary)
	case a.isSettled() && b.Constants() != nil:
		j.Grew = true
		return j.shape(a.answer(), b, inPrimary)
	case b.isSettled() && a.Constants() != nil:
		return j.shape(a, b.answer(), inPrimary)
	case both(KindSymbol) && (a.Node.Key != nil || b.Node.Key != nil) && a.Node.Type == b.Node.Type:
		return j.objects(a, b)
	case both(KindSymbol) && a.Node.Composed && b.Node.Composed:
		return j.widen(a, j.someComposed)
	case either(KindSymbol) && nonEmpty(a) && nonEmpty(b):
		return j.widen(a, j.someText)
	case j.peerOrNil(a) && j.peerOrNil(b):
		return j.widen(a, j.somePeer)
	case a.Kind == KindPointer && a.Optional != 0 && b.IsZero():
		return a
	case b.Kind == KindPointer && b.Optional != 0 && a.IsZero():
		return b
	case both(KindError):
		// One witness is enough, if it is the graver: neither a failed read nor a sentinel.
		if x, y := a.Err, b.Err; y.Step.Kind != trace.ReadStep && (x.Step.Kind == trace.ReadStep || x.Sentinel != "" && y.Sentinel == "") {
			a, b = b, a
		}
		if !b.Err.Library {
			return j.Mingled(a)
		}
		return a
	case a.Constants() != nil && b.Constants() != nil && !either(KindInt):
		choice := &Value{Kind: KindChoice, Items: a.Constants()}
		for _, c := range b.Constants() {
			if !slices.ContainsFunc(choice.Items, c.SameConstant) {
				choice.Items = append(slices.Clip(choice.Items), c)
			}
		}
		if a.Kind == KindChoice && len(choice.Items) == len(a.Items) {
			return a
		}
		if j.Grew = true; len(choice.Items) <= maxChoices {
			return choice
		}
	}
	if j.Grew = true; j.Loose && (j.a.Reaches(a) || j.b.Reaches(b)) {
		if !either(KindZero) || !either(KindPointer) {
			j.Dropped = true
		} else {
			if a.IsZero() {
				a = b
			}
			a = a.Clone()
			a.Optional = 1
			return a
		}
	}
	out := &Value{Kind: KindUnknown}
	if a.Type == b.Type {
		out.Type = a.Type
	}
	return out
}

// isSettled reports whether a value is a test for equality of two constants, as the last operand of an && may be:
//
//	ready := synced && failed.Status == metav1.ConditionFalse
func (v *Value) isSettled() bool {
	return v.Kind == KindTest && (v.Relation == ir.Equal || v.Relation == ir.NotEqual) && v.Items[0].IsConstant() && v.Items[1].IsConstant()
}

// answer returns the truth of such a test.
func (v *Value) answer() *Value {
	return Bool(v.Items[0].SameConstant(v.Items[1]) == (v.Relation == ir.Equal))
}

// alike reports whether two values differ at most in their items.
func alike(a, b *Value) bool {
	type head struct {
		kind     Kind
		handle   Handle
		relation ir.Relation
		sort     ir.Sort
		n        int64
		items    int
		text     string
		node     *Node
		err      *Error
		call     ir.FuncName
	}
	headOf := func(v *Value) head {
		h := head{v.Kind, v.Handle, v.Relation, v.Sort, v.N, len(v.Items), v.Text, v.Node, v.Err, ""}
		if v.Call != nil {
			h.call = v.Call.Name + ir.FuncName(v.Call.Method) // each mention of a method value has a Call of its own
		}
		return h
	}
	return a.Kind != KindChoice && headOf(a) == headOf(b)
}

func (j *Joiner) items(a, b *Value, inPrimary bool) *Value {
	if items := j.values(a.Items, b.Items, inPrimary); len(items) > 0 && &items[0] != &a.Items[0] {
		a = a.Clone()
		a.Items = items
	}
	return a
}

func nonEmpty(v *Value) bool { return v.Kind == KindString || v.Kind == KindSymbol && v.Node.NonEmpty }

func (j *Joiner) peerOrNil(v *Value) bool {
	return v.IsZero() || v.Kind == KindSymbol && (v.Node.Listed || v.Node == j.somePeer)
}

// widen names a value by the node that stands for all of its kind.
func (j *Joiner) widen(a *Value, to *Node) *Value {
	if a.Is(to) {
		return a
	}
	j.Grew = true
	return to.Symbol()
}

// objects names what is one of two other objects: the one fetched, say, or the reply to its update.
func (j *Joiner) objects(a, b *Value) *Value {
	x, y := a.Node, b.Node
	if slices.Contains(x.OneOf, &y.Path) {
		return a
	}
	root := j.root(rootKey{slot: int(x.ID), of: y})
	root.Type, root.Key, root.OneOf = x.Type, cmp.Or(x.Key, y.Key), slices.Concat(x.OneOf, y.OneOf, []*trace.Path{&x.Path, &y.Path})
	root.Vague = root.Vague || x.Vague || y.Vague || j.a.knowsOf(x) || j.b.knowsOf(y)
	j.Grew = true
	return root.Symbol().WithType(a.Type)
}

// field joins the values of a struct's field. Two copies of a status are compared field by field, and
// values that are not followed by identity. So copies share the result just if they did on both sides.
func (j *Joiner) field(a, b *Value, inPrimary bool) *Value {
	if a == b || !inPrimary {
		return j.value(a, b, inPrimary)
	}
	for _, known := range j.joined {
		if known.a == a && known.b == b {
			return known.out
		}
	}
	out := j.value(a, b, inPrimary)
	if out == a && a != Unknown && a.Kind != KindStruct && a.Kind != KindList && !j.Same(a, b) {
		out = a.Clone()
	}
	if a != Unknown && b != Unknown { // each use of that is another value
		j.joined = append(j.joined, joinedField{a, b, out})
	}
	return out
}

func (j *Joiner) structs(a, b *Value, inPrimary bool) *Value {
	// Mostly both have had the same fields assigned, which spares selecting them.
	if a.Kind == b.Kind && a.Node == b.Node && slices.EqualFunc(a.Fields, b.Fields, func(x, y Field) bool { return x.Name == y.Name }) {
		out := a
		for i, f := range a.Fields {
			if v := j.field(f.Value, b.Fields[i].Value, inPrimary); v != f.Value {
				if out == a {
					out = &Value{Kind: KindStruct, Node: a.Node, At: a.At, Type: a.Type, Fields: slices.Clone(a.Fields)}
				}
				out.Fields[i].Value = v
			}
		}
		return out
	}
	out := &Value{Kind: KindStruct, Node: a.Base(), At: a.At, Type: a.Type}
	changed := a.Kind != KindStruct
	if a.Base() != b.Base() && out.Node != j.Opaque {
		// A status that one path replaced with a literal is still the primary's.
		if out.Node = j.Opaque; j.Primary.Owns(a.Base()) {
			out.Node = a.Base()
		} else if j.Primary.Owns(b.Base()) {
			out.Node = b.Base()
		}
		changed, j.Grew = true, j.Grew || out.Node != a.Base()
	}
	for _, name := range FieldNames(a, b) {
		x := a.Field(name)
		v := j.field(x, b.Field(name), inPrimary)
		out.Fields, changed = append(out.Fields, Field{name, v}), changed || v != x
	}
	if !changed {
		return a
	}
	return out
}

func (j *Joiner) lists(a, b *Value) *Value {
	x, y := j.AsList(a), j.AsList(b)
	if x == y && a.Node == b.Node {
		return a
	}
	out := &List{Base: cmp.Or(x.Base, y.Base), backing: x.backing, Own: x.Own || y.Own, Open: x.Open || y.Open}
	if pair := [2]int32{x.backing, y.backing}; x.backing != y.backing {
		if j.joinedBackings[pair] == 0 {
			j.backings++
			j.joinedBackings[pair] = j.backings
		}
		out.backing = j.joinedBackings[pair]
	}
	if x.array() == y.array() {
		out.before = x.array() + 1
	}
	if y.Base != nil && y.Base != out.Base {
		out.Base, out.Open = j.Opaque, out.Own
	}
	j.Grew = j.Grew || out.Base != x.Base || out.Open != x.Open
	names := Types(x, y)
	out.Entries = make([]trace.Condition, len(names))
	for i, name := range names {
		// What each side knows of an inherited condition goes into the entry, as the facts that say so
		// may not survive the join.
		c, d := j.a.Condition(x, name), j.b.Condition(y, name)
		out.Entries[i] = joinConditions(c, d)
		out.Entries[i].Since = (c.Since || !x.Open) && (d.Since || !y.Open) && out.Open && out.Base != j.Opaque
		j.Grew = j.Grew || out.Entries[i].Set != c.Set || out.Entries[i].Old != c.Old
	}
	if a.Node == b.Node && a.Kind == b.Kind {
		return out.ValueAt(a.Node)
	}
	return out.Value()
}

func joinConditions(c, d trace.Condition) trace.Condition {
	if c.Edited == nil {
		c.Edited, c.Literal, c.Stamped, c.Touched = d.Edited, d.Literal, d.Stamped, d.Touched
	} else if d.Edited != nil {
		c.Touched, c.Stamped = c.Touched && d.Touched, JoinTruths(c.Stamped, d.Stamped)
	}
	if c.Words != d.Words || c.Set != d.Set {
		c.Words = ""
	}
	c.Set, c.Old, c.Flipped, c.Inputs = c.Set|d.Set, c.Old|d.Old, c.Flipped && d.Flipped, trace.Union(c.Inputs, d.Inputs)
	return c
}

// JoinTruths keeps what two paths agree on.
func JoinTruths(a, b trace.Truth) trace.Truth {
	if a != b {
		return trace.Maybe
	}
	return a
}
