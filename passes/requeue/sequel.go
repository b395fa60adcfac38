package requeue

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// A course is what a path has done since a step failed on it.
type course struct {
	// holder is the call that has the error as its result, in the outermost function that the error came to.
	holder trace.Site
	// test is the edge by which that function found the failure, and ret the return that it then left by.
	test edge
	ret  trace.Site
	// overwrite is an assignment that took the error out of a variable.
	overwrite trace.Site
	// alias is the step that the error goes by, once paths with different errors have been joined.
	alias *trace.Step
	flags
}

type flags struct {
	// guessed is set if the path took a branch on a lost value, or handed the error to code that may keep it.
	guessed, handed bool
	// recognized is set if the code singled the error out.
	recognized bool
	// movedOn is set if the path went on to other work, and repeated if that was the failed step again.
	movedOn, repeated bool
	// gaveUp is set if it passed up work that success leads to, and cutShort if that was in a helper that
	// returned the error.
	gaveUp, cutShort bool
	// told is set if it put the failure in the status.
	told bool
	// sidetracked is set if it left before the end of the pass, as for a pause.
	sidetracked bool
	// strands is set if it passed up the removal of a finalizer.
	strands bool
	// decided is set if the handler of the failure returned a result of its own, or queued something.
	decided bool
}

// isClearedLate reports whether a deferred call took away an error that was being returned.
func (c course) isClearedLate() bool {
	return c.overwrite.IsValid() && c.overwrite.Context.Deferred && !c.holder.Context.Deferred
}

// An edge is one way out of a branch. The zero edge is none.
type edge struct {
	branch *trace.Branch
	way    int
}

// A sequel is how the paths from one failure end, if nothing else fails.
type sequel struct {
	// unretried holds those that ask for no other pass, and that give no sign that this is meant.
	unretried []course
	// retried is set if any path may be retried, and heeded if that may be because of the failure.
	retried, heeded bool
	// returned is set if one returns the error, and guessed if one that is not known to is retried after a guess.
	returned, guessed bool
	// edits are those of the status that some path made.
	edits  []*trace.Event
	edited map[*trace.Event]bool
}

// maxVisits bounds the search from one failure. Past it, nothing is claimed.
const maxVisits = 20_000

// A follower searches a trace forwards from failures.
type follower struct {
	program *ir.Program
	next    *trace.Successors
	outward map[*ir.Func]bool
	// early holds the ends of the exits that skip the rest of the pass, or wait.
	early map[*trace.Event]bool
}

// follow returns the sequel of a failure. With untilWritten, it leaves out the paths that write the status again.
func (f *follower) follow(failure *trace.Event, step *trace.Step, untilWritten bool) sequel {
	type visit struct {
		event *trace.Event
		course
	}
	s := sequel{edited: map[*trace.Event]bool{}}
	seen, todo := map[visit]bool{}, []visit{{failure, course{holder: step.At}}}
	for visits := 0; len(todo) > 0; visits++ {
		v := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		for _, e := range f.next.Next(v.event) {
			c, goesOn := v.course, true
			switch what := e.What.(type) {
			case nil:
			case trace.End:
				c.sidetracked = f.early[e]
				s.end(c, what, step)
			case trace.WriteStatus:
				goesOn, c.told = !untilWritten, c.told || f.handles(c, e.At) && !e.At.Context.Deferred
				s.edit(e)
			case trace.SetCondition:
				c.told = c.told || f.handles(c, e.At) || what.After.Literal != nil && f.handles(c, *what.After.Literal)
				s.edit(e)
			case trace.Store, trace.SetGeneration:
				c.told = c.told || f.handles(c, e.At)
				s.edit(e)
			case trace.Took:
				// Paths that set a condition differently may have been joined since.
				c.guessed = c.guessed || slices.ContainsFunc(what.Provenance, s.mayHaveSet)
				goesOn = f.take(&c, what, step, e.Deleting)
			default:
				goesOn = f.advance(&c, e, step)
			}
			// Nothing is reported of a failure that is heeded, or of a read that the pass does without.
			if s.heeded || step.Kind == trace.ReadStep && c.movedOn && c.test.branch != nil {
				return sequel{}
			}
			// Only an event at which paths meet can be come to again.
			if next := (visit{e, c}); goesOn && e.What != nil {
				todo = append(todo, next)
			} else if goesOn && !seen[next] {
				seen[next], todo = true, append(todo, next)
			}
		}
		if visits > maxVisits {
			return sequel{}
		}
	}
	return s
}

func (s *sequel) edit(e *trace.Event) {
	if !s.edited[e] {
		s.edited[e], s.edits = true, append(s.edits, e)
	}
}

// mayHaveSet reports whether a test is of a condition that has been written since the failure.
func (s *sequel) mayHaveSet(tested *trace.Origin) bool {
	return tested.Kind == trace.FromCondition && slices.ContainsFunc(s.edits, func(e *trace.Event) bool {
		set, ok := e.What.(trace.SetCondition)
		return ok && set.After.Type == tested.Text
	})
}

func (s *sequel) end(c course, end trace.End, step *trace.Step) {
	switch {
	case !end.Retry.Never():
		returned := end.Err != nil && c.isOf(end.Err.Step, step)
		s.retried, s.returned, s.guessed = true, s.returned || returned, s.guessed || !returned && c.guessed
		s.heeded = s.heeded || c.decided || c.recognized || c.handed || end.Retry.Kind == trace.RetryUnknown
	case end.Err == nil && !c.recognized:
		s.unretried = trace.With(s.unretried, c)
	}
}

// advance takes a course past an event, and reports whether the path is still one to judge.
func (f *follower) advance(c *course, e *trace.Event, step *trace.Step) bool {
	switch what := e.What.(type) {
	case trace.Fail:
		// What has been given the error may be giving it back: return problems.Err()
		return c.handed && !f.leavesProcess(what.Step)
	case trace.Recognize:
		// NotFound, Conflict and AlreadyExists are answers. The failures that need a retry are the others.
		c.recognized = true
		return what.Reasons&ir.OtherReason != 0
	case trace.HandError:
		c.guessed, c.handed = true, true
	case trace.OverwriteError:
		if c.isOf(what.Old.Step, step) {
			c.overwrite = e.At
		}
	case trace.Return:
		f.leave(c, e.At, what, step)
	case trace.Enqueue:
		c.decided = c.decided || f.handles(*c, e.At)
	case trace.Fetch:
		// What could not be created is then not found, and the engine does not know that.
		if step.Object != "" && what.Object.Type == step.Object && e.At != step.At && !e.At.LoopsTo(step.At) && !e.At.LeadsTo(step.At) {
			return false
		}
		c.movedOn = c.movedOn || !f.handles(*c, e.At) && !isIncidental(e.At)
	case trace.Write:
		return isStatusWrite(e.At) || isEvent(what.Step) || f.work(c, e.At, step)
	case trace.Work:
		return f.work(c, e.At, step)
	case trace.Outdate:
		return !what.Rest || isStatusWrite(e.At) || f.work(c, e.At, step)
	}
	return true
}

// work notes work that has succeeded. In the handler of the failure, that may be a way round it:
//
//	if err := r.Create(ctx, child); err != nil {
//		err = r.Update(ctx, child)
func (f *follower) work(c *course, at trace.Site, step *trace.Step) bool {
	if at == step.At {
		c.repeated = true
	} else if f.handles(*c, at) && !isIncidental(at) {
		return false
	}
	c.movedOn = c.movedOn || !isIncidental(at)
	return true
}

func (f *follower) take(c *course, took trace.Took, step *trace.Step, deleting bool) bool {
	c.guessed = c.guessed || took.IsGuess()
	if !slices.ContainsFunc(took.Provenance, func(o *trace.Origin) bool { return o.Kind == trace.FromFailure && c.isOf(o.Step, step) }) {
		return true
	}
	taken, ctx := edge{took.Branch, took.Edge}, took.Branch.At.Context
	needed := trace.Works
	if !took.Branch.Rejoins() {
		needed |= trace.TouchesStatus
	}
	for _, b := range took.Branch.Exclusive(1 - took.Edge) {
		c.gaveUp = c.gaveUp || ctx.Blocks[b].Did&needed != 0
		c.strands = c.strands || deleting && f.removesFinalizer(ctx.Func.Blocks[b], map[*ir.Func]bool{})
	}
	// A helper that is handed the error is part of its caller's handler.
	if c.test.branch == nil || ctx.Depth <= c.test.branch.At.Context.Depth && !f.handles(*c, took.Branch.At) {
		c.test = taken
	}
	// A goroutine or a channel may bring the object back.
	return !took.Branch.IsBody(took.Edge) || !slices.ContainsFunc(took.Branch.Exclusive(took.Edge), func(b int32) bool {
		return slices.ContainsFunc(ctx.Func.Blocks[b].Instrs, func(in ir.Instr) bool {
			return in.Op == ir.OpGo || in.Op == ir.OpSend || in.Op == ir.OpSendError && ctx.Blocks[b].Did&trace.Works != 0 ||
				in.Call != nil && in.Call.Name == "time.AfterFunc"
		})
	})
}

func (f *follower) leave(c *course, at trace.Site, ret trace.Return, step *trace.Step) {
	err := ret.Results[len(ret.Results)-1].Err()
	if err != nil && !err.Signal && at.Context == c.holder.Context && !c.movedOn && !c.isOf(err.Step, step) {
		c.alias = err.Step // nothing else has failed on this path
	}
	if err != nil && c.isOf(err.Step, step) {
		if caller := at.Context.Caller; at.Context == c.holder.Context && caller.IsValid() {
			c.holder, c.test, c.overwrite = caller, edge{}, trace.Site{}
			c.gaveUp, c.cutShort = false, c.cutShort || c.gaveUp
		}
		return
	}
	if at.Context == c.holder.Context && !c.ret.IsValid() {
		c.ret = at
	}
	if _, isEmpty := ret.Results[0].Constant(); f.handles(*c, at) && !isEmpty {
		c.decided = true
	}
}

// handles reports whether a site is in the code that only the failure leads to.
func (f *follower) handles(c course, at trace.Site) bool {
	return c.test.branch != nil && c.test.branch.Controls(c.test.way, at)
}

// isOf reports whether an error's step is a failed one, or a call that led to it. The engine renames the
// failures of a helper that has nothing to do with status.
func (c course) isOf(named, failed *trace.Step) bool {
	return failed.At.In(named.At.Context) == named.At || c.alias != nil && c.alias.At.In(named.At.Context) == named.At
}

// isIncidental reports whether a site is part of ending the pass: in a deferred call, or in a helper that
// stores the status.
func isIncidental(at trace.Site) bool {
	const finishes = trace.WritesStatus
	return at.Context.Deferred || at.Context.Depth > 0 && at.Context.Did&(finishes|trace.Works) == finishes
}
