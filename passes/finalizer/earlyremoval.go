package finalizer

import (
	"fmt"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
)

// removedEarly reports the removals that are stored although cleanup fails.
func (p *paths) removedEarly() []report.Finding {
	var findings []report.Finding
	for _, removal := range p.removals {
		step := p.returnedFailure(removal)
		if step == nil {
			step = p.abandonedCleanup(removal)
		}
		if step != nil {
			findings = append(findings, report.Finding{
				ID: catalog.FinalizerEarlyRemoval, At: placeOf(removal), Subject: removal.Name.Text,
				Message: fmt.Sprintf("%s is removed even if %s, so the %s is gone before its cleanup can be tried again", named(removal.Name), step.Failure(), p.reconciler.Kind),
				Path:    []trace.Note{{At: step.At.Place(), Text: "this cleanup can fail"}},
			})
		}
	}
	return findings
}

// returnedFailure returns a step of cleanup for whose failure the pass asks to be retried, with a removal stored.
func (p *paths) returnedFailure(removal trace.FinalizerEdit) *trace.Step {
	for _, end := range p.endsIn(p.followed) {
		step := end.Failure
		// A call that runs a list of steps has one error for all, be they cleanup or steps that every object gets.
		if step == nil || within(removal.At, step.At) && removal.At.Repeats() {
			continue
		}
		if end.Retried && isGone(end, removal) && p.isCleanup(step) && !p.hasOwnFinalizer(step, removal, end) &&
			(removal.At.LeadsTo(step.At) || !p.decidesAfter(step, removal)) {
			return step
		}
	}
	return nil
}

// decidesAfter reports whether some failures of a step keep the finalizer. The code has then given up on the others,
// or has another way to tell that nothing is left:
//
//	if expired(w) || len(children) == 0 {
//		controllerutil.RemoveFinalizer(w, name)
func (p *paths) decidesAfter(step *trace.Step, removal trace.FinalizerEdit) bool {
	failures := where(p, func(e *trace.Event, _ trace.Fail) bool { return within(e.At, step.At) })
	return slices.ContainsFunc(p.endsIn(p.after(failures)), func(end ending) bool {
		return keeps(end, removal) && (end.Failure == nil || end.Failure.At == step.At)
	})
}

// abandonedCleanup returns a step of cleanup on whose failure a function leaves, although it has deferred a removal:
//
//	defer controllerutil.RemoveFinalizer(w, name)
//	if err := r.release(ctx, w); err != nil {
//		return nil
func (p *paths) abandonedCleanup(removal trace.FinalizerEdit) *trace.Step {
	if !removal.At.Context.Deferred && !removal.At.IsDefer() {
		return nil
	}
	for e, took := range trace.All[trace.Took](p.Trace) {
		failure, call := took.Provenance.Direct(trace.FromFailure), removal.At.In(e.At.Context)
		if failure == nil || !call.IsValid() || !call.IsDefer() || !p.followed.Has(e) || took.Branch.Rejoins() ||
			!took.Branch.IsBody(took.Edge) || took.Reasons&^ir.NotFound == 0 || !p.isCleanup(failure.Step) {
			continue
		}
		ends := p.endsIn(p.after([]*trace.Event{e}))
		if slices.ContainsFunc(ends, func(end ending) bool {
			return isGone(end, removal) && !p.hasOwnFinalizer(failure.Step, removal, end)
		}) &&
			!slices.ContainsFunc(ends, func(end ending) bool { return keeps(end, removal) }) {
			return failure.Step
		}
	}
	return nil
}

func isGone(end ending, removal trace.FinalizerEdit) bool {
	return slices.Contains(end.Edits, removal) && (end.Stored[removal.Name] == trace.No || end.sentLate)
}

// keeps reports whether a pass ends without having tried a removal that it might have.
func keeps(end ending, removal trace.FinalizerEdit) bool {
	return end.Stored[removal.Name] != trace.No && !slices.ContainsFunc(end.Edits, func(e trace.FinalizerEdit) bool { return e.Name == removal.Name })
}

// hasOwnFinalizer reports whether the object may still be held for a step by another finalizer, which is removed after it.
func (p *paths) hasOwnFinalizer(step *trace.Step, removal trace.FinalizerEdit, end ending) bool {
	return slices.ContainsFunc(p.removals, func(other trace.FinalizerEdit) bool {
		return other.Name != removal.Name && keeps(end, other) && (step.At.LeadsTo(other.At) || step.At.Repeats())
	})
}

// isCleanup reports whether a step leaves the process, and does so only for an object that is being deleted.
func (p *paths) isCleanup(step *trace.Step) bool {
	// A helper may have been entered during deletion only, and have been known by its traits on the other paths.
	if where(p, func(e *trace.Event, _ trace.Work) bool { return !e.Deleting && within(step.At, e.At) }) != nil ||
		step.At.Context.Deferred && step.Kind == trace.ReadStep {
		return false
	}
	leaves := false
	for e, fail := range trace.All[trace.Fail](p.Trace) {
		if !e.Deleting && (within(e.At, step.At) || within(step.At, e.At)) {
			return false
		} else if !within(e.At, step.At) {
			continue
		}
		switch fail.Step.Kind {
		case trace.ReadStep, trace.WriteStep, trace.RemoteStep:
			leaves = leaves || !step.Kind.InProcess() && !p.onlyReports(e.At)
		}
	}
	return leaves
}

// onlyReports reports whether a call that was not entered may be no more than a status write.
func (p *paths) onlyReports(call trace.Site) bool {
	return p.traitsAt(call)&(ir.WritesStatus|ir.Remote) == ir.WritesStatus
}
