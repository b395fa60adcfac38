package explore

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/ir"
	"github.com/reconcilelint/reconcilelint/internal/result"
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
	class  result.Class
	exempt result.Exemption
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
	if s.exempt != result.NotFetched && s.deleting != yes {
		r.mark(at, goal)
	}
	if s.cause == nil || at.ctx.deferred {
		return
	}
	// What follows a skip that turns out to go on was not skipped; nor was anything, once the top is True.
	if goal == mRaise && s.memoryTop == raised && s.cause.class != result.Failure || goal != mWrite && s.cause.class == result.Skip {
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
	c := s.cause
	if c == nil || at.ctx.deferred || at.instruction().Op == ir.OpDefer || fn.Traits&(ir.ReadsAPI|ir.WritesAPI|ir.Remote) == 0 {
		return
	}
	if _, sibling := c.last.within(at.ctx); !sibling {
		return
	}
	quiet := c.class == result.Skip || c.class == result.Done
	if s.stepsSince++; s.stepsSince > maxStepsSince || quiet && fn.Traits&ir.WritesStatus == 0 {
		s.cause, s.others = nil, nil
	}
}

// maxStepsSince is how many more steps a path takes before any early return is forgotten. A pass that
// goes on for so long did not leave for it, and keeping such paths apart multiplies the rest.
const maxStepsSince = 3

// strong reports whether the early return gave up the bump or the raising of the top.
func (c *cause) strong() bool { return c.returns[toBump].valid() || c.returns[toRaise].valid() }

// leave takes states through a return: it classes them, runs their deferred calls and sets ret.
func (r *run) leave(at site, states []*state) []*state {
	ctx, in := at.ctx, at.instruction()
	for _, s := range states {
		values := r.operands(s, ctx, in.Args)
		if in.Op == ir.OpRunDefers {
			for i, addr := range values {
				if values[i] = unknown; addr.kind == kPointer {
					values[i] = r.load(s, addr.node)
				}
			}
		}
		if r.purpose == forReconciler && !r.initializing && s.stored != nil && !s.silent() {
			r.confirmTop(s, ctx)
			if r.classify(s, at, values); s.cause != nil && s.cause.last == at {
				s.settled, s.stepsSince = r.settledIn(s, values), 0
			}
		}
	}
	instrs := ctx.fn.Blocks[at.block].Instrs
	last := site{ctx, at.block, int32(len(instrs) - 1)}
	if in.Op == ir.OpRunDefers {
		states = r.runDefers(r.merge(at, states))
		for at.instr++; at.instr < last.instr; at.instr++ {
			states = r.instruction(at, states)
		}
	}
	for _, s := range states {
		values := r.operands(s, ctx, last.instruction().Args)
		for i, v := range values {
			if last.instruction().Args[i] < 0 || v.kind != kPointer && v.kind != kString {
				values[i] = labelled(v, s.decisions, nil, s.wrote)
			}
			if c := values[i].clues.first(cCondition); c != nil && ctx.fn.Predicate && !c.indirect && ctx.all == 0 {
				r.noteOwnRead(c.text, c.at)
			}
		}
		s.ret = pack(values)
		if ctx.depth == 0 && r.purpose == forReconciler && !r.initializing {
			r.ends = append(r.ends, end{s, last})
		}
	}
	return states
}

func (r *run) runDefers(states []*state) []*state {
	var done []*state
	for len(states) > 0 {
		// Those that deferred the latest call go first, so that the others can join them for the next.
		var latest site
		for _, s := range states {
			if d := s.defers; d != nil && (!latest.valid() || d.at.block > latest.block || d.at.block == latest.block && d.at.instr > latest.instr) {
				latest = d.at
			}
		}
		var calls []*invocation
		var rest []*state
		for _, s := range states {
			switch d := s.defers; {
			case d == nil:
				done = append(done, s)
			case d.at == latest:
				s.defers = d.prev
				calls = append(calls, &invocation{s: s, at: d.at, call: d.at.instruction().Call, args: d.args})
			default:
				rest = append(rest, s)
			}
		}
		states = append(rest, r.invokeAll(calls)...)
		for _, s := range states {
			s.ret = nil
		}
		states = r.merge(latest, states)
	}
	return done
}

// confirmTop handles a setter that returns at once if the top already has the value it would set.
// That path has set it as much as the other.
func (r *run) confirmTop(s *state, ctx *context) {
	if ctx.topSet&ir.True == 0 || ctx.all&(mWork|mLookup) != 0 || ctx.depth == 0 || s.memoryTop != "" {
		return
	}
	if _, inside := s.confirmedAt.within(ctx); inside {
		s.memoryTop = raised
	}
	if ctx.topSet != ir.True {
		return
	}
	for d := s.decisions; d != nil; d = d.prev {
		if c := d.clues.first(cUnchanged); c != nil && (c.text == r.top || c.node != nil && c.node.name == elementName(r.top) || c.node == r.topField) {
			s.memoryTop = raised
			return
		}
	}
}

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
		if own.class == result.Failure && ctx.all&(mWrite|mRaise) != 0 && own.step != nil {
			s.exempt = result.Housekeeping
		}
		return
	}
	strong := ctx.all&goals != 0
	// A caller that went on to another phase did not leave for an earlier one's wait or skip.
	if old := s.cause; old != nil && old.class != result.Failure && ctx.all&mRaise != 0 && ctx.all&mWork != 0 {
		if _, inside := old.last.within(ctx); !inside {
			s.cause, s.others = nil, nil
		}
	}
	setter := !root && ctx.all&(mWork|mLookup|mWrite) == 0
	switch old := s.cause; {
	case own.class == result.Failure && own.step != nil && !root && r.onlyRecords(s, ctx, own.step):
		s.exempt = result.Housekeeping
		return
	case old != nil && (r.passesOn(old, own, ctx) || slices.ContainsFunc(s.others, func(c *cause) bool { return own.step != nil && c.step == own.step })):
		if _, ok := old.last.within(ctx); !ok {
			return // this call was only made on the way out
		}
		if own.exempt == result.Race {
			s.exempt = result.Race
		}
		s.cause, s.others = r.passThrough(*old, at, mustWithin(old.last, ctx).block), slices.Clone(s.others)
		for i, c := range s.others {
			s.others[i] = r.passThrough(*c, at, mustWithin(old.last, ctx).block)
		}
		return
	case own.class == result.Done && own.ground == noGround && !root, setter && (own.class == result.Skip || own.class == result.Done),
		!strong && !root && (own.class == result.Skip || own.class == result.Done) && (ctx.all&mWrite == 0 || own.ground != paused):
		// A cause that nothing passed on has been dealt with, unless it cost a bump or the top.
		if old != nil && !old.strong() {
			if _, inside := old.last.within(ctx); inside {
				s.cause, s.others = nil, nil
			}
		}
		r.noteMissedBump(s, at)
		return
	}
	s.cause, s.others = r.passThrough(cause{reason: own, first: at}, at, from), nil
}

// onlyRecords reports whether a function in which a step has failed is there to store bad news. Its
// failing is then the status write's.
func (r *run) onlyRecords(s *state, ctx *context, failed *step) bool {
	if ctx.all&mWrite == 0 || ctx.all&mRaise != 0 || failed.kind == builtStep {
		return false
	}
	for f := s.caller; f != nil; f = f.caller {
		if d := f.decisions; d != nil && d.isBody() {
			return d.failed() != nil || ctx.topSet != 0 && ctx.all&(mWork|mLookup) == 0
		}
	}
	return false
}

// passThrough takes a cause through a return, from a block on which the function would have gone on.
func (r *run) passThrough(c cause, at site, from int32) *cause {
	ctx := at.ctx
	c.last = at
	ahead := ctx.ahead(from)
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
		s.cause = r.intern(cause{reason: reason{class: result.Done}, returns: [3]site{at}, first: at, last: at})
	}
}

// passesOn reports whether a function leaves for the cause that a callee had, and not for its own.
func (r *run) passesOn(old *cause, own reason, ctx *context) bool {
	if _, inside := old.last.within(ctx); !inside {
		// The cause is older than this call, which then adds one only if it fails itself.
		return own.class != result.Failure || old.class == result.Failure
	}
	strong := old.strong()
	switch own.class {
	case result.Failure:
		return old.class == result.Failure && (own.step == old.step || own.step == nil || own.step.kind == builtStep) ||
			own.step != nil && own.step == old.step
	case result.Waiting:
		return old.class == result.Failure && strong || old.class == result.Waiting
	case result.Skip:
		if old.class == result.Done {
			return false
		}
		// The branch tests what the callee returned if it comes straight after the call.
		call, _ := old.last.within(ctx)
		return strong || own.branch == nil || ctx.between(call.block, own.branch.at.block)&^ctx.marks[call.block]&(mWork|mLookup) == 0
	}
	return strong || old.exempt != result.NotExempt || ctx.ahead(mustWithin(old.last, ctx).block)&goals == 0 && r.returnsAfter(old, ctx)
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
		if e := d.branch.edges[1-d.edge]; d.branch.outcome && e.always&cFailed != 0 && d.failed() == nil {
			continue // to succeed is not to give up what a failure would have done
		}
		if ctx.ahead(other)&wanted&^ctx.between(d.target(), at.block) != 0 && ctx.ahead(d.target())&wanted != ctx.ahead(other)&wanted {
			found = d
		} else if found == nil && ctx.ahead(other)&wanted&^ctx.between(d.target(), at.block) != 0 {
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
			if (&keyer{r: r, s: s}).deferred(d)[coarse] != 0 {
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
		why.class, why.ground = result.Failure, stepFailed
		switch {
		case failed.kind == housekeepingStep:
			why.exempt = result.Housekeeping
		case why.reasons&^(ir.Conflict|ir.AlreadyExists) == 0:
			why.exempt = result.Race
		case why.reasons == ir.NotFound && failed.reasons != ir.NotFound || why.reasons == ir.NotFound && r.firstError(s, values, 2) == nil:
			why.class, why.ground = result.Waiting, notFound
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
		why.class, why.ground, why.at = result.Failure, complained, *complaint
	case deciding == nil && (other == nil || ctx.depth > 0 && ctx.all&goals == 0 && !r.requeues(s, values)):
		why.class = result.Done
	case s.memoryTop == raised && (deciding == nil || ctx.ahead(deciding.branch.target(1-deciding.edge))&(mBump|mWrite)&^ctx.between(deciding.target(), at.block) == 0):
		why.class = result.Done
	case near.direct(cFinalizer|cNoConditions) != nil, r.seeds(near, s):
		why.class, why.exempt = result.Skip, result.Housekeeping
	case near.direct(cPaused) != nil:
		why.class, why.ground = result.Skip, paused
	case other != nil && (deciding != nil || r.requeues(s, values)):
		why.class, why.ground, why.at = result.Waiting, notReady, other.at
	case deciding == nil:
		why.class = result.Done
	case r.dependsOn(why.child):
		why.class, why.ground = result.Waiting, wroteChild
	case r.alreadySo(near):
		why.class, why.ground = result.Done, unchanged
	default:
		why.class = result.Skip
	}
	return why, from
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
	for d := s.decisions; d != nil && open == nil; d = d.prev {
		if st := d.failed(); st != nil && inside(st) && !d.weak && s.reasons(st) != ir.NotFound {
			open = st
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
	if open != nil && (deciding != nil || complains || ctx.all&goals == 0 || s.decisions.isBody()) {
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
