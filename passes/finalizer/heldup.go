package finalizer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
)

// An obstacle is an edge that is taken because another object is missing, or for a pause.
type obstacle struct {
	branch *trace.Branch
	edge   int
	// lookup is the step that did not find the object, and nil for a pause.
	lookup *trace.Step
	// sure is set if the edge is taken for nothing but NotFound.
	sure   bool
	events []*trace.Event
}

// heldUp reports the exits that keep a deleting object from the code that removes its finalizer.
func (p *paths) heldUp() []report.Finding {
	var barring []*obstacle
	for _, o := range p.obstacles() {
		if _, ok := p.barred(o); ok {
			barring = append(barring, o)
		}
	}
	var findings []report.Finding
	for _, o := range barring {
		if slices.ContainsFunc(barring, func(other *obstacle) bool { return p.supersedes(other, o) }) {
			continue
		}
		removal, _ := p.barred(o)
		f := report.Finding{ID: catalog.FinalizerBlocked, At: o.exit(), Exit: true}
		f.Path = []trace.Note{{At: placeOf(removal), Text: "it is only removed here"}}
		stays := fmt.Sprintf("a deleted %s keeps %s", p.reconciler.Kind, named(removal.Name))
		if o.lookup == nil {
			f.Subject, f.Cause = "pause", "it is paused or suspended"
			f.Message = "this exit for a pause comes before the deletion is handled, so " + stays + " until it is resumed"
			findings = append(findings, f)
			continue
		}
		missing := p.missing(o.lookup)
		f.Subject, f.Cause, f.Strength = o.lookup.Name, missing, report.InputRefused
		f.Path = append([]trace.Note{{At: o.lookup.At.Place(), Text: "it is looked up here"}}, f.Path...)
		if p.isFinal(o) {
			f.ID, f.Message = catalog.FinalizerStuck, fmt.Sprintf("if %s, the pass ends with no retry before the deletion is handled, so %s for ever", missing, stays)
		} else {
			f.Message = fmt.Sprintf("while %s, the pass ends before the deletion is handled, so %s", missing, stays)
		}
		findings = append(findings, f)
	}
	return findings
}

func (p *paths) obstacles() []*obstacle {
	var all []*obstacle
	for e, took := range trace.All[trace.Took](p.Trace) {
		o := obstacle{branch: took.Branch, edge: took.Edge}
		switch failure := took.Provenance.Direct(trace.FromFailure); {
		case !p.followed.Has(e):
			continue
		case failure != nil && took.Reasons&ir.NotFound != 0 && (failure.Step.Kind == trace.ReadStep || isOwnerLookup(failure.Step)):
			o.lookup, o.sure = failure.Step, took.Reasons == ir.NotFound
		case failure != nil || took.Provenance.Direct(trace.FromPause) == nil || !took.Branch.IsBody(took.Edge):
			continue
		}
		i := slices.IndexFunc(all, func(x *obstacle) bool {
			return x.branch == o.branch && x.edge == o.edge && x.lookup == o.lookup && x.sure == o.sure
		})
		if i < 0 {
			i, all = len(all), append(all, &o)
		}
		all[i].events = append(all[i].events, e)
	}
	return all
}

// isOwnerLookup reports whether a step is a helper that returns nil, and no error, if nothing refers to the object.
func isOwnerLookup(step *trace.Step) bool {
	return step.Kind == trace.LocalStep && step.Reasons == ir.NotFound
}

// barred returns a removal that lies beyond an obstacle, if a deleting object with that finalizer can come to the
// obstacle and then gets to no removal.
func (p *paths) barred(o *obstacle) (trace.FinalizerEdit, bool) {
	// Under the test for deletion it is a wait for something, or cleanup that has failed.
	if !slices.ContainsFunc(o.events, func(e *trace.Event) bool { return !e.Deleting }) || !slices.ContainsFunc(p.removals, o.precedes) {
		return trace.FinalizerEdit{}, false
	}
	ahead := p.after(o.events)
	if p.supplies(o) || p.isKeptAlive(o) || among[trace.LoseFinalizers](p, ahead) != nil || where(p, func(e *trace.Event, what trace.Entrust) bool { return ahead.Has(e) && what.MayTest }) != nil {
		return trace.FinalizerEdit{}, false
	}
	ends := p.endsIn(ahead)
	for _, removal := range p.removals {
		removes := where(p, func(e *trace.Event, edit trace.EditFinalizer) bool {
			return ahead.Has(e) && edit.Name == removal.Name && !edit.Adds
		})
		holds := func(end ending) bool { return end.Deleting != trace.No && p.mayHold(end, removal.Name, o) }
		if o.precedes(removal) && removes == nil && slices.ContainsFunc(ends, holds) && !p.isRemovedForOthers(removal) {
			return removal, true
		}
	}
	return trace.FinalizerEdit{}, false
}

// isRemovedForOthers reports whether the package also takes a finalizer from objects that are not being reconciled,
// as the controller of a parent does for its dependents before it lets that go.
func (p *paths) isRemovedForOthers(removal trace.FinalizerEdit) bool {
	var own []trace.Place
	for _, r := range p.pkg.Reconcilers {
		for _, f := range r.Finalizers {
			own = append(own, f.Removed...)
		}
	}
	for _, fn := range p.Contexts[0].Func.Package().Funcs {
		isName := func(op ir.Operand) bool {
			return op < 0 && fn.Consts[-op-1].Text == removal.Name.Text && removal.Name.Text != ""
		}
		for _, b := range fn.Blocks {
			for _, in := range b.Instrs {
				if in.Op == ir.OpCall && in.Call.Model.Effect == ir.Finalizer && slices.ContainsFunc(in.Args, isName) && !fn.InTest() &&
					model.UseOfList(ir.TypeName(in.Call.Name).Short()) == model.RemovesFromList &&
					!slices.Contains(own, p.pkg.Source.PlaceIn(fn, in.Pos)) {
					return true
				}
			}
		}
	}
	return false
}

// isKeptAlive reports whether a finalizer may keep the missing object for those that use it. This reconciler adds
// one to that kind, or the kind's own, in this package, can hold it back in deletion although nothing has failed.
func (p *paths) isKeptAlive(o *obstacle) bool {
	kind := p.kindOf(o.lookup)
	if kind == "" {
		return false
	}
	return where(p, func(_ *trace.Event, hold trace.HoldOther) bool { return hold.Kind == kind }) != nil || slices.ContainsFunc(p.pkg.Reconcilers, func(r *trace.Reconciler) bool {
		if r.Primary != string(kind) || r.Deletion == nil || r == p.reconciler {
			return false
		}
		for _, end := range trace.All[trace.EndPass](r.Deletion) {
			holds := func(f trace.Finalizer) bool { return f.OnDeletion && end.Stored[f.Name] != trace.No }
			if end.Deleting == trace.Yes && end.Failure == nil && slices.ContainsFunc(r.Finalizers, holds) {
				return true
			}
		}
		return false
	})
}

// supplies reports whether the pass may make the missing object, so that the next one gets further.
func (p *paths) supplies(o *obstacle) bool {
	if o.lookup == nil {
		return false
	}
	writes := where(p, func(e *trace.Event, write trace.Write) bool {
		return o.branch.Controls(o.edge, e.At) && !strings.HasPrefix(write.Step.Name, "Delete")
	})
	return writes != nil || where(p, func(e *trace.Event, _ trace.Work) bool {
		traits := p.traitsAt(e.At)
		return o.branch.Controls(o.edge, e.At) && traits&ir.WritesAPI != 0 && traits&ir.WritesStatus == 0
	}) != nil
}

// mayHold reports whether an object that leaves by an obstacle can have a finalizer. An object can be deleted after a
// pass has found it. An owner reference is rarely taken away, so there the finalizer must be added ahead of the test.
func (p *paths) mayHold(end ending, name trace.FinalizerName, o *obstacle) bool {
	if o.lookup == nil && end.Failure != nil {
		return false // a check that refuses a paused object is no pause
	} else if o.lookup == nil || !isOwnerLookup(o.lookup) {
		return end.Stored[name] != trace.No
	}
	return end.Stored[name] != trace.No && where(p, func(e *trace.Event, edit trace.EditFinalizer) bool {
		return edit.Adds && edit.Name == name && e.At.LeadsTo(o.lookup.At)
	}) != nil
}

// precedes reports whether the obstacle is on the way to a removal.
func (o *obstacle) precedes(removal trace.FinalizerEdit) bool {
	at := o.branch.At
	return at.LeadsTo(removal.At) || at.Repeats() && removal.At.Repeats()
}

// supersedes reports whether one obstacle is a better place than another for what both have in common. That is the
// test for NotFound itself, in the outermost function that does not merely run a list of steps.
func (p *paths) supersedes(o, other *obstacle) bool {
	if o == other || (o.lookup == nil) != (other.lookup == nil) {
		return false
	}
	rank := func(o *obstacle) int {
		ctx := o.branch.At.Context
		if ctx.Flow.InLoop(o.branch.At.Block) {
			return -1 << 10
		}
		return -ctx.Depth
	}
	if o.lookup == nil {
		follows := func(a, b *obstacle) bool { return slices.ContainsFunc(b.events, p.after(a.events).Has) }
		return rank(o) > rank(other) && (follows(o, other) || follows(other, o))
	}
	if !within(o.lookup.At, other.lookup.At) && !within(other.lookup.At, o.lookup.At) {
		return false
	}
	return o.sure && !other.sure || o.sure == other.sure && rank(o) > rank(other)
}

// isFinal reports whether no retry follows an obstacle. Exits for other errors, of that step or another, do not count.
func (p *paths) isFinal(o *obstacle) bool {
	ends := slices.DeleteFunc(p.endsIn(p.after(o.events)), func(end ending) bool {
		own := end.Failure != nil && (within(o.lookup.At, end.Failure.At) || within(end.Failure.At, o.lookup.At))
		return end.Deleting == trace.No || own && end.Reasons&ir.NotFound == 0 || !own && end.Failure != nil && end.Failure.Kind != trace.BuiltStep
	})
	return len(ends) > 0 && !slices.ContainsFunc(ends, func(end ending) bool { return !end.Final })
}

// exit returns the first return that only the obstacle leads to, or else its branch.
func (o *obstacle) exit() trace.Place {
	ctx := o.branch.At.Context
	blocks := o.branch.Exclusive(o.edge)
	for _, b := range blocks {
		last := trace.Site{Context: ctx, Block: b, Index: int32(len(ctx.Func.Blocks[b].Instrs)) - 1}
		// A return for a further failure, such as that of a status write, is not the one.
		under := ctx.Blocks[ctx.Func.Blocks[b].Idom].Branch
		if ctx.Blocks[b].Returned && (under == nil || under == o.branch || !under.TestsError || !ctx.Func.Blocks[b].Body) {
			return last.Place()
		}
	}
	return o.branch.At.Place()
}

// missing says in words that a lookup finds nothing.
func (p *paths) missing(lookup *trace.Step) string {
	if isOwnerLookup(lookup) {
		return lookup.Name + " finds nothing"
	}
	if kind := p.kindOf(lookup); kind != "" {
		return "the " + kind.Short() + " is missing"
	}
	return "what " + lookup.Name + " reads is missing"
}

// kindOf returns the kind that a lookup, which may be nil, gets. It returns "" unless that is known to be one.
func (p *paths) kindOf(lookup *trace.Step) ir.TypeName {
	var kinds []ir.TypeName
	for e, fetch := range trace.All[trace.Fetch](p.Trace) {
		if lookup != nil && within(e.At, lookup.At) {
			kinds = trace.With(kinds, fetch.Object.Type)
		}
	}
	if len(kinds) != 1 {
		return ""
	}
	return kinds[0]
}
