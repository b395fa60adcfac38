package watch

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
)

// An update is how far some paths have got with an edit of the primary's metadata. There is none for a path that
// has done something else which may wake the object.
type update struct {
	// changes holds all that the paths have edited, and change what the edit at edit was to.
	changes, change trace.Changes
	edit, write     trace.Site
	key             string
	// stop is the branch that leaves because of the edit, by edge, and ret the return that ends the pass for it.
	stop *trace.Branch
	edge int
	ret  trace.Site
}

// ownUpdates reports the passes that count on their own update to bring the next, where the watch drops that:
//
//	if controllerutil.AddFinalizer(w, name) {
//		return ctrl.Result{}, r.Update(ctx, w)
//	}
func ownUpdates(pkg *trace.Package, r *trace.Reconciler, controllers []*trace.Controller) []report.Finding {
	drops := func(change trace.Changes) bool { return pkg.WakesItself(r, change) == trace.No }
	if slices.ContainsFunc(controllers, func(c *trace.Controller) bool { return c.Wraps(r) }) {
		return nil
	}
	var runs []*trace.Trace
	if r.Deletion != nil && drops(trace.FinalizerChange) {
		runs = append(runs, r.Deletion)
	}
	if trace.Has[trace.EditObject](&r.Trace) && (drops(trace.LabelChange) || drops(trace.AnnotationChange)) {
		runs = append(runs, &r.Trace)
	}
	var findings []report.Finding
	for _, run := range runs {
		for _, u := range unretriedUpdates(run) {
			if !drops(u.changes) || mayEditUnseen(pkg.Program, r, run, u) {
				continue
			}
			work := workLeft(run, u)
			if !work.IsValid() {
				continue
			}
			what := map[trace.Changes]string{trace.FinalizerChange: "a finalizer", trace.LabelChange: "a label", trace.AnnotationChange: "an annotation"}[u.change]
			findings = append(findings, report.Finding{
				ID: catalog.WatchOwnUpdate, At: u.ret.Place(), Subject: u.change.String(),
				Message: fmt.Sprintf("the pass stores %s and ends with no retry, but the watch on %s drops that update, so the rest of its work waits for another change", what, r.Kind),
				Path: slices.Concat(
					[]trace.Note{{At: u.write.Place(), Text: "the update"}, {At: work.Place(), Text: "this is left undone"}},
					watchNotes(controllers[0].On(ir.TypeName(r.Primary)), "the watch")),
			})
		}
	}
	return findings
}

// unretriedUpdates returns the updates after which a pass leaves, and asks for no retry.
func unretriedUpdates(run *trace.Trace) []update {
	var endings []update
	end := func(updates []update, e *trace.Event, final bool) {
		for _, u := range updates {
			if final && u.write.IsValid() && u.stop != nil && !e.Deleting {
				endings = trace.With(endings, u)
			}
		}
	}
	trace.Fold(&trace.Reconciler{Trace: *run}, []update{{}}, func(updates []update, e *trace.Event) []update {
		each := func(step func(*update)) []update {
			var next []update
			for _, u := range updates {
				step(&u)
				next = trace.With(next, u)
			}
			return next
		}
		edited := func(u *update, change trace.Changes, at trace.Site, key string) {
			if u.changes |= change; !u.edit.IsValid() {
				u.change, u.edit, u.key = change, at, key
			}
		}
		switch what := e.What.(type) {
		case trace.Write, trace.Work, trace.Escape, trace.Lend, trace.Entrust, trace.LoseFinalizers:
			return nil
		case trace.Took:
			if what.IsGuess() {
				return trace.Without(updates, func(u update) bool { return u.write.IsValid() })
			}
		case trace.Fail:
			return trace.Without(updates, func(u update) bool { return u.edit.IsValid() })
		case trace.EditObject:
			if what.Change == trace.GenerationChange {
				return nil
			}
			return each(func(u *update) { edited(u, what.Change, e.At, what.Key) })
		case trace.EditFinalizer:
			return each(func(u *update) {
				if u.changes |= trace.FinalizerChange; what.Adds && u.change != trace.FinalizerChange {
					u.change, u.edit = trace.FinalizerChange, e.At
				}
			})
		case trace.StoreFinalizer:
			if what.Adds {
				return each(func(u *update) { u.write = e.At })
			}
		case trace.WriteStatus, trace.SendStatus:
			return each(func(u *update) { u.changes |= trace.StatusChange })
		case trace.Outdate:
			if what.Status && what.Rest {
				return nil // without the subresource, a new status raises the generation
			}
			return each(func(u *update) {
				if what.Rest && u.edit.IsValid() && !u.write.IsValid() {
					u.write = e.At
				}
			})
		case trace.Return:
			var next []update
			for _, u := range updates {
				if u.leave(run, e.At) {
					next = trace.With(next, u)
				}
			}
			return next
		case trace.End:
			end(updates, e, what.Retry.Never())
		case trace.EndPass:
			end(updates, e, what.Final)
		}
		return updates
	})
	return endings
}

// leave takes an update through a return. It reports false if a caller has gone on past the helper that stopped for it.
func (u *update) leave(run *trace.Trace, ret trace.Site) bool {
	call := u.edit.In(ret.Context)
	if !call.IsValid() {
		return true
	}
	if u.stop != nil {
		if !u.ret.Context.EndsPass() {
			u.ret = ret
		}
		b, _ := deciding(ret, func(b *trace.Branch, _ int) bool { return slices.Contains(b.At.Inputs(), call) })
		return call.Block == ret.Block || b != nil
	}
	u.stop, u.edge = deciding(ret, func(b *trace.Branch, edge int) bool { return isBecauseOf(run, *u, b, edge) })
	if u.stop != nil {
		u.ret = ret
	}
	return true
}

// deciding returns a branch that passes a test, with the edge that alone leads to a return. It tests no error.
func deciding(ret trace.Site, test func(*trace.Branch, int) bool) (*trace.Branch, int) {
	for _, block := range ret.Context.Blocks {
		b := block.Branch
		if b == nil || b.TestsError {
			continue
		}
		for edge := range b.Edges {
			if b.Edges[1-edge].Taken && b.Controls(edge, ret) && test(b, edge) {
				return b, edge
			}
		}
	}
	return nil, 0
}

// isBecauseOf reports whether an edge is taken because what an edit adds was missing, so that the next pass gets past it.
func isBecauseOf(run *trace.Trace, u update, b *trace.Branch, edge int) bool {
	call := u.edit.In(b.At.Context)
	madeIt := slices.Contains(b.At.Inputs(), call)
	if u.change == trace.FinalizerChange {
		return (madeIt || b.Controls(edge, u.edit)) && b.Edges[edge].Provenance.Kinds()&trace.FromFinalizers != 0
	}
	if b.Controls(edge, u.edit) {
		return findsMissing(u, b, edge)
	}
	// if changed := ensureLabels(w); changed {
	return madeIt && slices.ContainsFunc(run.Branches, func(inner *trace.Branch) bool {
		return inner.At.In(b.At.Context) == call &&
			(inner.Controls(0, u.edit) && findsMissing(u, inner, 0) || inner.Controls(1, u.edit) && findsMissing(u, inner, 1))
	})
}

// findsMissing reports whether an edge is taken when the label or annotation of an edit is absent, or has another value:
//
//	if w.Labels["tier"] != tier {
//	if _, ok := w.GetAnnotations()[key]; !ok {
func findsMissing(u update, b *trace.Branch, edge int) bool {
	fn, field := b.At.Context.Func, map[trace.Changes]string{trace.LabelChange: "Labels", trace.AnnotationChange: "Annotations"}[u.change]
	constant := func(op ir.Operand) (text string, ok bool) {
		if op >= 0 {
			return "", false
		}
		return fn.Consts[-op-1].Text, true
	}
	missingOn, reads := 1, false
	for _, at := range b.At.Inputs() {
		switch in := at.Instruction(); {
		case in.Op == ir.OpNot:
			missingOn = 1 - missingOn
		case in.Op == ir.OpCompare:
			if text, ok := constant(in.Args[1]); (ok && text == "") == (in.Relation == ir.Equal) {
				missingOn = 1 - missingOn
			}
		case in.Op == ir.OpLookup, in.Call != nil && strings.HasSuffix(string(in.Call.Name), "meta/v1.Has"+strings.TrimSuffix(field, "s")):
			if key, ok := constant(in.Args[1]); ok && u.key != "" && key != u.key {
				return false
			}
			reads = reads || in.Call != nil || in.Field != nil && in.Field.Name == field
		case in.Call != nil && strings.HasSuffix(string(in.Call.Name), ".Get"+field):
			reads = true
		}
	}
	return reads && edge == missingOn
}

// mayEditUnseen reports whether a call that was not entered may have changed the spec before the write, and so
// raised the generation: any of the project's in the branch that leaves, and elsewhere one that takes the primary and
// cannot fail, unlike a validation.
//
//	w.Default()
func mayEditUnseen(program *ir.Program, r *trace.Reconciler, run *trace.Trace, u update) bool {
	entered := map[trace.Site]bool{}
	for _, ctx := range run.Contexts {
		entered[ctx.Caller] = true
	}
	for _, ctx := range run.Contexts {
		for b, block := range ctx.Func.Blocks {
			for i, in := range block.Instrs[:ctx.Blocks[b].Reached] {
				at := trace.Site{Context: ctx, Block: int32(b), Index: int32(i)}
				if in.Op != ir.OpCall || in.Call.Harmless || in.Call.Model.Effect != ir.NoEffect || len(in.Args) == 0 || entered[at] || !at.LeadsTo(u.write) {
					continue
				}
				fn := program.Func(in.Call.Name)
				if u.stop.Controls(u.edge, at) || fn != nil && fn.Proof == ir.Unproven && slices.Contains(fn.Objects, ir.TypeName(r.Primary)) && !fn.Fallible {
					return true
				}
			}
		}
	}
	return false
}

// workLeft returns something that a pass does for an object that is not being deleted, once it gets past the branch.
func workLeft(run *trace.Trace, u update) trace.Site {
	for _, e := range run.Events {
		switch e.What.(type) {
		case trace.Write, trace.Work, trace.WriteStatus, trace.SendStatus:
			if !e.Deleting && !e.At.Context.Deferred && u.stop.At.LeadsTo(e.At) && !u.stop.Controls(u.edge, e.At) {
				return e.At
			}
		}
	}
	return trace.Site{}
}
