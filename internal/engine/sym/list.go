package sym

import (
	"cmp"
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// A List is an immutable list of conditions, keyed by type.
type List struct {
	// Base names the list that it started as. Conditions without an entry are as they were there, or
	// absent if Base is nil.
	Base    *Node
	Entries []trace.Condition // sorted by type
	// Own is set for the primary's conditions, and for copies of them.
	Own bool
	// Open is set once a condition of unknown type has been written, which may be any.
	Open bool
	// Last is the type of the condition that has just been appended.
	Last string
	// backing identifies the array, so that a slice read earlier sees stores into its elements.
	backing int32
	// before is 1 more than the backing that it still has if the conditions set since were present; or else 0.
	before int32
}

const noBacking = -1

// Value returns the list as a slice that aliases no other.
func (l *List) Value() *Value { return &Value{Kind: KindList, List: l} }

// ValueAt returns the list as a slice that was read from an address, which may be nil.
func (l *List) ValueAt(addr *Node) *Value { return &Value{Kind: KindList, List: l, Node: addr} }

// HasNamedBase reports whether branches can learn about the list that it started as.
func (l *List) HasNamedBase() bool { return l.Base != nil && !l.Base.IsOpaque() }

func (l *List) index(name string) (int, bool) {
	return slices.BinarySearchFunc(l.Entries, name, func(c trace.Condition, name string) int { return cmp.Compare(c.Type, name) })
}

func (l *List) find(name string) *trace.Condition {
	if i, ok := l.index(name); ok {
		return &l.Entries[i]
	}
	return nil
}

// Get returns the entry for a type, or the one that its absence implies.
func (l *List) Get(name string) trace.Condition {
	switch c := l.find(name); {
	case c != nil:
		return *c
	case l.Base == nil && !l.Open:
		return trace.Condition{Type: name, Set: ir.Absent}
	}
	return trace.Condition{Type: name, Old: ir.AnyState}
}

// With returns the list with an entry added or replaced.
func (l *List) With(c trace.Condition) *List {
	out := *l
	i, found := l.index(c.Type)
	out.Entries = upsert(l.Entries, i, found, c)
	return &out
}

// Set is With for a write of the code's. A condition whose type is a symbol is tracked by that, but may be any other.
func (l *List) Set(c trace.Condition) *List {
	if c.Type == trace.SomeType {
		return l.Opened()
	} else if l.Own && !trace.IsConstantType(c.Type) && !strings.HasPrefix(c.Type, trace.OtherType) {
		l = l.Opened()
	}
	if was := l.find(c.Type); was != nil && was.Set != 0 && c.Set != 0 {
		c.Flipped = was.Flipped || was.Old == 0 && c.Set&ir.Absent == 0 && was.Set&c.Set == 0
	}
	c.Since = l.Open && c.Set != 0 && c.Old == 0 && !c.Touched
	return l.With(c)
}

// Opened returns the list after a write of a condition whose type is not known.
func (l *List) Opened() *List {
	out := *l
	if out.Open = true; slices.ContainsFunc(l.Entries, func(c trace.Condition) bool { return c.Since }) {
		out.Entries = slices.Clone(l.Entries)
		for i := range out.Entries {
			out.Entries[i].Since = false
		}
	}
	return &out
}

// Reallocated returns the list in an array of its own.
func (t *Table) Reallocated(l *List) *List {
	out := *l
	t.backings++
	out.backing, out.before, out.Last = t.backings, 0, ""
	return &out
}

// Types returns the types that have an entry in either list, sorted.
func Types(l, m *List) []string {
	return mergeNames(l.Entries, m.Entries, func(c *trace.Condition) string { return c.Type })
}

// agree reports whether two lists started alike, and each pair of their entries passes a test.
func (l *List) agree(m *List, test func(c, d trace.Condition) bool) bool {
	return l.Base == m.Base && !l.Open && !m.Open && !slices.ContainsFunc(Types(l, m), func(name string) bool { return !test(l.Get(name), m.Get(name)) })
}

func (l *List) same(m *List) bool { return l == m || l.agree(m, SameCondition) }

// MayBeSame reports whether two lists differ only in conditions that the pass has set in both, perhaps
// to the same. Transition times are in whole seconds, so even a flip and back need not show on the wire.
func (l *List) MayBeSame(m *List) bool {
	return l.agree(m, func(c, d trace.Condition) bool {
		return SameCondition(c, d) || c.Set&d.Set != 0 && (c.Words == "" || d.Words == "" || c.Words == d.Words)
	})
}

// SameCondition reports whether two entries are the work of the same edit or of none, or say the same.
func SameCondition(c, d trace.Condition) bool {
	switch {
	case c.Edited == d.Edited && (c.Set == 0) == (d.Set == 0):
		return true
	case c.Set != d.Set || c.Old|d.Old != 0:
		return false
	}
	return c.Set == ir.Absent || c.Words != "" && c.Words == d.Words && c.Stamped == d.Stamped && c.Flipped == d.Flipped
}

// AsList reads a value as a list of conditions.
func (t *Table) AsList(v *Value) *List {
	switch v.Kind {
	case KindList:
		return v.List
	case KindZero:
		return &List{}
	case KindSymbol:
		return &List{Base: v.Node, Own: v.Node == t.Primary.Conditions}
	case KindSlice:
		return (&Memory{Table: t}).Append(&List{}, v, Edit{})
	}
	return &List{Base: t.Opaque, Open: true, backing: noBacking}
}

// ViewAt returns a list as read from an address.
func (m *Memory) ViewAt(v *Value, addr *Node) *Value {
	if v.Kind == KindSlice || v.Node != addr && m.Aliases(v) {
		return v
	}
	return &Value{Kind: KindList, List: m.AsList(v), Node: addr, Provenance: v.Provenance}
}

// Aliases reports whether a slice still shares its array with the one at the address it was read from.
func (m *Memory) Aliases(v *Value) bool {
	if v.Kind != KindList || v.Node == nil || v.List.backing == noBacking {
		return false
	}
	home := m.Load(v.Node)
	if home.Kind == KindList {
		return home.List.backing == v.List.backing && home.List.Base == v.List.Base
	}
	return home.Is(v.List.Base) && v.List.backing == 0
}

// View returns what a slice of conditions holds now.
func (m *Memory) View(v *Value) *List {
	if m.Aliases(v) {
		v = m.Load(v.Node)
	}
	return m.AsList(v)
}

// Condition returns the entry for a type, narrowed by what is known of the original list.
func (fs *Facts) Condition(l *List, name string) trace.Condition {
	c := l.Get(name)
	if c.Old != 0 && l.HasNamedBase() && !l.Open {
		if fs.find(l.Base, empty) != nil {
			c.Old &= ir.Absent
		} else if element := l.Base.children[trace.ElementName(name)]; element != nil {
			c.Old &= fs.BeganIn(element)
		}
	}
	return c
}

// States returns the states that a condition may be in.
func (fs *Facts) States(l *List, name string) ir.States {
	if name == trace.SomeType {
		return ir.AnyState
	}
	return fs.Condition(l, name).States()
}

// MayHoldOthers reports whether a list may hold conditions that have no entry.
func (fs *Facts) MayHoldOthers(l *List) bool {
	return l.Open || l.Base != nil && fs.find(l.Base, empty) == nil
}

// Narrow notes that a condition is in one of the given states.
func (m *Memory) Narrow(v *Value, name string, to ir.States) {
	l := m.View(v)
	switch c := l.Get(name); {
	case name == trace.SomeType || c.States()&^to == 0:
	case c.Set == 0 && l.HasNamedBase() && !l.Open:
		element := l.Base.Element(name)
		m.learn(fact{node: element, kind: within, mask: uint8(m.BeganIn(element) & to)})
	case m.Aliases(v):
		c = m.Condition(l, name)
		c.Set, c.Old = c.Set&to, c.Old&to
		m.Put(v.Node, l.With(c).ValueAt(m.Load(v.Node).readFrom()), Edit{})
	}
}

// readFrom returns the address that a list was read from, or nil.
func (v *Value) readFrom() *Node {
	if v.Kind == KindList {
		return v.Node
	}
	return nil
}
