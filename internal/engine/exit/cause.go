// Package exit says why each path left a reconciler: for a failure, a wait, a skip, or because it was done.
// It also chooses the ready condition, and infers the policy for observedGeneration.
//
// Paths are classed at each return while the run goes on, and not from the events afterwards, because
// those that leave for different reasons must not be joined.
package exit

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/interp"
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/kube"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// A Classifier is the [interp.Semantics] of a reconciler's run.
type Classifier struct {
	*kube.Model
	// Epilogue is set if the framework writes the status after the reconciler returns.
	Epilogue bool

	causes map[trace.Reason]*cause
}

// New adds to a model the classing of exits, and installs that.
func New(k *kube.Model) *Classifier {
	c := &Classifier{Model: k, causes: map[trace.Reason]*cause{}}
	k.Machine.Semantics = c
	return c
}

// A cause is an interned reason.
type cause struct {
	trace.Reason
	id uint64
}

func (c *Classifier) intern(r trace.Reason) *cause {
	if c.causes[r] == nil {
		c.causes[r] = &cause{r, uint64(len(c.causes)) + 1}
	}
	return c.causes[r]
}

// costly reports whether the early return gave up observedGeneration or the ready condition.
func (c *cause) costly() bool {
	return c.GaveUp[trace.ToGeneration].IsValid() || c.GaveUp[trace.ToReady].IsValid()
}

// A pass is a [kube.Pass] that knows why its paths are leaving.
type pass struct {
	kube.Object
	cause *cause
	// others are the causes of like paths that have been joined with these. They share their fate.
	others []*cause
	// hash sums up the conditions that had been set, and the results, when the cause was last passed on.
	hash uint64
	// mixed is set once paths that differ in those may have been joined.
	mixed bool
	// stepsSince counts the fallible steps taken since then.
	stepsSince int
	// faded is set once the paths have gone on for long past a costly cause, and blurred if some that had set
	// different conditions were then joined.
	faded, blurred bool
}

func of(s *interp.State) *pass { return s.Pass.(*pass) }

// NewPass implements [interp.Semantics].
func (c *Classifier) NewPass() interp.Pass { return &pass{} }

func (p *pass) Fork() interp.Pass { return new(*p) }

func (p *pass) Failing() bool { return p.is(trace.Failure) || p.is(trace.Waiting) }

func (p *pass) is(class trace.Class) bool { return p.cause != nil && p.cause.Class == class }

func (p *pass) goOn() { p.cause, p.others, p.faded = nil, nil, false }

// fade deals with a cause that the pass has gone on far beyond. Keeping such paths apart would multiply the
// rest. One that gave up nothing is forgotten; any other still holds, and its paths are joined with like ones.
func (p *pass) fade() {
	if p.faded = true; !p.cause.costly() && !slices.ContainsFunc(p.others, (*cause).costly) {
		p.goOn()
	}
}

func (p *pass) Key(s *interp.State, k *sym.Keyer, crowded bool) sym.Hash {
	h, c := p.Object.Key(s, k, crowded), p.cause
	if k.Exempt || c == nil {
		return h
	}
	switch class := sym.HashText(string(c.Class)) + sym.HashText(string(c.Exempt)); {
	case p.mixed, p.faded:
		h.Add(2, sym.UpTo(sym.Coarse, class))
	case crowded:
		// Paths that left the same function in the same way, and set the same conditions, are alike.
		h.Add(3, sym.UpTo(sym.Coarse, sym.Mix(uint64(c.Last.Context.ID)<<1|sym.Bit(c.costly()), class+p.hash)))
	default:
		h.Add(4, sym.UpTo(sym.Coarse, c.id))
	}
	return h
}

func (p *pass) Join(j *sym.Joiner, with interp.Pass) {
	other := with.(*pass)
	p.Object.Join(j, other)
	if p.cause != nil && other.cause != nil && (p.cause != other.cause || len(other.others) > 0) {
		p.others = trace.Union(trace.With(p.others, other.cause), other.others)
	}
	p.stepsSince = max(p.stepsSince, other.stepsSince)
	if p.faded && p.hash != other.hash {
		p.blurred = true
	}
	p.blurred = p.blurred || other.blurred
}

// Coarsen implements [interp.Semantics]. In deferred code, paths may be joined whatever conditions they set.
func (c *Classifier) Coarsen(at trace.Site, states []*interp.State) bool {
	if !at.IsValid() || !at.Context.Deferred || !slices.ContainsFunc(states, func(s *interp.State) bool { return of(s).cause != nil && !of(s).mixed }) {
		return false
	}
	for _, s := range states {
		of(s).mixed = of(s).cause != nil
	}
	return true
}

// Reached drops a skip that turns out to go on, and any cause but a failure once the ready condition is True.
func (p *pass) Reached(at trace.Site, goal trace.Goal) {
	raised := goal == trace.ToReady && p.Ready == trace.ReadyRaised && !p.is(trace.Failure)
	if p.cause != nil && !at.Context.Deferred && (raised || goal != trace.ToWrite && p.is(trace.Skip)) {
		p.goOn()
	}
}

// maxStepsSince is how many more steps a path takes before an early return fades.
const maxStepsSince = 3

// Step implements [interp.Semantics]. A callee's early return that was not costly has then been dealt with.
// If the caller later returns its error, that is classed again.
func (c *Classifier) Step(s *interp.State, at trace.Site) {
	if p := of(s); p.cause != nil && !at.Context.Deferred {
		if p.stepsSince++; !p.cause.costly() && !s.HandlesFailure() {
			p.goOn()
		} else if p.stepsSince > maxStepsSince {
			p.fade()
		}
	}
}

// Enter implements [interp.Semantics]. It is Step for a function that may turn out to have nothing to do.
func (c *Classifier) Enter(s *interp.State, at trace.Site, fn *ir.Func) {
	p := of(s)
	switch old := p.cause; {
	case old == nil || at.Context.Deferred:
	case old.Step != nil && !old.costly() && old.Reasons != ir.NotFound && s.Reasons(old.Step) == ir.NotFound && !s.HandlesFailure():
		p.goOn() // the caller has recognized the error: if err := step(); client.IgnoreNotFound(err) != nil {
	case at.IsDefer() || fn.Traits&(ir.ReadsAPI|ir.WritesAPI|ir.Remote) == 0 || !old.Last.Within(at.Context):
	default:
		if fn.Weight > interp.LeastBudget { // a small helper counts only by the steps in it, as they would in line
			p.stepsSince++
		}
		nextPhase := fn.Weight > 2*interp.FullBudget && old.Class != trace.Failure
		if !p.Failing() && (nextPhase || fn.Traits&ir.WritesStatus == 0) {
			p.goOn()
		} else if p.stepsSince > maxStepsSince || nextPhase {
			p.fade()
		}
	}
}

// Return implements [interp.Semantics].
func (c *Classifier) Return(s *interp.State, at trace.Site, results []*sym.Value) {
	p := of(s)
	if p.Stored == nil || s.Exempt() {
		return
	}
	if (p.Ready == "" || p.Ready == trace.ReadyLowered) && c.confirmsReady(s, at.Context) {
		p.Ready, p.LoweredAt = trace.ReadyRaised, nil
	}
	if c.classify(s, at, results); p.cause == nil || p.cause.Last != at {
		return
	}
	p.hash, p.stepsSince = s.HashConditions(p.Stored), 0
	for _, v := range results { // a caller may decide by these whether to go on
		if v.Kind == sym.KindUnknown || v.Kind != sym.KindString && (v.Constants() != nil || v.MayBeStruct() || v.Kind == sym.KindPointer) {
			p.hash = sym.Mix(p.hash, uint64(v.Kind)+uint64(v.N)<<8*sym.Bit(v.N < 8))
		}
	}
}

// confirmsReady reports whether a setter returns because the ready condition already has the value that
// it would set. That path has set it as much as the other.
//
//	if c := find(w, "Ready"); c != nil && c.Status == status {
//		return
func (c *Classifier) confirmsReady(s *interp.State, ctx *trace.Context) bool {
	if ctx.ReadyStates&ir.True == 0 || ctx.Did&(trace.Works|trace.LooksUp) != 0 || ctx.Depth == 0 {
		return false
	}
	for d := range s.Decisions.Outwards {
		o, p := d.Provenance.First(trace.FromUnchanged), c.Primary
		if o != nil && ctx.ReadyStates == ir.True && (o.Text == p.Ready || o.Path == p.ReadyField.AsPath() || o.Path != nil && o.Path.Name == trace.ElementName(p.Ready)) {
			return true
		}
	}
	return of(s).ConfirmedAt.Within(ctx)
}

// classify gives a state the cause for which it leaves a function.
func (c *Classifier) classify(s *interp.State, at trace.Site, results []*sym.Value) {
	ctx, p, root := at.Context, of(s), at.Context.Depth == 0
	if ctx.Did&trace.TouchesStatus == 0 && !root {
		return
	}
	own, from := c.reasonFor(s, at, results)
	if ctx.Deferred {
		// A deferred call that fails on its way to the write is the write failing.
		if own.Class == trace.Failure && own.Step != nil && ctx.Did&(trace.WritesStatus|trace.RaisesReady) != 0 && s.Except(trace.DeferredFailure, own.Step.At) {
			p.Exempt = trace.Housekeeping
		}
		return
	}
	// A caller that went on to another phase did not leave for an earlier one's wait or skip.
	const phase = trace.RaisesReady | trace.Works
	if p.cause != nil && !p.is(trace.Failure) && ctx.Did&phase == phase && !p.cause.Last.Within(ctx) {
		p.goOn()
	}
	sharesStep := func(other *cause) bool { return own.Step != nil && other.Step == own.Step }
	switch old := p.cause; {
	case own.Class == trace.Failure && own.Step != nil && !root && onlyRecords(s, ctx, own.Step) && s.Except(trace.RecordingFails, own.Step.At):
		p.Exempt = trace.Housekeeping
	case old != nil && (passesOn(old, own, ctx) || slices.ContainsFunc(p.others, sharesStep) ||
		returnedError(s, results) == nil && blamesSameCall(old, own, ctx)):
		c.passOn(p, own, at)
	case !root && isNoExit(own, ctx):
		// A cause that nothing passed on has been dealt with, unless it was costly.
		if old != nil && !old.costly() && old.Last.Within(ctx) {
			p.goOn()
		}
		// Remember the return of a helper that sets observedGeneration on some paths, and has not on this one.
		if p.cause == nil && p.GenerationAt == nil && ctx.Did&trace.SetsGeneration != 0 && p.Observed != trace.Yes {
			p.cause = c.intern(trace.Reason{Class: trace.Done, GaveUp: [trace.Goals]trace.Site{trace.ToGeneration: at}, First: at, Last: at})
		}
	default:
		own.First, p.faded = at, false
		p.cause, p.others = c.through(own, at, ctx.Ahead(from)), nil
	}
}

// isNoExit reports whether a callee's return says nothing of how the pass ends.
func isNoExit(own trace.Reason, ctx *trace.Context) bool {
	switch {
	case own.Class != trace.Skip && own.Class != trace.Done:
		return false
	case own.Class == trace.Done && own.Ground == trace.NoGround, ctx.IsSetter():
		return true
	}
	return ctx.Did&trace.Succeeds == 0 && (ctx.Did&trace.WritesStatus == 0 || own.Ground != trace.Paused)
}

// onlyRecords reports whether a function in which a step has failed is there to store bad news. Its failing
// is then the status write's.
//
//	if err != nil {
//		return r.recordFailure(ctx, w, err) // whose own Get fails
func onlyRecords(s *interp.State, ctx *trace.Context, failed *trace.Step) bool {
	if ctx.Did&(trace.WritesStatus|trace.RaisesReady) != trace.WritesStatus || failed.Kind == trace.BuiltStep {
		return false
	}
	if write := of(s).WriteAt; write != nil && failed.At.LeadsTo(*write) {
		return false // the failure did not keep it from writing
	}
	for f := range s.Caller.Frames {
		if f.Decisions.IsBody() {
			return f.Decisions.Failed() != nil || ctx.ReadyStates != 0 && ctx.Did&(trace.Works|trace.LooksUp) == 0
		}
	}
	return false
}

// passesOn reports whether a function leaves for the cause that a callee had, and not for its own.
func passesOn(old *cause, own trace.Reason, ctx *trace.Context) bool {
	call := old.Last.In(ctx)
	switch {
	case !call.IsValid(): // the cause is older than this call, which then adds one only if it fails itself
		return own.Class != trace.Failure || old.Class == trace.Failure
	case own.Class == trace.Failure:
		return own.Step != nil && own.Step == old.Step || old.Class == trace.Failure && (own.Step == nil || own.Step.Kind == trace.BuiltStep)
	case own.Class == trace.Waiting:
		return old.Class == trace.Failure && old.costly() || old.Class == trace.Waiting
	case own.Class == trace.Skip:
		// The branch tests what the callee returned if it comes straight after the call.
		return old.Class != trace.Done && (old.costly() || own.Branch == nil ||
			ctx.Between(call.Block, own.Branch.At.Block)&^ctx.Blocks[call.Block].Did&(trace.Works|trace.LooksUp) == 0)
	}
	return old.costly() || old.Exempt != trace.NotExempt || call.GoalsAfter()&trace.Succeeds == 0 && !worksAfter(call)
}

// blamesSameCall reports whether a function blames a step inside the very call that returned for a failure.
// If no error names that step, the callee knows better: a result has the origins of every path joined in it.
//
//	if result, err := r.sync(ctx, w); err != nil || !result.IsZero() {
//		return result, err
func blamesSameCall(old *cause, own trace.Reason, ctx *trace.Context) bool {
	call := old.Last.In(ctx)
	return old.Class == trace.Failure && own.Step != nil && call.IsValid() && old.Last.Context.Caller == call && own.Step.At.In(ctx) == call
}

// worksAfter reports whether a function has more work or edits in the blocks that a call leads to.
func worksAfter(call trace.Site) bool {
	ctx := call.Context
	for b := call.Block + 1; int(b) < len(ctx.Blocks); b++ {
		if ctx.Blocks[b].Did&(trace.Works|trace.EditsStatus) != 0 && ctx.Flow.Dominates(call.Block, b) {
			return true
		}
	}
	return false
}

// passOn takes a callee's causes through a return of its caller.
func (c *Classifier) passOn(p *pass, own trace.Reason, at trace.Site) {
	call := p.cause.Last.In(at.Context)
	if !call.IsValid() {
		return // this call was only made on the way out
	}
	if own.Exempt == trace.Race {
		p.Exempt = trace.Race
	}
	ahead := at.Context.Ahead(call.Block)
	if own.Class == trace.Done && !p.is(trace.Skip) {
		ahead = call.GoalsAfter() // the function gets to its end, so what the callee failed to do is not its doing
	}
	p.cause, p.others = c.through(p.cause.Reason, at, ahead), slices.Clone(p.others)
	for i, other := range p.others {
		p.others[i] = c.through(other.Reason, at, ahead)
	}
}

// through takes a reason through a return, given what the function would have gone on to.
func (c *Classifier) through(r trace.Reason, at trace.Site, ahead trace.Action) *cause {
	r.Last = at
	passedUp := ahead
	if r.Branch != nil && r.Branch.At.Context == at.Context {
		// The branch has given up what follows it, also if nothing follows the step that fails in it:
		//
		//	if w.Spec.Size < 0 {
		//		return errors.New("bad size")
		if passedUp = at.Context.Ahead(r.Branch.At.Block); r.Step == nil {
			ahead = passedUp
		}
	}
	for goal := range trace.Goals {
		if !r.GaveUp[goal].IsValid() && (ahead|passedUp)&goal.Action() != 0 {
			r.GaveUp[goal] = at
		}
		if !r.FailedOf[goal].IsValid() && ahead&goal.Action() != 0 {
			r.FailedOf[goal] = at
		}
	}
	return c.intern(r)
}
