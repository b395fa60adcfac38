package deletion

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/interp"
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

const objectMeta, finalizersField = "ObjectMeta", "Finalizers"

// A list is the finalizers that the primary was fetched with, after some edits. In memory it is the symbol of
// its node, so that it is copied, fetched and compared along with the rest of an object.
type list struct {
	node  *sym.Node
	edits []trace.FinalizerEdit
}

// A derivation makes one list from another.
type derivation struct {
	from *list
	edit trace.FinalizerEdit
}

// id is 0 for the list as fetched, and 1 for one that is not known.
func (l *list) id() uint64 {
	if l == nil {
		return 1
	}
	return sym.Bit(len(l.edits) > 0) * (uint64(l.node.ID) + 2)
}

func finalizersIn(object *sym.Value) *sym.Value {
	return object.Field(objectMeta).Field(finalizersField)
}

// listOf returns the list that a value is, or nil.
func (m *Model) listOf(v *sym.Value) *list {
	if v.Kind != sym.KindSymbol {
		return nil
	}
	if n := v.Node; m.lists[n] == nil && n.Name == finalizersField && m.Primary.Owns(n) && n.Parent == m.Primary.Object.Child(objectMeta) {
		m.lists[n] = &list{node: n}
	}
	return m.lists[v.Node]
}

// stored returns the list that the API server has, or nil.
func (m *Model) stored(s *interp.State) *list { return m.listOf(finalizersIn(of(s).Stored)) }

// with returns a list after an edit.
func (m *Model) with(l *list, edit trace.FinalizerEdit) *list {
	key := derivation{l, edit}
	if slices.Contains(l.edits, edit) {
		return l
	} else if m.made[key] == nil {
		m.made[key] = &list{m.Machine.Table.NewRoot(), withEdit(l.edits, edit)}
		m.lists[m.made[key].node] = m.made[key]
	}
	return m.made[key]
}

// holds says whether a list, which may be nil, has a finalizer.
func (p *pass) holds(l *list, name trace.FinalizerName) trace.Truth {
	if l == nil {
		return trace.Maybe
	}
	for _, e := range l.edits {
		if e.Name == name {
			return truth(e.Adds)
		}
	}
	return p.began(name)
}

// split divides a state by whether a list has a finalizer.
func (m *Model) split(s *interp.State, l *list, name trace.FinalizerName, at trace.Site) interp.Outcomes {
	m.mention(s, name, at)
	known := of(s).holds(l, name)
	o := s.Possibly(known != trace.No, known != trace.Yes)
	for edge, taken := range o.Taken {
		if known == trace.Maybe && l != nil {
			of(taken.State).learn(name, edge == 0)
		}
	}
	return o.WithBoth(trace.Provenance{{Kind: trace.FromFinalizers, At: at}})
}

// mention notes a finalizer. A computed name may be any other, so a path that has both is lost.
func (m *Model) mention(s *interp.State, name trace.FinalizerName, at trace.Site) {
	m.names = trace.With(m.names, name)
	if slices.ContainsFunc(slices.Concat(of(s).had, of(s).lacked), func(other trace.FinalizerName) bool { return (other.Text == "") != (name.Text == "") }) {
		m.lose(s, at)
	}
}

// changes returns the edits that make one list differ from another.
func (m *Model) changes(s *interp.State, from, to *list) []trace.FinalizerEdit {
	return trace.Without(to.edits, func(e trace.FinalizerEdit) bool { return of(s).holds(from, e.Name) == truth(e.Adds) })
}

func (m *Model) differ(s *interp.State, a, b *list) bool {
	return len(m.changes(s, a, b))+len(m.changes(s, b, a)) > 0
}

// isWaiting reports whether there is an edit that is not stored, and that a write may yet take.
func (m *Model) isWaiting(s *interp.State) bool {
	p, stored := of(s), m.stored(s)
	if p.lost || len(m.changes(s, stored, &list{edits: p.edits})) == 0 {
		return false
	} else if !p.dropped {
		return true
	}
	for _, v := range s.Variables {
		if v.Base() == m.Primary.Object && m.listOf(finalizersIn(v)) != stored {
			return true
		}
	}
	return false
}

// nameOf returns the finalizer that a string names.
func nameOf(s *interp.State, v *sym.Value) trace.FinalizerName {
	switch v = s.Deref(v); {
	case v.Kind == sym.KindString:
		return trace.FinalizerName{Text: v.Text}
	case v.Kind == sym.KindSymbol && v.Node.Global != "":
		return trace.FinalizerName{Text: ir.TypeName(v.Node.Global).Short(), Variable: true}
	case v.Kind == sym.KindSymbol && v.Node.Root == s.Primary.Receiver && v.Node.Parent != nil:
		return trace.FinalizerName{Text: v.Node.String(), Variable: true}
	}
	return trace.FinalizerName{}
}

// compare decides a test of an element of a list, or of its length. A loop that looks for a name is taken to
// come to that element at once, if there is one:
//
//	for _, f := range w.Finalizers {
//		if f == name {
func (m *Model) compare(s *interp.State, t interp.Test) (interp.Outcomes, bool) {
	if isElement(t.Y) {
		t.X, t.Y = t.Y, t.X
	}
	p, x, y := of(s), m.counted(t.X), m.counted(t.Y)
	switch {
	case isElement(t.X) && !isElement(t.Y) && p.searched != nil:
		name := nameOf(s, t.Y)
		p.sought = trace.With(p.sought, name)
		return m.split(s, p.searched, name, t.At), true
	case x != nil && y != nil:
		return s.Certainly(!m.differ(s, x, y)), true
	case x == nil || !t.Y.IsZero():
		return interp.Outcomes{}, false
	case slices.ContainsFunc(m.names, func(name trace.FinalizerName) bool { return p.holds(x, name) == trace.Yes }):
		return s.Certainly(false), true
	}
	o := s.Possibly(true, !p.bare)
	of(o[0].State).bare = p.bare || len(x.edits) == 0
	return o, true
}

func isElement(v *sym.Value) bool {
	return v.Kind == sym.KindSymbol && v.Node.Listed && v.Provenance.Kinds()&trace.FromFinalizers != 0
}

// counted returns the list whose length a value is, or nil.
func (m *Model) counted(v *sym.Value) *list {
	if v.Kind != sym.KindSymbol || v.Node.Name != trace.Length {
		return nil
	}
	return m.listOf(v.Node.Parent.Symbol())
}

// SearchFinalizers implements [interp.FinalizerSemantics].
func (m *Model) SearchFinalizers(s *interp.State, bound *sym.Value) bool {
	l := m.counted(bound)
	if l != nil || sym.Flowing(bound).Kinds()&trace.FromFinalizers != 0 {
		of(s).searched, of(s).sought = l, nil
	}
	return l != nil
}

// DeepEqual implements [interp.Semantics].
func (m *Model) DeepEqual(s *interp.State, x, y *sym.Value, at trace.Site) interp.Outcomes {
	if of(s).Stored == nil {
		return m.Model.DeepEqual(s, x, y, at)
	} else if a, b := m.listOf(x), m.listOf(y); a != nil && b != nil {
		return s.Certainly(!m.differ(s, a, b))
	} else if !m.shows(s, x) || !m.shows(s, y) {
		return m.Model.DeepEqual(s, x, y, at)
	}
	a, b := m.listOf(s.Metadata(x, finalizersField, at)), m.listOf(s.Metadata(y, finalizersField, at))
	return s.Possibly(a == nil || b == nil || !m.differ(s, a, b), true)
}
