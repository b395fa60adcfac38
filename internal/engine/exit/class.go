package exit

import (
	"cmp"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/interp"
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// A leaving is one state at a return, with what the function's own branches say of it.
type leaving struct {
	*Classifier
	s       *interp.State
	at      trace.Site
	ctx     *trace.Context
	results []*sym.Value

	// deciding is the outermost open decision that gave up a goal, or nil if the path got past them all.
	deciding *interp.Decision
	// near is what the branch that leaves tested, and what the results say of their origin.
	near trace.Provenance
	// logged is an error log or Warning event in that branch, and child the type of an object written there.
	logged *trace.Site
	child  ir.TypeName
}

// reasonFor classes a return. It also returns the block from which the function would have gone on.
func (c *Classifier) reasonFor(s *interp.State, at trace.Site, results []*sym.Value) (why trace.Reason, from int32) {
	l := leaving{Classifier: c, s: s, at: at, ctx: at.Context, results: results}
	l.readBranches()
	if why.Child = l.child; l.deciding != nil {
		why.Branch, why.At, from = l.deciding.Branch, l.deciding.Branch.At, l.deciding.Branch.At.Block
	} else if l.logged != nil {
		from = at.Block
	}
	if why.Step = l.failedStep(); why.Step != nil {
		l.classFailure(&why)
		return why, why.Step.At.In(l.ctx).Block
	}
	l.class(&why)
	return why, from
}

// class classes a return for which no step has failed. The first case that holds decides.
func (l *leaving) class(why *trace.Reason) {
	ctx, d, other := l.ctx, l.deciding, l.near.Direct(trace.FromOtherStatus)
	switch {
	case l.logged != nil && (d != nil || !l.succeeds()):
		// log.Error(nil, "no such class"); return
		why.Class, why.Ground, why.At = trace.Failure, trace.ErrorLogged, *l.logged
	case d == nil && (other == nil || ctx.Depth > 0 && !l.succeeds() && !requeues(l.s, l.results)), l.hasRaisedReady():
		why.Class = trace.Done
	case slices.ContainsFunc(l.near, func(o *trace.Origin) bool {
		return o.Kind == trace.FromUnchanged && !o.Indirect && o.Path != nil && o.Path == l.Primary.ReadyField.AsPath()
	}):
		// if w.Status.Phase == "Ready" { return }
		why.Class, why.Ground = trace.Done, trace.AlreadySo
	case l.near.Direct(trace.FromFinalizers|trace.FromNoConditions) != nil, l.initializes() && l.s.Except(trace.Initialization, l.at):
		// if controllerutil.AddFinalizer(w, name) { return r.Update(ctx, w) }
		why.Class, why.Exempt = trace.Skip, trace.Housekeeping
	case l.near.Direct(trace.FromPause) != nil:
		// if w.Spec.Suspend { return }
		why.Class, why.Ground = trace.Skip, trace.Paused
	case other != nil && (d != nil || requeues(l.s, l.results)):
		// if child.Status.ReadyReplicas == 0 { return }
		why.Class, why.Ground, why.At = trace.Waiting, trace.NotReady, other.At
	case d == nil:
		why.Class = trace.Done
	case l.DependsOn(l.child):
		// if *child.Spec.Replicas != want { r.Update(ctx, child); return }
		why.Class, why.Ground = trace.Waiting, trace.WroteChild
	case l.alreadySo():
		// if meta.IsStatusConditionTrue(w.Status.Conditions, "Ready") { return }
		why.Class, why.Ground = trace.Done, trace.AlreadySo
	default:
		why.Class = trace.Skip
	}
}

// classFailure classes a return for the failure of why.Step.
func (l *leaving) classFailure(why *trace.Reason) {
	step := why.Step
	why.Class, why.Ground, why.At, why.Reasons = trace.Failure, trace.StepFailed, step.At, l.s.Reasons(step)
	switch {
	case step.Kind == trace.HousekeepingStep, l.underPause(step) && l.s.Except(trace.UnderPause, step.At):
		why.Exempt = trace.Housekeeping
	case why.Reasons&^(ir.Conflict|ir.AlreadyExists) == 0:
		// if apierrors.IsConflict(err) { return }
		why.Exempt = trace.Race
	case why.Reasons == ir.NotFound && (step.Reasons != ir.NotFound || returnedError(l.s, l.results) == nil):
		// if apierrors.IsNotFound(err) { return }
		why.Class, why.Ground = trace.Waiting, trace.NotFound
	}
}

// succeeds reports whether any path through the function sets observedGeneration or raises the ready condition.
func (l *leaving) succeeds() bool { return l.ctx.Did&trace.Succeeds != 0 }

// writesLater reports whether what matters is done after the function, for every return alike.
func (l *leaving) writesLater() bool { return l.Epilogue || l.s.DefersStatus() }

func (l *leaving) readBranches() {
	if l.deciding = l.findDeciding(); l.deciding != nil {
		for d := l.s.Decisions; d != l.deciding.Prev; d = d.Prev {
			if l.near, l.logged = l.near.Union(d.Provenance), cmp.Or(l.logged, d.Logged); d.Wrote != nil {
				l.child = cmp.Or(l.child, d.Wrote.Object)
			}
		}
		for d := l.deciding; d.Continues() || d.Prev.IsBody(); d = d.Prev {
			l.near = l.near.Union(d.Prev.Provenance)
		}
	} else if l.s.Decisions.IsBody() {
		l.logged = l.s.Decisions.Logged
	}
	for _, v := range l.results {
		if l.deciding != nil || !l.succeeds() {
			l.near = l.near.Union(v.Provenance.Only(trace.FromFailure | trace.FromOtherStatus | trace.FromPause | trace.FromFinalizers))
		}
	}
}

func (l *leaving) findDeciding() *interp.Decision {
	ctx, wanted := l.ctx, trace.Succeeds
	if !l.succeeds() {
		wanted = trace.WritesStatus | trace.EditsStatus
	}
	var found, body *interp.Decision
	for d := range l.s.Decisions.Outwards {
		if d.Branch.Edges[1-d.Edge].Always&trace.FromFailure != 0 && d.Failed() == nil {
			continue // to succeed is not to give up what a failure would have done
		}
		done := ctx.Between(d.Target(), l.at.Block)
		if !d.IsBody() && !ctx.Flow.Reaches(d.Other(), l.at.Block) && done&trace.Works != 0 {
			continue // it is the other edge that leaves early, and this one that does the work
		}
		forgone := ctx.Ahead(d.Other())
		if d.Weak && ctx.Flow.Reaches(d.Other(), d.Target()) {
			forgone = aheadOnly(ctx, d.Other(), d.Target()) // what follows where the edges meet is given up later, if at all
		}
		if forgone&wanted&^done != 0 && (found == nil || ctx.Ahead(d.Target())&wanted != ctx.Ahead(d.Other())&wanted) {
			found = d
		}
		if body == nil && d.IsBody() {
			body = d
		}
	}
	// Under "defer r.writeStatus(w)", any return from a branch is early if there was anything else left to do.
	if found == nil && body != nil && !l.succeeds() && l.writesLater() && ctx.Ahead(body.Other())&(trace.Works|trace.LooksUp|trace.EditsStatus) != 0 {
		return body
	}
	return found
}

// aheadOnly returns what is done in the blocks that can be reached from one and not from another, and that
// no failure after the first leads to.
func aheadOnly(ctx *trace.Context, from, other int32) trace.Action {
	var did trace.Action
	for b := range int32(len(ctx.Blocks)) {
		if more := ctx.Blocks[b].Onward; more&^did != 0 && ctx.Flow.Reaches(from, b) && !ctx.Flow.Reaches(other, b) && !underFailure(ctx, b, from) {
			did |= more
		}
	}
	return did
}

// underFailure reports whether a block handles a failure that is tested for in or after another.
func underFailure(ctx *trace.Context, block, since int32) bool {
	for blocks := ctx.Func.Blocks; block > since; block = blocks[block].Idom {
		if b := ctx.Blocks[blocks[block].Idom].Branch; b != nil && blocks[block].Body && b.EdgeTo(block).Always&trace.FromFailure != 0 {
			return true
		}
	}
	return false
}

// failedStep returns the step in the function, or below it, for whose failure the path leaves, or nil.
func (l *leaving) failedStep() *trace.Step {
	s, ctx := l.s, l.ctx
	var handled *trace.Step
	inHandler := false
	for d := s.Decisions; d != nil && handled == nil; d = d.Prev {
		if step := s.Handled(d); step != nil && step.At.Within(ctx) {
			handled, inHandler = step, d.IsBody() || s.Decisions.IsBody()
		}
	}
	switch err, near := returnedError(s, l.results), l.near.Direct(trace.FromFailure); {
	case handled != nil && handled.Kind == trace.HousekeepingStep:
		return handled
	case err != nil && err.IsFailure() && err.Err.Step.At.Within(ctx):
		if handled != nil || !l.isTrailing(err.Err.Step) {
			return err.Err.Step
		}
		s.Except(trace.TrailingStep, err.Err.Step.At)
	case handled != nil && (l.deciding != nil || l.logged != nil || !l.succeeds() || inHandler):
		return handled
	case near != nil && near.Step.At.Within(ctx):
		return near.Step
	}
	return nil
}

// isTrailing reports whether a step comes after the last thing that mattered, so that its failure adds no exit:
//
//	r.Status().Update(ctx, w)
//	return ctrl.Result{}, r.prune(ctx, w)
func (l *leaving) isTrailing(step *trace.Step) bool {
	call := step.At.In(l.ctx)
	return l.deciding == nil && step.Kind != trace.BuiltStep && call.Block == l.at.Block && !call.TouchesStatusAfter() &&
		(l.succeeds() || l.ctx.Depth == 0 && !l.writesLater())
}

// hasRaisedReady reports whether the path has made the ready condition True, and gives up nothing that stores that.
func (l *leaving) hasRaisedReady() bool {
	d := l.deciding
	return of(l.s).Ready == trace.ReadyRaised && (d == nil || !l.s.Decisions.InBody() ||
		l.ctx.Ahead(d.Other())&(trace.SetsGeneration|trace.WritesStatus)&^l.ctx.Between(d.Target(), l.at.Block) == 0)
}

// isPause reports whether there is a decision, and it leads into the body of a test for a pause.
func isPause(d *interp.Decision) bool {
	return d.IsBody() && d.Provenance.Direct(trace.FromPause) != nil
}

// underPause reports whether a step is in the branch that leaves for a pause:
//
//	if w.Spec.Suspend {
//		return ctrl.Result{}, r.scaleDown(ctx, w)
func (l *leaving) underPause(step *trace.Step) bool {
	d := l.deciding
	return isPause(d) && d.Failed() == nil && l.ctx.Ahead(d.Target())&trace.Succeeds == 0 && l.ctx.Flow.Dominates(d.Target(), step.At.In(l.ctx).Block)
}

// initializes reports whether the path leaves after setting a condition that it found absent to Unknown.
func (l *leaving) initializes() bool {
	o := l.near.Direct(trace.FromCondition)
	return o != nil && o.States == ir.Absent && l.Conditions.Initial[o.Text] && of(l.s).Changed
}

// alreadySo reports whether the path leaves because the status has the value that it would be given.
func (l *leaving) alreadySo() bool {
	return l.near.Kinds()&trace.FromNewGeneration == 0 && slices.ContainsFunc(l.near, func(o *trace.Origin) bool {
		return !o.Indirect && (o.Kind == trace.FromUnchanged || o.Kind == trace.FromCondition && o.Text == l.Primary.Ready && o.States == ir.True)
	})
}

// returnedError returns an error among a function's results, or directly inside one of them, or nil.
func returnedError(s *interp.State, results []*sym.Value) *sym.Value { return s.FirstError(results, 1) }

// requeues reports whether results ask for another pass.
func requeues(s *interp.State, results []*sym.Value) bool {
	return slices.ContainsFunc(results, func(v *sym.Value) bool {
		if v = s.Deref(v); v.Kind == sym.KindError {
			return v.Err.Requeue || !v.Err.Signal && !v.Err.Terminal && !s.Terminal
		}
		return slices.ContainsFunc(v.Fields, func(f sym.Field) bool {
			return (f.Name == "Requeue" || f.Name == "RequeueAfter") && !s.Resolve(f.Value).IsZero()
		})
	})
}
