package sym

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// An Edit says where a value is being written, for the conditions that this makes.
type Edit struct {
	At trace.Site
	// Path is told of each condition that may be made True. It may be nil.
	Path Raiser
}

// A Raiser is a group of paths, which knows the branches that it is under.
type Raiser interface {
	// Raise returns the inputs of a condition, given the provenance of its status and of the whole.
	Raise(at trace.Site, c trace.Condition, status, whole trace.Provenance) []string
}

// noType is the type of a condition that was left empty.
const noType = `""`

// ConditionType returns the key that a value is as a condition's type.
func (m *Memory) ConditionType(v *Value) string {
	switch v = m.Resolve(v); {
	case v.IsZero():
		return noType
	case v.Kind == KindString && trace.IsConstantType(v.Text), v.Kind == KindAnyType:
		return v.Text
	case v.Kind == KindSymbol && v.Node.Composed:
		return m.NameType(trace.OtherType, v.Node)
	case v.Kind == KindSymbol && !v.Node.IsOpaque():
		return m.NameType(trace.SomeType, v.Node)
	}
	return trace.SomeType
}

// NameType returns the key for the type that a symbol is, or for all those that a loop does not single out.
func (t *Table) NameType(prefix string, n *Node) string {
	name := prefix + strconv.Itoa(int(n.ID))
	t.types[name] = n
	return name
}

// Named undoes NameType. It returns nil for any other key.
func (t *Table) Named(conditionType string) *Node { return t.types[conditionType] }

// IsOneType reports whether a key stands for one certain condition.
func (t *Table) IsOneType(name string) bool {
	return trace.IsConstantType(name) || t.types[name] != nil && strings.HasPrefix(name, trace.SomeType)
}

// Element returns a condition of a list as a struct.
func (t *Table) Element(v *Value, name string) *Value {
	l := t.AsList(v)
	if v.Kind != KindList {
		v = l.Value()
	}
	c, typ := l.Get(name), String(name)
	switch n := t.types[name]; {
	case strings.HasPrefix(name, trace.AnyType):
		typ = &Value{Kind: KindAnyType, Text: name, Node: n, Items: []*Value{v}}
	case n != nil:
		typ = n.Symbol()
	case name == trace.SomeType:
		typ = Unknown
	}
	out := &Value{Kind: KindStruct, Node: t.Opaque, At: c.Literal, Provenance: v.Provenance.Only(trace.Flowing)}
	switch {
	case c.Set == 0 && l.Base != nil:
		out.Node = l.Base.Element(name)
	case c.Set != 0 && c.Stamped == trace.Yes && t.Primary.Generation != nil:
		out.Fields = append(out.Fields, Field{"ObservedGeneration", t.Primary.Generation.Symbol()})
	case c.Set != 0 && c.Stamped == trace.No:
		out.Fields = append(out.Fields, Field{"ObservedGeneration", Zero})
	}
	status := &Value{Kind: KindStatus, Text: name, Items: []*Value{v}, Provenance: out.Provenance}
	out.Fields = append(out.Fields, Field{"Status", status}, Field{"Type", typ})
	return out
}

// withElement returns a list after a store into one of its elements, or into the given field of it.
func (m *Memory) withElement(v *Value, name string, element *Value, path []*Node, by Edit) *Value {
	l, field := m.AsList(v), ""
	if len(path) > 0 {
		field = path[0].Name
	} else if element.Kind == KindPointer {
		element = m.Load(element.Node) // an apply configuration
	}
	switch {
	case m.IsOneType(name):
		if field == "" && m.ConditionType(element.Field("Type")) != name {
			l = l.Opened()
		}
		c := m.ReadCondition(name, element, by)
		if was := l.Get(name); field != "" && field != "Status" {
			// Touching a condition confirms it. That it is being touched shows that it is there.
			c.Set, c.Old = c.States()&ir.Present, 0
			c.Edited, c.Touched = new(by.At), was.Set == 0 || was.Touched
		}
		l = l.Set(c)
	case m.converts(l, name, element):
	case field == "" || field == "Status" || field == "Type":
		l = l.Opened()
	}
	return l.ValueAt(v.readFrom())
}

// ReadCondition reads a condition struct that is being put in a list.
func (m *Memory) ReadCondition(name string, v *Value, by Edit) trace.Condition {
	m.noteListed(name, v, by)
	c := trace.Condition{Type: name, Literal: v.At, Edited: new(by.At)}
	status, generation := m.Resolve(v.Field("Status")), v.Field("ObservedGeneration")
	if status.Kind == KindStatus && status.Text == name {
		// A condition that is only being moved from one list to another keeps its history.
		if from := m.Source(status); from.Own {
			c = m.Condition(from, name)
			c.Set, c.Old = c.Set&ir.Present, c.Old&ir.Present
			if c.Old != 0 && c.Set == 0 && !generation.Is(m.Primary.Generation) {
				return c
			}
			c.Set, c.Old, c.Edited = c.States(), 0, cmp.Or(c.Edited, new(by.At))
		}
	}
	if c.Set == 0 {
		c.Set = m.StatesOf(status)
	}
	if reason, message := v.Field("Reason"), v.Field("Message"); reason.Kind == KindString {
		if c.Reason = reason.Text; message.IsConstant() && status.IsConstant() {
			c.Words = reason.Text + " " + message.Text
		}
	}
	if c.Set&ir.True != 0 && by.Path != nil {
		c.Inputs = by.Path.Raise(by.At, c, status.Provenance, v.Provenance)
	}
	c.Stamp = m.StampOf(generation, cmp.Or(c.Literal, &by.At))
	if c.Stamped = trace.Maybe; generation.Is(m.Primary.Generation) {
		c.Stamped = trace.Yes
	} else if generation.IsZero() {
		c.Stamped = trace.No
	}
	return c
}

// Source returns the list that a status was read from, as it is now unless the condition has been
// written since.
func (m *Memory) Source(status *Value) *List {
	then := status.Items[0].List
	if now := m.View(status.Items[0]); now.Get(status.Text).Edited == then.Get(status.Text).Edited {
		return now
	}
	return then
}

// ElementStates returns the states of the condition that a status was read from.
func (m *Memory) ElementStates(status *Value) ir.States {
	if strings.HasPrefix(status.Text, trace.AnyType) {
		return ir.Present
	}
	return m.States(m.Source(status), status.Text)
}

// StatesOf returns the states that a value may stand for as a condition's status.
func (m *Memory) StatesOf(v *Value) ir.States {
	var states ir.States
	if v.Kind == KindStatus {
		states = m.ElementStates(v) & ir.Present
	}
	for _, c := range v.Constants() {
		states |= stateNamed(c.Text)
	}
	return cmp.Or(states, ir.Present)
}

func stateNamed(status string) ir.States {
	switch status {
	case "True":
		return ir.True
	case "False":
		return ir.False
	}
	return ir.Unknown
}

// StatusIn undoes StatesOf.
func StatusIn(states ir.States) *Value {
	choice := &Value{Kind: KindChoice}
	for _, name := range []string{"True", "False", "Unknown"} {
		if states&stateNamed(name) != 0 {
			choice.Items = append(choice.Items, String(name))
		}
	}
	if len(choice.Items) == 1 {
		return choice.Items[0]
	}
	return choice
}

// Remove returns a list without a condition.
func (t *Table) Remove(l *List, name string, at trace.Site) *List {
	if !trace.IsConstantType(name) && t.types[name] == nil {
		return l.Opened()
	}
	return t.Reallocated(l.Set(trace.Condition{Type: name, Set: ir.Absent, Edited: &at}))
}

// Append returns a list with conditions appended, each replacing any of its type.
func (m *Memory) Append(l *List, more *Value, by Edit) *List {
	switch more.Kind {
	case KindZero:
		return l
	case KindSlice:
		last := ""
		for _, item := range more.Items {
			l, last = m.Upsert(l, m.Deref(item), by), m.Resolve(m.Deref(item).Field("Type")).Text
		}
		l = m.Reallocated(l)
		if more.Partial {
			l = l.Opened()
		}
		l.Last = last
		return l
	}
	return m.Reallocated(l.Overlay(m.View(more), nil, by.At))
}

// Upsert returns a list with a condition struct in place of any of its type.
func (m *Memory) Upsert(l *List, v *Value, by Edit) *List {
	// An apply configuration holds its fields by pointer.
	for _, name := range []string{"Type", "Status"} {
		if p := v.Field(name); p.Kind == KindPointer {
			v = m.With(v, name, m.Deref(p))
		}
	}
	typ := v.Field("Type")
	if typ.Kind == KindAnyType {
		from, except := m.View(typ.Items[0]), m.Content(typ.Node).Items
		if l.Own && m.IsForeign(from) {
			return m.Mirror(l, from.Base, except, by.At)
		}
		return l.Overlay(from, except, by.At)
	}
	if choice := m.Resolve(typ); choice.Kind == KindChoice {
		for _, name := range choice.Items {
			l = l.With(joinConditions(m.Condition(l, name.Text), m.ReadCondition(name.Text, v, by)))
		}
		return l
	}
	return l.Set(m.ReadCondition(m.ConditionType(typ), v, by))
}

// Overlay returns l with the conditions of another list, other than those excepted.
func (l *List) Overlay(other *List, except []*Value, at trace.Site) *List {
	out := new(*l)
	if other.Open {
		out = l.Opened()
	}
	switch {
	case other.Base == nil || other.Base == l.Base:
	case l.Base == nil:
		out.Base, out.Own = other.Base, l.Own || other.Own
		for _, name := range except {
			if l.find(name.Text) == nil {
				out = out.With(trace.Condition{Type: name.Text, Set: ir.Absent, Edited: new(at)})
			}
		}
	default:
		out = out.Opened()
	}
	for _, c := range other.Entries {
		mine := l.find(c.Type)
		keepsMine := mine != nil && mine.Set != ir.Absent && c.Set == ir.Absent && c.Old == 0
		if !keepsMine && !slices.ContainsFunc(except, func(v *Value) bool { return v.Text == c.Type }) {
			out = out.With(c)
		}
	}
	return out
}

// IsForeign reports whether a list is that of another object, as it was read.
func (t *Table) IsForeign(l *List) bool {
	return l.HasNamedBase() && l.Base.InStatus && !t.Primary.Owns(l.Base) && !l.Base.Root.Converted && !l.Open
}

// Mirror returns a list after the conditions of another object, but for some, have been copied to it. Those
// are an input, so each condition that the other's kind can have may or may not have been written:
//
//	for _, c := range deployment.Status.Conditions {
//		meta.SetStatusCondition(&w.Status.Conditions, convert(c))
func (m *Memory) Mirror(l *List, from *Node, except []*Value, at trace.Site) *List {
	for _, name := range trace.With(Types(l, l), m.Primary.Ready) {
		possible := from.Field == nil || from.Field.Types == nil || slices.Contains(from.Field.Types, name)
		if trace.IsConstantType(name) && possible && !slices.ContainsFunc(except, func(v *Value) bool { return v.Text == name }) {
			l = l.With(joinConditions(m.Condition(l, name), trace.Condition{Type: name, Set: ir.Present, Edited: &at}))
		}
	}
	// What it has of the rest is news of the other, and not of this pass.
	return l.With(trace.Condition{Type: m.NameType(trace.OtherType, from), Set: ir.Present, Old: ir.AnyState, Edited: &at, Touched: true})
}
