package watch

import (
	"cmp"
	"fmt"
	"go/ast"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
	"github.com/reconcilelint/reconcilelint/internal/report/fix"
)

// waits reports the exits that wait for another object, where neither a retry nor a watch ends the wait.
func waits(f *fix.Fixer, r *trace.Reconciler, controllers []*trace.Controller) []report.Finding {
	if !slices.ContainsFunc(r.Exits, func(e *trace.Exit) bool { return e.Retry.Never() && e.Exempt == trace.NotExempt }) {
		return nil
	}
	var findings []report.Finding
	all := r.Waits()
	for _, e := range r.Exits {
		if !e.Retry.Never() || e.Class == trace.Failure {
			continue
		}
		// A pass that stops for either of two objects is woken by a watch on one.
		if slices.ContainsFunc(all[e], func(w trace.Wait) bool { return w.Kind != all[e][0].Kind && isSeen(w, controllers) }) {
			continue
		}
		for _, w := range all[e] {
			switch watches := controllers[0].On(w.Kind); {
			case isSeen(w, controllers), isPolled(w, all), !givesUp(r, e, w), decides(w):
			case w.Created && (e.Changed || r.Finalizers != nil) && f.Engine.WakesItself(r, trace.StatusChange) != trace.No:
			case len(watches) > 0:
				findings = append(findings, statusFiltered(e, w, watches))
			case !isIncidental(f, r, w) && (!w.Listed || !isShared(f.Engine, r, w.At)):
				findings = append(findings, unwatched(r, e, w, controllers[0]))
			}
		}
	}
	return findings
}

func statusFiltered(e *trace.Exit, w trace.Wait, watches []trace.Watch) report.Finding {
	kind, filter := w.Kind.Short(), "its filter"
	if watches[0].Shared.Passing(trace.StatusChange) == trace.No {
		filter = "the controller's event filter"
	}
	return report.Finding{
		ID: catalog.WatchStatusFiltered, At: watches[0].At, Subject: kind,
		Message: fmt.Sprintf("a pass waits for the status of %s with no retry, and the watch on it drops status updates through %s", one(w.Kind), filter),
		Path:    []trace.Note{{At: w.At.Place(), Text: "the status is read here"}, {At: placeOf(e, w), Text: "the pass ends here"}},
	}
}

func unwatched(r *trace.Reconciler, e *trace.Exit, w trace.Wait, c *trace.Controller) report.Finding {
	kind := w.Kind.Short()
	cause, strength := "it waits for the status of "+one(w.Kind), report.ChildUnhealthy
	if w.Created {
		cause = "it has created " + one(w.Kind)
	} else if w.Missing {
		cause, strength = one(w.Kind)+" is not found", report.InputRefused
	}
	return report.Finding{
		ID: catalog.WatchUnwatched, At: placeOf(e, w), Subject: kind, Exit: true, Cause: cause, Strength: strength,
		Message: fmt.Sprintf("the pass ends with no retry when %s, and nothing watches that kind, so the %s is not woken to go on", cause, r.Kind),
		Path:    []trace.Note{{At: w.At.Place(), Text: "it is read here"}, {At: c.At, Text: "the controller's watches"}},
	}
}

// placeOf returns the return that a wait leads to in the function that decides on it, or else the exit's own.
func placeOf(e *trace.Exit, w trace.Wait) trace.Place {
	if e.Class == trace.Waiting {
		return e.At
	}
	return cmp.Or(returnUnder(w.Branch, w.Edge), e.At)
}

// returnUnder returns the last return that only one edge of a branch leads to, if that is in the package.
func returnUnder(b *trace.Branch, edge int) trace.Place {
	ctx := b.At.Context
	for _, block := range slices.Backward(b.Exclusive(edge)) {
		if ctx.Blocks[block].Returned && ctx.IsOwn() {
			return trace.Site{Context: ctx, Block: block, Index: int32(len(ctx.Func.Blocks[block].Instrs)) - 1}.Place()
		}
	}
	return trace.Place{}
}

// isSeen reports whether some watch may end a wait.
func isSeen(w trace.Wait, controllers []*trace.Controller) bool {
	return slices.ContainsFunc(controllers, func(c *trace.Controller) bool { return c.Ending(w) != "" })
}

// isPolled reports whether another exit that waits for the same thing asks for a retry. The one that does not is
// then for a final state, or for a deadline that has passed.
func isPolled(w trace.Wait, all map[*trace.Exit][]trace.Wait) bool {
	for e, others := range all {
		// The backoff of a waiting exit is for a status write that has failed.
		polls := !e.Retry.Never() && (e.Retry.Kind != trace.Backoff || e.Class == trace.Failure)
		if polls && slices.ContainsFunc(others, func(o trace.Wait) bool {
			return o.Kind == w.Kind && o.Missing == w.Missing && (!w.Missing || o.At == w.At)
		}) {
			return true
		}
	}
	return false
}

// givesUp reports whether the pass would have more to do if a missing object were there, beyond editing or
// deleting that object itself.
func givesUp(r *trace.Reconciler, e *trace.Exit, w trace.Wait) bool {
	if !w.Missing || e.Reason != nil && e.Reason.GaveUp[trace.ToReady].IsValid() && e.Stored.Ready != trace.ReadyRaised {
		return true
	}
	var failures []*trace.Event
	for event := range trace.All[trace.Fail](&r.Trace) {
		if event.At.In(w.At.Context) == w.At {
			failures = append(failures, event)
		}
	}
	missing, anyway := r.Successors().After(failures, func(*trace.Event) bool { return false }), map[trace.Site]bool{}
	var work []trace.Site
	for _, event := range r.Events {
		write, writes := event.What.(trace.Write)
		_, works := event.What.(trace.Work)
		if (works || writes && write.Step.Object != w.Kind && write.Step.Parts != ir.FailsToDelete) && !event.Deleting && w.At.LeadsTo(event.At) {
			work, anyway[event.At] = append(work, event.At), anyway[event.At] || missing.Has(event)
		}
	}
	return slices.ContainsFunc(work, func(at trace.Site) bool { return !anyway[at] })
}

// isShared reports whether a site is in code that serves other reconcilers too. What that lists may be for them alone.
func isShared(pkg *trace.Package, r *trace.Reconciler, at trace.Site) bool {
	return !at.Context.IsOwn() || slices.ContainsFunc(pkg.Reconcilers, func(other *trace.Reconciler) bool {
		return other != r && slices.ContainsFunc(other.Contexts, func(ctx *trace.Context) bool { return ctx.Func == at.Context.Func })
	})
}

// isIncidental reports whether the absence of an object more likely means that it is gone than that it is to come:
// its name is not one that the primary's spec or the code gives.
func isIncidental(f *fix.Fixer, r *trace.Reconciler, w trace.Wait) bool {
	if !w.Missing || w.Created {
		return false
	}
	switch w.Name.Source {
	case trace.UnknownName:
		return true
	case trace.InputName:
		for p := w.Name.Symbol; p != nil; p = p.Parent {
			switch p.Name {
			case "Status", "ObjectMeta":
				return true
			case "Spec":
				return false
			}
		}
		// The fields of Kubernetes' own types are not followed, so a reference in the spec looks like one to an owner.
		if followsOwners(f, w.At.Place()) {
			return true
		}
	}
	return model.IsBuiltIn(ir.TypeName(r.Primary))
}

// followsOwners reports whether the function around a place has an owner reference in hand before it gets there.
func followsOwners(f *fix.Fixer, at trace.Place) bool {
	src := f.SourceAt(at.Pos)
	if src == nil {
		return true
	}
	decl := fix.Innermost[*ast.FuncDecl](src.PathTo(at.Pos))
	return decl == nil || fix.Has(decl, func(id *ast.Ident) bool {
		return id.Pos() < at.Pos && f.Info.TypeOf(id) != nil && model.IsOwnerReference(f.Info.TypeOf(id))
	})
}

// decides reports whether the branch of a wait does work of its own, and so has drawn its conclusion:
//
//	if apierrors.IsNotFound(err) {
//		return ctrl.Result{}, r.release(ctx, w)
func decides(w trace.Wait) bool {
	return !w.Created && w.Branch != nil && w.Branch.IsBody(w.Edge) && w.Branch.DidOn(w.Edge)&trace.Works != 0
}
