// Package deletion follows a reconciler's finalizers: which a pass adds and removes, whether that is stored, and
// whether the primary is deleting by then.
//
// It does so in a run of its own. The run for the status joins deletion paths freely, and paths that differ only
// in metadata. This one keeps just those apart, and enters only the code that bears on them, so it is short.
package deletion

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/interp"
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/kube"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// A Model is the [interp.FinalizerSemantics] of such a run.
type Model struct {
	*kube.Model
	scope *Scope
	// names are the finalizers that any path has tested or edited.
	names []trace.FinalizerName
	// hasty is set once an edit that names no finalizer was taken to be of those that had been met so far.
	hasty bool
	// lists holds the lists that the pass has made, by the node that names each.
	lists map[*sym.Node]*list
	made  map[derivation]*list
	// lookups holds the calls whose result is nil if an object has no owner, by the node that names that result.
	lookups map[*sym.Node]*trace.Step
}

// New adds finalizers to a model, and installs that. The names are those that an earlier run has learned, if any.
func New(k *kube.Model, scope *Scope, names []trace.FinalizerName) *Model {
	m := &Model{Model: k, scope: scope, names: names, lists: map[*sym.Node]*list{}, made: map[derivation]*list{}, lookups: map[*sym.Node]*trace.Step{}}
	k.Machine.Semantics = m
	return m
}

// Call implements [interp.Semantics].
func (m *Model) Call(c *interp.Call) ([]*interp.State, bool) {
	s := c.State
	of(s).resolved = c.Func != nil
	if of(s).Stored == nil || m.Machine.Code.Declared[c.Callee.Name] != nil {
		out, ok := m.Model.Call(c)
		// A pass that does not find its primary has no finalizers to follow.
		return slices.DeleteFunc(out, func(s *interp.State) bool { return of(s).Exempt == trace.NotFetched }), ok
	}
	switch c.Model().Effect {
	case ir.Finalizer:
		if m.isCopy(s, c.Object()) {
			return m.callHelper(c), true
		} else if _, may := m.NamesPrimary(c); may && m.Primary.IsType(c.Object().TypeName()) && model.UseOfList(c.Name()) != model.ReadsList {
			m.lose(s, c.At) // it may be the primary, fetched in a way that is not followed
		} else if model.UseOfList(c.Name()) == model.AddsToList {
			s.Record(c.At, trace.HoldOther{Kind: c.Object().TypeName()})
		}
	case ir.Search, ir.Seen:
		if out, ok := m.Unentered(c); ok {
			return out, true
		}
	case ir.Get:
		return m.get(c), true
	case ir.Create, ir.Update, ir.UpdateCopy, ir.Apply, ir.PatchByName, ir.PatcherPatch, ir.CreateOrUpdate, ir.CreateOrPatch,
		ir.SubUpdate, ir.SubPatch, ir.UpdateStatus, ir.Housekeeping, ir.Delete:
		if out, ok := m.write(c); ok {
			return out, true
		}
	case ir.NoEffect:
		if c.Callee.Name == model.FinalizeAll && m.isCopy(s, c.Arg(1)) && addressIn(c.Arg(1)) != nil {
			return m.finalizeAll(c, addressIn(c.Arg(1))), true
		}
		if slices.Equal(c.Callee.Results, []ir.Sort{ir.SortBool}) && speaksOfPause(c.Name()) && m.isGiven(c) && !m.scope.has(c.Func, testsDeletion) {
			return c.Succeed(s.Fresh(c.At, 0).WithOrigin(trace.Origin{Kind: trace.FromPause, At: c.At})), true
		}
	}
	return m.Model.Call(c)
}

// speaksOfPause reports whether the name of a flag has a word for a pause, of whatever.
func speaksOfPause(name string) bool { return slices.ContainsFunc(ir.Words(name), ir.MeansPause) }

// Unentered implements [interp.FinalizerSemantics].
func (m *Model) Unentered(c *interp.Call) ([]*interp.State, bool) {
	s := c.State
	if of(s).Stored == nil {
		return nil, false
	} else if out, ok := m.callOnList(c); ok {
		return out, true
	} else if c.Model().Effect != ir.NoEffect {
		return nil, false
	}
	unseen, given := c.Func == nil && !c.Callee.Harmless, m.isGiven(c)
	if unseen && given {
		if fn := m.Machine.Code.OnlyMethod(c.Callee, len(c.Args)); m.scope.has(fn, m.wanted(s)) && !c.At.Inside(fn) {
			of(s).resolved = true
			return c.EnterMethod(fn), true
		}
	}
	fallible := slices.Contains(c.Callee.Results, ir.SortError)
	writes := unseen || c.Func == nil && c.Callee.Remote || c.Func != nil && (c.Func.Traits&ir.Forwards != 0 || m.scope.has(c.Func, writesObject))
	entrust := trace.Entrust{
		MayStore: (writes && given || m.scope.has(c.Func, sendsData)) && m.isWaiting(s),
		MayTest: given && of(s).Deleting == trace.Maybe && (unseen || m.scope.has(c.Func, testsDeletion)) &&
			slices.ContainsFunc(c.Callee.Results, func(sort ir.Sort) bool { return sort != ir.SortError }),
	}
	if entrust.MayStore || entrust.MayTest {
		s.Record(c.At, entrust)
		of(s).entrusted = of(s).entrusted || entrust.MayStore
	}
	if given && m.scope.has(c.Func, usesFinalizers) {
		m.lose(s, c.At)
	}
	if c.Func != nil && c.Func.Traits&ir.Remote != 0 || c.Func == nil && (c.Callee.Remote || unseen && fallible && c.Callee.Method != "") {
		s.Record(c.At, trace.CallOut{Func: c.Func})
	}
	if findsOwner(c.Func) {
		m.lookups[s.RootAt(c.At, 0)] = s.Step(c.At, c.Name(), trace.StepClass{Kind: trace.LocalStep, Reasons: ir.NotFound})
	}
	return nil, false
}

// Enter implements [interp.Semantics]. The steps of a list that is not known are run in any order, so one that
// tests for deletion may not come first.
func (m *Model) Enter(s *interp.State, at trace.Site, fn *ir.Func) {
	if of(s).Stored != nil && !of(s).resolved && at.Repeats() && m.scope.has(fn, usesFinalizers|testsDeletion) {
		m.lose(s, at)
	}
}

// Equal implements [interp.Semantics].
func (m *Model) Equal(s *interp.State, t interp.Test) (interp.Outcomes, bool) {
	if of(s).Stored == nil {
		return m.Model.Equal(s, t)
	} else if t.X.Node.Under(m.Primary.Deletion) && t.Y.IsZero() {
		t.X = m.Primary.Deletion.Symbol() // w.DeletionTimestamp.Time.IsZero()
	} else if o, ok := m.compare(s, t); ok {
		return o, true
	}
	return m.Model.Equal(s, t)
}

// Explain implements [interp.Semantics].
func (m *Model) Explain(o interp.Outcomes, t interp.Test) interp.Outcomes {
	switch n := t.X.Node; {
	case m.lookups[n] != nil && t.Y.IsZero():
		return o.With(0, trace.Origin{Kind: trace.FromFailure, Step: m.lookups[n], At: t.At})
	case t.Y.Kind == sym.KindTrue && m.Primary.Owns(n) && !n.InStatus && speaksOfPause(n.Name):
		return o.WithBoth(trace.Provenance{{Kind: trace.FromPause, At: t.At}})
	}
	return m.Model.Explain(o, t)
}

// lose gives up on the finalizers of some paths.
func (m *Model) lose(s *interp.State, at trace.Site) {
	if !of(s).lost {
		of(s).lost = true
		s.Record(at, trace.LoseFinalizers{})
	}
}

// isCopy reports whether a value is a copy of the primary, or points to one or to its metadata. Another object
// that was given the same metadata is none.
func (m *Model) isCopy(s *interp.State, v *sym.Value) bool {
	if v.Kind == sym.KindPointer && v.Node.Name == objectMeta {
		v = v.Node.Parent.Pointer()
	}
	return s.Deref(v).Base() == m.Primary.Object
}

// shows reports whether a value has the primary's metadata, or points to that.
func (m *Model) shows(s *interp.State, v *sym.Value) bool {
	return m.isCopy(s, v) || s.Deref(v).Base() == m.Primary.Object.Child(objectMeta)
}

// isGiven reports whether a callee can get at the primary's metadata.
func (m *Model) isGiven(c *interp.Call) bool {
	s := c.State
	return c.HoldsPrimary() || slices.ContainsFunc(c.Args, func(v *sym.Value) bool {
		return m.shows(s, v) || s.Reaches(v) || v.Is(m.Primary.Deletion) || m.listOf(v) != nil
	})
}
