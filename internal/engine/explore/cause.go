package explore

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// A cause is why a path left a function before its end. Causes are interned.
type cause struct {
	id uint32
	reason
	// returns holds, for the bump, the raising of the top and the status write, the return of the
	// innermost function that would have gone on to it.
	returns [3]site
	// first is the innermost return of all, and last the outermost so far.
	first, last site
}

// The indexes of [cause.returns].
const (
	toBump = iota
	toRaise
	toWrite
)

var goalMarks = [3]mark{toBump: mBump, toRaise: mRaise, toWrite: mWrite}

// A reason is the class of an exit, with its ground.
type reason struct {
	class  trace.Class
	exempt trace.Exemption
	// at is the step that failed, the read of another's status, or the deciding branch.
	at      site
	step    *step
	reasons ir.Reasons
	ground  ground
	// branch is the deciding one, if any.
	branch *branch
	// child is the type of an object that the path wrote in the branch that leaves.
	child ir.TypeName
}

// A ground is what decided an exit's class.
type ground uint8

const (
	noGround ground = iota
	stepFailed
	complained
	notFound
	notReady
	wroteChild
	paused
	unchanged
)

func (r *run) intern(c cause) *cause {
	c.id = 0
	known := r.causes[c]
	if known == nil {
		known = &cause{}
		r.causes[c] = known
		r.ids++
		*known, known.id = c, r.ids
	}
	return known
}

// reach notes that a path has bumped, raised the top or written status.
func (r *run) reach(s *state, at site, goal mark) {
	if s.exempt != trace.NotFetched && s.deleting != yes {
		r.mark(at, goal)
		r.markOnward(s, at, goal)
	}
	if s.cause == nil || at.ctx.deferred {
		return
	}
	// What follows a skip that turns out to go on was not skipped; nor was anything, once the top is True.
	if goal == mRaise && s.memoryTop == raised && s.cause.class != trace.Failure || goal != mWrite && s.cause.class == trace.Skip {
		s.cause, s.others = nil, nil
	}
}

// goOn notes that a path takes another step. A callee's early return that cost neither the bump
// nor the top has then been dealt with. If it was for an error that is returned later, that tells again.
func (s *state) goOn(at site) {
	c := s.cause
	if c == nil || at.ctx.deferred {
		return
	}
	if s.stepsSince++; !c.strong() && !s.handlesFailure() || s.stepsSince > maxStepsSince {
		s.cause, s.others = nil, nil
	}
}

// callOn is goOn for a function that is entered, which may turn out to have nothing to do.
func (s *state) callOn(at site, fn *ir.Func) {
	if c := s.cause; c != nil && c.step != nil && !c.strong() && !at.ctx.deferred && c.reasons != ir.NotFound && s.reasons(c.step) == ir.NotFound && !s.handlesFailure() {
		s.cause, s.others = nil, nil // the caller has recognized the error, and goes on
	}
	c := s.cause
	if c == nil || at.ctx.deferred || at.instruction().Op == ir.OpDefer || fn.Traits&(ir.ReadsAPI|ir.WritesAPI|ir.Remote) == 0 {
		return
	}
	if _, sibling := c.last.within(at.ctx); !sibling {
		return
	}
	// A small helper counts only by the steps in it, as they would in line.
	if fn.Weight > leastBudget {
		s.stepsSince++
	}
	quiet := c.class == trace.Skip || c.class == trace.Done
	if s.stepsSince > maxStepsSince || fn.Weight > 2*reconcilerBudget && c.class != trace.Failure || quiet && fn.Traits&ir.WritesStatus == 0 {
		s.cause, s.others = nil, nil
	}
}

// maxStepsSince is how many more steps a path takes before any early return is forgotten. A pass that
// goes on for so long did not leave for it, and keeping such paths apart multiplies the rest.
const maxStepsSince = 3

// strong reports whether the early return gave up the bump or the raising of the top.
func (c *cause) strong() bool { return c.returns[toBump].valid() || c.returns[toRaise].valid() }

// classify gives a state the cause for which it leaves a function.
func (r *run) classify(s *state, at site, values []*value) {
	ctx := at.ctx
	root := ctx.depth == 0
	if ctx.all&(goals|mWrite|mEdit) == 0 && !root {
		return
	}
	own, from := r.reasonFor(s, at, values)
	if ctx.deferred {
		// A deferred call that fails on its way to the write is the write failing.
		if own.class == trace.Failure && ctx.all&(mWrite|mRaise) != 0 && own.step != nil {
			s.exempt = trace.Housekeeping
		}
		return
	}
	strong := ctx.all&goals != 0
	// A caller that went on to another phase did not leave for an earlier one's wait or skip.
	if old := s.cause; old != nil && old.class != trace.Failure && ctx.all&mRaise != 0 && ctx.all&mWork != 0 {
		if _, inside := old.last.within(ctx); !inside {
			s.cause, s.others = nil, nil
		}
	}
	setter := ctx.isSetter()
	switch old := s.cause; {
	case own.class == trace.Failure && own.step != nil && !root && r.onlyRecords(s, ctx, own.step):
		s.exempt = trace.Housekeeping
		return
	case old != nil && (r.passesOn(old, own, ctx) || slices.ContainsFunc(s.others, func(c *cause) bool { return own.step != nil && c.step == own.step })):
		if _, ok := old.last.within(ctx); !ok {
			return // this call was only made on the way out
		}
		if own.exempt == trace.Race {
			s.exempt = trace.Race
		}
		call := mustWithin(old.last, ctx)
		var ahead mark
		if own.class == trace.Done && old.class != trace.Skip {
			ahead = call.goalsAfter() // the function gets to its end, so what the callee failed to do is not its doing
		} else {
			ahead = ctx.ahead(call.block)
		}
		s.cause, s.others = r.passThrough(*old, at, ahead), slices.Clone(s.others)
		for i, c := range s.others {
			s.others[i] = r.passThrough(*c, at, ahead)
		}
		return
	case own.class == trace.Done && own.ground == noGround && !root, setter && (own.class == trace.Skip || own.class == trace.Done),
		!strong && !root && (own.class == trace.Skip || own.class == trace.Done) && (ctx.all&mWrite == 0 || own.ground != paused):
		// A cause that nothing passed on has been dealt with, unless it cost a bump or the top.
		if old != nil && !old.strong() {
			if _, inside := old.last.within(ctx); inside {
				s.cause, s.others = nil, nil
			}
		}
		r.noteMissedBump(s, at)
		return
	}
	s.cause, s.others = r.passThrough(cause{reason: own, first: at}, at, ctx.ahead(from)), nil
}

// onlyRecords reports whether a function in which a step has failed is there to store bad news. Its
// failing is then the status write's.
func (r *run) onlyRecords(s *state, ctx *context, failed *step) bool {
	if ctx.all&mWrite == 0 || ctx.all&mRaise != 0 || failed.kind == builtStep {
		return false
	}
	if s.writeAt != nil && failed.at.leadsTo(*s.writeAt) {
		return false // the failure did not keep it from writing
	}
	for f := s.caller; f != nil; f = f.caller {
		if d := f.decisions; d != nil && d.isBody() {
			return d.failed() != nil || ctx.topSet != 0 && ctx.all&(mWork|mLookup) == 0
		}
	}
	return false
}

// passThrough takes a cause through a return, given what the function would have gone on to.
func (r *run) passThrough(c cause, at site, ahead mark) *cause {
	ctx := at.ctx
	c.last = at
	if c.branch != nil && c.branch.at.ctx == ctx && c.step == nil {
		ahead = ctx.ahead(c.branch.at.block)
	}
	for i, goal := range goalMarks {
		if !c.returns[i].valid() && ahead&goal != 0 {
			c.returns[i] = at
		}
	}
	return r.intern(c)
}

// noteMissedBump remembers the return of a helper that bumps on some paths and has not on this one.
func (r *run) noteMissedBump(s *state, at site) {
	if s.cause == nil && s.bumpAt == nil && at.ctx.all&mBump != 0 && s.sameGeneration != yes {
		s.cause = r.intern(cause{reason: reason{class: trace.Done}, returns: [3]site{at}, first: at, last: at})
	}
}

// passesOn reports whether a function leaves for the cause that a callee had, and not for its own.
func (r *run) passesOn(old *cause, own reason, ctx *context) bool {
	if _, inside := old.last.within(ctx); !inside {
		// The cause is older than this call, which then adds one only if it fails itself.
		return own.class != trace.Failure || old.class == trace.Failure
	}
	strong := old.strong()
	switch own.class {
	case trace.Failure:
		return old.class == trace.Failure && (own.step == old.step || own.step == nil || own.step.kind == builtStep) ||
			own.step != nil && own.step == old.step
	case trace.Waiting:
		return old.class == trace.Failure && strong || old.class == trace.Waiting
	case trace.Skip:
		if old.class == trace.Done {
			return false
		}
		// The branch tests what the callee returned if it comes straight after the call.
		call, _ := old.last.within(ctx)
		return strong || own.branch == nil || ctx.between(call.block, own.branch.at.block)&^ctx.marks[call.block]&(mWork|mLookup) == 0
	}
	return strong || old.exempt != trace.NotExempt || mustWithin(old.last, ctx).goalsAfter()&goals == 0 && r.returnsAfter(old, ctx)
}

func mustWithin(at site, ctx *context) site {
	within, _ := at.within(ctx)
	return within
}

// returnsAfter reports whether a function does no more work once the callee with the cause returns.
func (r *run) returnsAfter(old *cause, ctx *context) bool {
	call := mustWithin(old.last, ctx)
	for b, marks := range ctx.marks {
		if int32(b) > call.block && marks&(mWork|mEdit) != 0 && ctx.flow.Reaches(call.block, int32(b)) && ctx.flow.Dominates(call.block, int32(b)) {
			return false
		}
	}
	return true
}
