package finalizer

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// paths is the run that followed a reconciler's finalizers, ready to be searched.
type paths struct {
	*trace.Trace
	reconciler *trace.Reconciler
	pkg        *trace.Package
	graph      *trace.Successors
	// followed holds the events that some path comes to with the finalizers known.
	followed trace.EventSet
	sentLate trace.EventSet
	// removals are the edits that take a finalizer from a primary that was found to be deleting.
	removals []trace.FinalizerEdit
}

func pathsOf(pkg *trace.Package, r *trace.Reconciler) *paths {
	p := &paths{Trace: r.Deletion, reconciler: r, pkg: pkg, graph: r.Deletion.Successors()}
	p.followed = p.graph.Avoiding(trace.Is[trace.LoseFinalizers])
	p.sentLate = p.after(where(p, func(e *trace.Event, entrust trace.Entrust) bool {
		call := e.At.Instruction().Call
		return entrust.MayStore && e.At.Context.Deferred && call != nil && slices.Contains(call.Results, ir.SortError)
	}))
	for e, edit := range trace.All[trace.EditFinalizer](p.Trace) {
		if e.Deleting && !edit.Adds {
			p.removals = trace.With(p.removals, edit.FinalizerEdit)
		}
	}
	return p
}

// removalOf returns the first edit that removes a finalizer on deletion, if there is one.
func (p *paths) removalOf(name trace.FinalizerName) (trace.FinalizerEdit, bool) {
	if i := slices.IndexFunc(p.removals, func(e trace.FinalizerEdit) bool { return e.Name == name }); i >= 0 {
		return p.removals[i], true
	}
	return trace.FinalizerEdit{}, false
}

// where returns the events of one kind that match.
func where[W trace.What](p *paths, matches func(*trace.Event, W) bool) []*trace.Event {
	var found []*trace.Event
	for e, what := range trace.All[W](p.Trace) {
		if matches(e, what) {
			found = append(found, e)
		}
	}
	return found
}

// among returns the events of one kind that are in a set.
func among[W trace.What](p *paths, set trace.EventSet) []*trace.Event {
	return where(p, func(e *trace.Event, _ W) bool { return set.Has(e) })
}

// after returns all that can follow some events.
func (p *paths) after(events []*trace.Event) trace.EventSet {
	return p.graph.After(events, func(*trace.Event) bool { return false })
}

// An ending is how some paths leave the reconciler.
type ending struct {
	trace.EndPass
	// sentLate is set if a deferred call that can fail, and is not followed, was handed their edits.
	sentLate bool
}

// endsIn returns the endings in a set.
func (p *paths) endsIn(set trace.EventSet) []ending {
	var ends []ending
	for _, e := range among[trace.EndPass](p, set) {
		ends = append(ends, ending{e.What.(trace.EndPass), p.sentLate.Has(e)})
	}
	return ends
}

// mayStore reports whether an event hands an edit to code that may store it.
func mayStore(e *trace.Event) bool {
	entrust, ok := e.What.(trace.Entrust)
	return ok && entrust.MayStore
}

// placeOf returns where an edit is asked for. A helper that is handed the name only does as it is told.
func placeOf(e trace.FinalizerEdit) trace.Place { return e.At.PlaceAbout(e.Name.Text) }

// named returns a finalizer for a message.
func named(name trace.FinalizerName) string {
	if name.Text == "" || name.Variable {
		return "the finalizer"
	}
	return "finalizer " + name.Text
}

// within reports whether a site is a call, or is reached through it.
func within(at, call trace.Site) bool { return at.In(call.Context) == call }

// traitsAt returns those of the function that a site calls by name, or none.
func (p *paths) traitsAt(at trace.Site) ir.Traits {
	if call := at.Instruction().Call; call != nil {
		if fn := p.pkg.Program.Func(call.Name); fn != nil {
			return fn.Traits
		}
	}
	return 0
}
