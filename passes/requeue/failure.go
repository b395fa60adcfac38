package requeue

import (
	"cmp"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
	"github.com/reconcilelint/reconcilelint/internal/report/fix"
	"github.com/reconcilelint/reconcilelint/passes/internal/cause"
)

// A judge finds the failures in one trace that are never tried again.
type judge struct {
	follower
	fixer    *fix.Fixer
	r        *trace.Reconciler
	trace    *trace.Trace
	findings []report.Finding
}

// unretried reports the cases lost-error, dropped and status-error.
func unretried(fixer *fix.Fixer, r *trace.Reconciler) []report.Finding {
	j := &judge{fixer: fixer, r: r}
	j.each(&r.Trace, func(e *trace.Event, step *trace.Step) {
		// Without a primary, the engine cannot tell whose status is written.
		if r.Primary == "" && isStatusWrite(step.At) {
			j.statusWrite(e, step)
		} else if j.leavesProcess(step) && !j.isDryRun(step) {
			j.step(e, step)
		}
	})
	if t := r.FailingWrites; t != nil {
		writes := map[trace.Site]bool{}
		for e := range trace.All[trace.WriteStatus](t) {
			writes[e.At] = true
		}
		j.each(t, func(e *trace.Event, step *trace.Step) {
			// A patch helper, or a plain Update of a kind with no subresource, may be there for a finalizer.
			if writes[step.At] && (e.Unsaved || isStatusWrite(step.At) && step.At.Instruction().Call.Model.Effect != ir.PatcherPatch) {
				j.statusWrite(e, step)
			}
		})
	}
	return j.findings
}

// maxTries is for how many kinds of path the failure of one step is followed.
const maxTries = 4

// each calls visit for the failures in a trace from which a pass can end with no retry, if nothing else fails.
func (j *judge) each(t *trace.Trace, visit func(*trace.Event, *trace.Step)) {
	j.trace, j.follower = t, follower{program: j.fixer.Engine.Program, outward: map[*ir.Func]bool{}}
	open := t.Before(trace.EndsForGood, func(e *trace.Event) bool {
		recognized, isTest := e.What.(trace.Recognize)
		_, fails := e.What.(trace.Fail)
		return fails || isTest && recognized.Reasons&ir.OtherReason == 0
	})
	type attempt struct {
		step *trace.Step
		trace.Knowledge
	}
	tries := map[attempt]int{}
	for e, fail := range trace.All[trace.Fail](t) {
		key := attempt{fail.Step, e.Knowledge}
		if !open.Has(e) || fail.Step.Reasons&ir.OtherReason == 0 || tries[key] >= maxTries {
			continue
		}
		if j.next == nil {
			j.link()
		}
		found := len(j.findings)
		if visit(e, fail.Step); len(j.findings) > found {
			tries[key] = maxTries
		}
		tries[key]++
	}
}

// link prepares the search of a trace, which most reconcilers never need.
func (j *judge) link() {
	j.next, j.early = j.trace.Successors(), map[*trace.Event]bool{}
	if j.trace != &j.r.Trace {
		return
	}
	for _, exit := range j.r.Exits {
		for _, end := range j.next.Next(exit.Last) {
			j.early[end] = j.early[end] || exit.Tracked && (exit.Class == trace.Skip || exit.Class == trace.Waiting)
		}
	}
}

// certain returns the unretried paths that can be relied on: those without a guess or, if no path at all is
// retried, any. Nor is a failure to blame if the pass goes on, and stops polling for a reason of its own.
func (s sequel) certain() []course {
	return trace.Without(s.unretried, func(c course) bool { return s.retried && (c.guessed || c.movedOn && c.sidetracked) })
}

// step judges the failure of anything but a write of the primary's status.
func (j *judge) step(e *trace.Event, step *trace.Step) {
	s := j.follow(e, step, false)
	paths := s.certain()
	if len(paths) == 0 {
		return
	}
	if j.addLoss(paths, s, step) {
		return
	}
	// What is stored after carrying on as if nothing had failed is no record of the failure.
	isRecorded := slices.ContainsFunc(paths, func(c course) bool { return c.told || !c.movedOn && !j.changesObject(step) })
	if s.returned || isRecorded && j.isFinal(j.trace, step, s.edits) {
		return
	}
	// A failure that some path gets past does not end the pass: the others leave for reasons of their own.
	stops := !s.retried && !slices.ContainsFunc(paths, func(c course) bool { return c.movedOn }) && (!isRecorded || !j.awaitsInput(step))
	for _, c := range paths {
		switch name := c.holder.Callee(); {
		case e.Deleting && !c.strands: // cleanup may log and carry on
		case !e.Deleting && c.told && step.Parts == ir.FailsToDelete: // so may pruning, if it says that it has failed
		case !s.retried && c.isClearedLate():
			j.add(catalog.RequeueDropped, c.overwrite.Place(), step, c, "this clears the error when "+name+" fails, and the pass ends with no requeue, so nothing tries it again")
			return
		case stops && j.endsPass(c, step) && !j.onlyChecksInput(c.holder, step):
			j.add(catalog.RequeueDropped, cmp.Or(c.ret, c.holder).Place(), step, c, "the pass ends with no error and no requeue when "+name+" fails, so nothing tries it again")
			return
		case j.changesObject(step) && !isStatusWrite(step.At) && !e.Deleting && !j.isTriedAgain(c, step):
			j.add(catalog.RequeueDropped, c.holder.Place(), step, c, "the pass carries on when "+name+" fails, and ends with no error and no requeue, so nothing tries it again")
			return
		}
	}
}

// addLoss reports a failure as lost-error if a slip on one of its paths is to blame, and says whether one is.
func (j *judge) addLoss(paths []course, s sequel, step *trace.Step) bool {
	for _, c := range paths {
		if loss, ok := j.lossOf(c, s, step); ok {
			j.add(catalog.RequeueLostError, loss.at, step, c, loss.how+", so the failure of "+c.holder.Callee()+" is not retried")
			return true
		}
	}
	return false
}

// endsPass reports whether a failure is what ends the pass, as opposed to one that the code can do without.
func (j *judge) endsPass(c course, step *trace.Step) bool {
	ctx := c.holder.Context
	switch {
	case ctx.Deferred:
		return false
	case c.told || c.strands:
		return true
	case ctx.Depth > 0 && !c.ret.IsValid() && !ctx.Func.Predicate:
		return c.gaveUp && j.isAllTheWork(ctx.Caller) // a helper without results ends only itself
	}
	onlyDeletes := step.Kind == trace.WriteStep && !j.changesObject(step)
	leaves := ctx.Depth == 0 && j.handles(c, c.ret)
	return c.gaveUp || leaves && !onlyDeletes || c.cutShort && j.isAllTheWork(c.holder)
}

// isAllTheWork reports whether a call is the body of the pass, and not a chore at its end:
//
//	if err := r.sync(ctx, w); err != nil {
//		log.Error(err, "syncing")
//	}
//	return ctrl.Result{}, nil
func (j *judge) isAllTheWork(call trace.Site) bool {
	return !slices.ContainsFunc(j.trace.Events, func(e *trace.Event) bool {
		switch e.What.(type) {
		case trace.Write, trace.Work, trace.WriteStatus:
			return e.At.In(call.Context) != call && e.At.LeadsTo(call) && !e.Deleting
		}
		return false
	})
}

// isTriedAgain reports whether a path repeats a step in a loop that its success ends.
func (j *judge) isTriedAgain(c course, step *trace.Step) bool {
	return c.repeated && !j.repeatsAfterSuccess(step)
}

// repeatsAfterSuccess reports whether a step is in a loop over items, and not over attempts.
func (j *judge) repeatsAfterSuccess(step *trace.Step) bool {
	var successes []*trace.Event
	for _, e := range j.trace.Events {
		if _, writes := e.What.(trace.Write); writes && e.At == step.At {
			successes = append(successes, e)
		}
	}
	after := j.next.After(successes, func(e *trace.Event) bool {
		_, fails := e.What.(trace.Fail)
		return fails && e.At != step.At
	})
	return slices.ContainsFunc(j.trace.Events, func(e *trace.Event) bool {
		_, fails := e.What.(trace.Fail)
		return fails && e.At == step.At && after.Has(e)
	})
}

// statusWrite judges the failure of a status write.
func (j *judge) statusWrite(e *trace.Event, step *trace.Step) {
	if e.Deleting {
		return
	}
	s := j.follow(e, step, true)
	if paths := s.certain(); len(paths) > 0 && !j.addLoss(paths, s, step) && !s.returned {
		c := paths[0]
		j.add(catalog.RequeueStatusError, c.holder.Place(), step, c, "the error of a status write is not returned, and the pass asks for no other, so a failed write leaves the old status")
	}
}

func (j *judge) add(id catalog.ID, at trace.Place, step *trace.Step, c course, message string) {
	if !at.Pos.IsValid() {
		return
	}
	f := report.Finding{ID: id, At: at, Message: message, Subject: c.holder.Callee()}
	switch id {
	case catalog.RequeueDropped:
		f.Exit, f.Noun, f.Cause, f.Strength = true, "failure", f.Subject+" fails", cause.OfStep(j.r, step, ir.OtherReason)
	case catalog.RequeueStatusError:
		f.Exit, f.Noun, f.Cause, f.Strict = true, "write", f.Subject+" fails", j.onlyTellsOfSkip(step.At)
		f.Fixes = j.mendWrite(c.holder)
	}
	if failed := step.At.Place(); failed != at {
		f.Path = append(f.Path, trace.Note{At: failed, Text: step.Failure()})
	}
	if ctx := c.holder.Context; !ctx.IsOwn() {
		f.Path = append(f.Path, trace.Note{At: j.fixer.Engine.Source.PlaceIn(ctx.Func, c.holder.Instruction().Pos), Text: "the error of this call goes no further"})
	} else if held := c.holder.Place(); held != at && held != step.At.Place() {
		f.Path = append(f.Path, trace.Note{At: held, Text: "its error gets as far as here"})
	}
	j.findings = append(j.findings, f)
}

// onlyTellsOfSkip reports whether the exits that end with a write, and are not retried, all skip the work. What
// is lost is then a note on an object that is left alone:
//
//	if w.Spec.Paused {
//		_ = r.Status().Update(ctx, w)
//		return ctrl.Result{}, nil
func (j *judge) onlyTellsOfSkip(write trace.Site) bool {
	final := trace.Without(j.r.Exits, func(e *trace.Exit) bool { return !e.Tracked || !e.Retry.Never() || e.Write != write.Place() })
	return len(final) > 0 && !slices.ContainsFunc(final, func(e *trace.Exit) bool { return e.Class != trace.Skip })
}
