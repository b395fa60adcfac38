package deletion

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/interp"
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// addressIn returns the address of the finalizers, given a pointer to an object or to its metadata. It may be nil.
func addressIn(object *sym.Value) *sym.Node {
	switch addr := object.Address(); {
	case addr == nil:
		return nil
	case addr.Name == objectMeta:
		return addr.Child(finalizersField)
	default:
		return addr.Descend(objectMeta, finalizersField)
	}
}

// callHelper runs a library's function that tests or edits the finalizers of a copy of the primary.
func (m *Model) callHelper(c *interp.Call) []*interp.State {
	s, addr, arg := c.State, addressIn(c.Object()), c.Args[len(c.Args)-1]
	switch use := model.UseOfList(c.Name()); {
	case addr == nil:
		m.lose(s, c.At)
		return c.Succeed()
	case use == model.SetsList:
		s.Put(addr, m.AssignFinalizers(s, c.At, addr, arg), s.Edit(c.At))
		return c.Succeed()
	case use == model.AddsToList, use == model.RemovesFromList:
		return m.edit(s, addr, trace.FinalizerEdit{Name: nameOf(s, arg), Adds: use == model.AddsToList, At: c.At}).Booleans()
	}
	return m.split(s, m.listOf(s.Load(addr)), nameOf(s, arg), c.At).Booleans()
}

// finalizeAll is controller-runtime's Finalizers.Finalize. It adds the registered finalizers in memory or, during
// deletion, runs and removes them. One computed name stands for all, and none is taken to edit the status.
func (m *Model) finalizeAll(c *interp.Call, addr *sym.Node) []*interp.State {
	var out []*interp.State
	for edge, living := range m.splitByDeletion(c.State, c.At).Taken {
		for lacks, taken := range m.split(living.State, m.listOf(living.State.Load(addr)), trace.FinalizerName{}, c.At).Taken {
			call, adds := *c, edge == 0
			call.State = taken.State
			updated := adds == (lacks == 1)
			if updated && !adds {
				out = append(out, call.Fail(interp.Remote)...)
			}
			m.edit(call.State, addr, trace.FinalizerEdit{Adds: adds, At: c.At})
			out = append(out, call.Succeed(call.State.With(sym.Zero, "Updated", sym.Bool(updated)))...)
		}
	}
	return out
}

// splitByDeletion divides a state into the paths on which the primary is not deleting, and those on which it is.
func (m *Model) splitByDeletion(s *interp.State, at trace.Site) interp.Outcomes {
	return s.Equal(interp.Test{X: m.Primary.Deletion.Symbol(), Y: sym.Zero, Literal: true, At: at})
}

// edit makes an edit of the list at an address. Its outcomes say whether that changed anything.
func (m *Model) edit(s *interp.State, addr *sym.Node, e trace.FinalizerEdit) interp.Outcomes {
	l := m.listOf(s.Load(addr))
	if l == nil {
		m.lose(s, e.At)
	}
	o := m.split(s, l, e.Name, e.At)
	if e.Adds {
		o = o.Negated()
	}
	if s := o[0].State; s != nil {
		if m.note(s, e); l != nil {
			s.Put(addr, m.with(l, e).node.Symbol(), s.Edit(e.At))
		}
	}
	return o
}

func (m *Model) note(s *interp.State, e trace.FinalizerEdit) {
	of(s).edits, of(s).dropped = withEdit(of(s).edits, e), false
	s.Record(e.At, trace.EditFinalizer{FinalizerEdit: e})
}

// AssignFinalizers implements [interp.FinalizerSemantics].
func (m *Model) AssignFinalizers(s *interp.State, at trace.Site, addr *sym.Node, v *sym.Value) *sym.Value {
	p := of(s)
	if p.Stored == nil || addr.Parent == nil || !m.isCopy(s, addr.Parent.Pointer()) {
		return v
	}
	before, after := m.listOf(s.Load(addr)), m.listOf(v)
	if before != nil && after == nil {
		after = m.rebuilt(s, before, v, at)
	}
	if p.sought = nil; before == nil || after == nil {
		m.lose(s, at)
		return v
	}
	for _, e := range m.changes(s, before, after) {
		// A copy may be emptied only to be compared or hashed, so that counts once it is sent.
		if isCarried := slices.Contains(p.edits, e); !isCarried && (!e.Clears || addr.Root.CopiedAt == nil) {
			m.note(s, e)
		}
	}
	return after.node.Symbol()
}

// rebuilt returns the list that the code has made of another by hand, or nil. The paths on which that changes
// nothing are left out, unless a test has shown them to be these.
//
//	w.Finalizers = append(w.Finalizers, name)
//	w.Finalizers = append(w.Finalizers[:i], w.Finalizers[i+1:]...)
//	w.Finalizers = kept
func (m *Model) rebuilt(s *interp.State, l *list, v *sym.Value, at trace.Site) *list {
	p, derived := of(s), sym.Flowing(v).Kinds()&trace.FromFinalizers != 0
	var added []trace.FinalizerName
	for _, item := range v.Items {
		if v.Kind == sym.KindSlice && !isElement(item) {
			added = append(added, nameOf(s, item))
		}
	}
	removed, clears := p.sought, false
	switch {
	case len(added) > 0:
		removed = nil
	case v.IsZero() || v.Kind == sym.KindSlice && !v.Partial && len(v.Items) == 0:
		if clears = len(removed) == 0; clears { // otherwise it is what a loop has kept
			if removed, m.hasty = m.names, true; removed == nil {
				removed = []trace.FinalizerName{{}}
			}
		}
	case !derived:
		return nil
	}
	if len(added)+len(removed) == 0 {
		return nil
	}
	for i, name := range slices.Concat(added, removed) {
		adds := i < len(added)
		if m.mention(s, name, at); p.holds(l, name) == trace.Maybe {
			p.learn(name, !adds)
		}
		if p.holds(l, name) != truth(adds) {
			l = m.with(l, trace.FinalizerEdit{Name: name, Adds: adds, Clears: clears, At: at})
		}
	}
	return l
}

// callOnList makes a call that is given a list, and only computes. Helpers for slices of strings have no
// graphs, so they go by their results and names:
//
//	if !containsString(w.Finalizers, name) {
//	w.Finalizers = slices.DeleteFunc(w.Finalizers, func(f string) bool { return f == name })
//	if sets.New(w.Finalizers...).Has(name) {
func (m *Model) callOnList(c *interp.Call) ([]*interp.State, bool) {
	s, i := c.State, slices.IndexFunc(c.Args, func(v *sym.Value) bool { return m.listOf(v) != nil })
	if i < 0 || len(c.Callee.Results) == 0 || slices.Contains(c.Callee.Results, ir.SortError) {
		return nil, false
	}
	l, use, isTest := m.listOf(c.Args[i]), model.UseOfList(c.Name()), slices.Equal(c.Callee.Results, []ir.Sort{ir.SortBool})
	var names []trace.FinalizerName
	for j, arg := range c.Args {
		if other := m.listOf(arg); j != i && other != nil && isTest {
			return s.Either().Booleans(), true // it compares two lists, and may say "same" or "changed"
		} else if j != i && (j > 0 || !c.Callee.Receiver) {
			names = append(names, namesIn(s, arg)...)
		}
	}
	switch {
	case len(names) == 0 && (use == model.CopiesList || c.Callee.Harmless && !isTest && model.IsSet(c.Callee.Result.Name)):
		// A set's Insert and Delete work in place, and are only seen where their results are used.
		return c.Succeed(c.Args[i]), true
	case len(names) == 0 && len(m.names) == 1:
		names = m.names // the helper has the name inside it
	case len(names) == 0:
		names, m.hasty = []trace.FinalizerName{{}}, true
	}
	switch {
	case isTest && use == model.LacksInList:
		return m.holdsAny(s, l, names, c.At, sym.Zero, sym.True), true
	case isTest:
		return m.holdsAny(s, l, names, c.At, sym.True, sym.Zero), true
	case use == model.IndexesList && len(c.Callee.Results) == 1:
		of(s).sought = names
		return m.holdsAny(s, l, names, c.At, &sym.Value{Kind: sym.KindIndex, Node: s.Opaque}, sym.Int(-1)), true
	case use == model.RemovesFromList && len(of(s).sought) > 0 && slices.ContainsFunc(c.Args, func(v *sym.Value) bool { return v.Kind == sym.KindIndex || v.Kind == sym.KindUnknown }):
		names = of(s).sought // slices.Delete(w.Finalizers, i, i+1)
	case use != model.AddsToList && use != model.RemovesFromList:
		return nil, false
	}
	return m.derive(c, l, names, use == model.AddsToList, false), true
}

// holdsAny returns one value if a list has any of some finalizers, and otherwise another.
func (m *Model) holdsAny(s *interp.State, l *list, names []trace.FinalizerName, at trace.Site, yes, no *sym.Value) []*interp.State {
	o := m.split(s, l, names[0], at)
	if rest := o[1].State; rest != nil && len(names) > 1 {
		o[1].State = nil
		return append(o.Return(yes, no), m.holdsAny(rest, l, names[1:], at, yes, no)...)
	}
	return o.Return(yes, no)
}

// derive returns from a call a list with, or without, some finalizers. A boolean result says whether it changed.
func (m *Model) derive(c *interp.Call, l *list, names []trace.FinalizerName, adds, changed bool) []*interp.State {
	if len(names) == 0 {
		results := make([]*sym.Value, len(c.Callee.Results))
		for i, sort := range c.Callee.Results {
			if results[i] = l.node.Symbol(); sort == ir.SortBool {
				results[i] = sym.Bool(changed)
			}
			results[i] = results[i].WithOrigin(trace.Origin{Kind: trace.FromFinalizers, At: c.At})
		}
		return c.Succeed(results...)
	}
	var out []*interp.State
	for edge, taken := range m.split(c.State, l, names[0], c.At).Taken {
		next, to, changes := *c, l, (edge == 0) != adds
		if next.State = taken.State; changes {
			to = m.with(l, trace.FinalizerEdit{Name: names[0], Adds: adds, At: c.At})
		}
		out = append(out, m.derive(&next, to, names[1:], adds, changed || changes)...)
	}
	return out
}

// namesIn returns the finalizers that an argument names: it is one, a slice of some, or a function that compares with some.
func namesIn(s *interp.State, v *sym.Value) []trace.FinalizerName {
	var names []trace.FinalizerName
	switch v.Kind {
	case sym.KindZero, sym.KindTrue, sym.KindInt:
	case sym.KindClosure:
		for i := 0; v.Func != nil && i < len(v.Func.Consts); i++ {
			if c := v.Func.Consts[i]; c.Kind == ir.ConstString && c.Text != "" {
				names = append(names, trace.FinalizerName{Text: c.Text})
			}
		}
		if names != nil {
			break
		}
		fallthrough
	case sym.KindSlice:
		for _, item := range v.Items {
			names = trace.With(names, nameOf(s, item))
		}
	default:
		names = append(names, nameOf(s, v))
	}
	return names
}
