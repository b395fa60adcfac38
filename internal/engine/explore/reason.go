package explore

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// deciding returns the outermost open decision that gave up a goal, or nil if the path got past them all.
func (r *run) deciding(s *state, at site) *decision {
	ctx := at.ctx
	wanted := goals
	if ctx.all&goals == 0 {
		wanted = mWrite | mEdit
	}
	var found, body *decision
	for d := s.decisions; d != nil; d = d.prev {
		other := d.branch.target(1 - d.edge)
		if d.branch.edges[1-d.edge].always&cFailed != 0 && d.failed() == nil {
			continue // to succeed is not to give up what a failure would have done
		}
		if !d.isBody() && !ctx.flow.Reaches(other, at.block) && ctx.between(d.target(), at.block)&mWork != 0 {
			continue // it is the other edge that leaves early, and this one that does the work
		}
		forgone := ctx.ahead(other)
		if d.weak && ctx.flow.Reaches(other, d.target()) {
			forgone = ctx.aheadOnly(other, d.target()) // what follows where the edges meet is given up later, if at all
		}
		if forgone&wanted&^ctx.between(d.target(), at.block) != 0 && (found == nil || ctx.ahead(d.target())&wanted != ctx.ahead(other)&wanted) {
			found = d
		}
		if body == nil && d.isBody() {
			body = d
		}
	}
	if found == nil && ctx.all&goals == 0 && (r.defersStatus(s) || r.epilogue) {
		// What matters is done later, for every return alike. Then any return from a branch is early,
		// if there was anything else left to do.
		if body != nil && ctx.ahead(body.branch.target(1-body.edge))&(mWork|mLookup|mEdit) != 0 {
			return body
		}
	}
	return found
}

func (r *run) defersStatus(s *state) bool {
	for f := &s.frame; f != nil; f = f.caller {
		for d := f.defers; d != nil; d = d.prev {
			if k := r.newKeyer(s); k.deferred(d)[coarse] != 0 {
				return true
			}
		}
	}
	return false
}

// reasonFor classes a return by the function's own branches. It also returns the block from which
// the function would have gone on.
func (r *run) reasonFor(s *state, at site, values []*value) (reason, int32) {
	ctx := at.ctx
	deciding := r.deciding(s, at)
	// near holds what the branch that leaves tested, and what the results say of their origin.
	var near clues
	var complaint *site
	var why reason
	if deciding != nil {
		why.branch, why.at = deciding.branch, deciding.branch.at
		for d := s.decisions; d != deciding.prev; d = d.prev {
			near = near.union(d.clues)
			if complaint == nil {
				complaint = d.complaint
			}
			if d.wrote != nil && why.child == "" {
				why.child = d.wrote.object
			}
		}
		for d := deciding; d.prev != nil && (d.prev.leadsOnlyTo(d) || d.prev.isBody()); d = d.prev {
			near = near.union(d.prev.clues)
		}
	} else if d := s.decisions; d != nil && d.isBody() {
		complaint = d.complaint
	}
	for _, v := range values {
		if deciding != nil || ctx.all&goals == 0 {
			near = near.union(v.clues.only(cFailed | cOtherStatus | cPaused | cFinalizer))
		}
	}
	if failed, ok := r.failedStep(s, at, values, deciding, near, complaint != nil); ok {
		why.step, why.at, why.reasons = failed, failed.at, s.reasons(failed)
		why.class, why.ground = trace.Failure, stepFailed
		switch {
		case failed.kind == housekeepingStep, underPause(deciding, failed):
			why.exempt = trace.Housekeeping
		case why.reasons&^(ir.Conflict|ir.AlreadyExists) == 0:
			why.exempt = trace.Race
		case why.reasons == ir.NotFound && failed.reasons != ir.NotFound || why.reasons == ir.NotFound && r.firstError(s, values, 2) == nil:
			why.class, why.ground = trace.Waiting, notFound
		}
		return why, mustWithin(failed.at, ctx).block
	}
	from := at.block
	if deciding != nil {
		from = deciding.branch.at.block
	} else if complaint == nil {
		from = 0
	}
	other := near.direct(cOtherStatus)
	switch {
	case complaint != nil && (deciding != nil || ctx.all&goals == 0):
		why.class, why.ground, why.at = trace.Failure, complained, *complaint
	case deciding == nil && (other == nil || ctx.depth > 0 && ctx.all&goals == 0 && !r.requeues(s, values)):
		why.class = trace.Done
	case s.memoryTop == raised && (deciding == nil || !s.frame.inBody() || ctx.ahead(deciding.branch.target(1-deciding.edge))&(mBump|mWrite)&^ctx.between(deciding.target(), at.block) == 0):
		why.class = trace.Done
	case slices.ContainsFunc(near, func(c *clue) bool {
		return c.kind == cUnchanged && !c.indirect && c.node != nil && c.node == r.topField
	}):
		why.class, why.ground = trace.Done, unchanged
	case near.direct(cFinalizer|cNoConditions) != nil, r.seeds(near, s):
		why.class, why.exempt = trace.Skip, trace.Housekeeping
	case near.direct(cPaused) != nil:
		why.class, why.ground = trace.Skip, paused
	case other != nil && (deciding != nil || r.requeues(s, values)):
		why.class, why.ground, why.at = trace.Waiting, notReady, other.at
	case deciding == nil:
		why.class = trace.Done
	case r.dependsOn(why.child):
		why.class, why.ground = trace.Waiting, wroteChild
	case r.alreadySo(near):
		why.class, why.ground = trace.Done, unchanged
	default:
		why.class = trace.Skip
	}
	return why, from
}

// underPause reports whether a step is in the branch that leaves for a pause.
func underPause(d *decision, st *step) bool {
	if !d.isPause() || d.failed() != nil {
		return false
	}
	ctx := d.branch.at.ctx
	return ctx.ahead(d.target())&goals == 0 && ctx.flow.Dominates(d.target(), mustWithin(st.at, ctx).block)
}

// seeds reports whether a path leaves after setting a condition that it found absent to Unknown.
func (r *run) seeds(near clues, s *state) bool {
	c := near.direct(cCondition)
	return c != nil && c.states == ir.Absent && r.initial[c.text] && s.changed
}

// alreadySo reports whether a path leaves because status has the value that it would be given.
func (r *run) alreadySo(near clues) bool {
	if near.kinds()&cNewGeneration != 0 {
		return false
	}
	return near.direct(cUnchanged) != nil || slices.ContainsFunc(near, func(c *clue) bool {
		return c.kind == cCondition && c.text == r.top && c.states == ir.True && !c.indirect
	})
}

// failedStep returns the step in the function, or below it, for whose failure the path leaves.
func (r *run) failedStep(s *state, at site, values []*value, deciding *decision, near clues, complains bool) (*step, bool) {
	ctx := at.ctx
	inside := func(st *step) bool {
		_, ok := st.at.within(ctx)
		return ok
	}
	var open *step
	handling := false
	for d := s.decisions; d != nil && open == nil; d = d.prev {
		if st := s.handled(d); st != nil && inside(st) {
			open, handling = st, d.isBody() || s.decisions.isBody()
		}
	}
	if open != nil && open.kind == housekeepingStep {
		return open, true
	}
	if err := r.firstError(s, values, 2); err != nil && !err.err.signal && inside(err.err.step) {
		st := err.err.step
		call := mustWithin(st.at, ctx)
		// "return step()" after the last thing that mattered adds no exit.
		trailing := open == nil && deciding == nil && st.kind != builtStep && call.block == at.block &&
			ctx.lastMark[call.block] <= call.instr+1 && (ctx.all&goals != 0 || !r.defersStatus(s) && !r.epilogue && ctx.depth == 0)
		return st, !trailing
	}
	if open != nil && (deciding != nil || complains || ctx.all&goals == 0 || handling) {
		return open, true
	}
	if c := near.direct(cFailed); c != nil && inside(c.step) {
		return c.step, true
	}
	return nil, false
}

// requeues reports whether results ask for another pass.
func (r *run) requeues(s *state, values []*value) bool {
	return slices.ContainsFunc(values, func(v *value) bool {
		switch v = r.deref(s, v); v.kind {
		case kError:
			return v.err.requeue || !v.err.signal && !v.err.terminal && !s.terminal
		case kStruct:
			return slices.ContainsFunc(v.fields, func(f field) bool {
				return (f.name == "Requeue" || f.name == "RequeueAfter") && s.resolve(f.v).kind != kZero
			})
		}
		return false
	})
}
