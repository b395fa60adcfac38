package sym

import "github.com/reconcilelint/reconcilelint/internal/engine/trace"

// Objects are trees of values, but in Go two copies of one share whatever is behind its pointers and
// slices. This file keeps what is needed to tell when an edit shows in more than one place.

// SetInPlace returns a list after a setter that only appends to it if the condition is absent.
func (t *Table) SetInPlace(l *List, c trace.Condition) *List {
	out := t.Reallocated(l.Set(c))
	out.before = l.array() + 1
	return out
}

// array identifies the array that the list is in, if each condition that was set in it was present.
func (l *List) array() int32 {
	if l.before != 0 {
		return l.before - 1
	}
	return l.backing
}

// MayShareArray reports whether a list can have been made from another by edits in place alone.
func (l *List) MayShareArray(m *List) bool {
	return l.Base == m.Base && l.backing != noBacking && l.array() == m.array()
}

// ReadAt returns a value that the program has read from an address, having noted what it shares with that.
func (m *Memory) ReadAt(v *Value, addr *Node) *Value {
	p, base := &m.Primary, v.Base()
	switch {
	case p.Shape == nil:
	case p.Owns(base) && (base == p.Object || p.Encloses(base)):
		if v.Home == nil {
			v = v.Clone()
			if v.Home = addr; m.Content(addr.Root).Home != nil {
				v.Home = m.Content(addr.Root).Home.Mirror(addr.Root, addr)
			}
		}
	case v.Kind == KindSlice && m.holderAt(addr) != nil:
		v = v.Clone()
		v.Home = addr
	case v.Kind == KindPointer || v.Kind == KindSymbol:
		m.hold(v, m.holderAt(addr))
	}
	return v
}

// ElementOf returns the address of an element, having noted the field of the status that holds its slice.
func (m *Memory) ElementOf(slice, element *Value) *Value {
	if slice.Kind == KindSymbol {
		m.hold(element, m.holderOf(slice.Node))
	} else if slice.Kind == KindSlice && slice.Home != nil {
		m.hold(element, m.holderAt(slice.Home))
	}
	return element
}

func (m *Memory) hold(v *Value, holder *Node) {
	if n := v.Node; holder != nil && !n.IsOpaque() && (v.Kind == KindSymbol || n.Parent == nil) && !m.Primary.Tracks(holder) {
		n.heldBy = holder
	}
}

// holderAt returns the field of the status that an address is, or lies behind, or nil.
func (m *Memory) holderAt(addr *Node) *Node {
	if holder := m.holderBehind(addr); holder != nil || !addr.InStatus {
		return holder
	}
	return m.PartAt(addr)
}

// holderBehind returns the pointer or slice in the status that leads to an address, or nil.
func (m *Memory) holderBehind(addr *Node) *Node {
	if root := addr.Root; root.heldBy != nil || root.Initial == nil || root.Initial.Kind != KindSymbol {
		return root.heldBy
	}
	return m.holderOf(addr.Root.Initial.Node)
}

// holderOf returns the field of the status that has, or leads to, the pointer or slice that a node names, or nil.
func (m *Memory) holderOf(n *Node) *Node {
	for above := n; above != nil; above = above.Parent {
		if above.heldBy != nil {
			return above.heldBy
		}
	}
	if !m.Primary.Owns(n) || !n.InStatus || m.Primary.Tracks(n) {
		return nil
	}
	return n
}

// BehindFetchedStatus reports whether an address is behind a pointer to the status as it was fetched.
func (m *Memory) BehindFetchedStatus(addr *Node) bool {
	v := addr.Root.Initial
	return v != nil && v.Kind == KindSymbol && m.Primary.Owns(v.Node) && m.Primary.Encloses(v.Node)
}

// Touch notes a store at an address. If that is behind a pointer or a slice of the status, the field
// becomes unknown in every copy, since it is not known which of them share it:
//
//	old := w.DeepCopy()
//	w.Status.Nodes[i].Phase = "Draining"
//	if !equality.Semantic.DeepEqual(old.Status, w.Status) {
func (m *Memory) Touch(addr *Node) {
	holder := m.holderBehind(addr)
	if holder == nil {
		return
	}
	for _, c := range m.heap {
		if m.holderBehind(c.root) == nil {
			m.SetContent(c.root, m.withUnknown(c.value, holder))
		}
	}
}

// withUnknown returns a value in whose copies of the primary a part is unknown.
func (m *Memory) withUnknown(v *Value, part *Node) *Value {
	if base := v.Base(); base != part && part.Under(base) {
		return m.replace(v, part.Steps(base, nil), Unknown, Edit{})
	}
	for _, f := range v.Fields {
		if x := m.withUnknown(f.Value, part); x != f.Value {
			v = m.With(v, f.Name, x)
		}
	}
	return v
}
