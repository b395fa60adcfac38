// Package cause ranks the causes of exits, so that a group of findings can lead with the one that matters most.
package cause

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report"
)

// Strength ranks an exit.
func Strength(r *trace.Reconciler, e *trace.Exit) report.Strength {
	why := e.Reason
	if why == nil {
		return report.Unranked
	}
	own := report.Unranked
	switch why.Ground {
	case trace.NotFound:
		if own = report.ChildUnhealthy; readsInput(r, why.Step) {
			own = report.InputRefused
		}
	case trace.NotReady, trace.WroteChild:
		own = report.ChildUnhealthy
	case trace.StepFailed:
		own = OfStep(r, why.Step, why.Reasons)
	case trace.ErrorLogged:
		own = ofRefusal(why.At)
	}
	switch tested := testedBy(why); {
	case tested&trace.FromFinalizers != 0, e.Recognized: // it is not known that the step can give that error
		return report.Unranked
	case e.Final && why.Step != nil && why.Step.Parts == ir.FailsToCompute:
		return report.InputRefused // the code knows that no retry would help
	case tested&trace.FromOtherStatus != 0 && e.Class == trace.Failure:
		return max(own, report.ChildUnhealthy)
	}
	return own
}

// OfStep ranks the failure of a step, for one of some reasons.
func OfStep(r *trace.Reconciler, step *trace.Step, reasons ir.Reasons) report.Strength {
	switch parts := step.Parts; {
	case step.Kind == trace.HousekeepingStep || parts == ir.FailsOnFixed:
		return report.Unranked
	case parts == ir.FailsToRead && reasons&ir.NotFound != 0 && readsInput(r, step):
		return report.InputRefused
	case parts == ir.FailsToRead:
		return report.ReadFails
	case parts&^ir.FailsOnFixed == ir.FailsToCompute:
		return ofRefusal(step.At)
	case parts&ir.FailsOutside != 0:
		return report.RemoteFails
	case replacesChild(r, step):
		return report.ChildUnhealthy
	}
	return report.WriteFails
}

// inputKinds are those that a pass may read as an input at any point.
var inputKinds = []ir.TypeName{"k8s.io/api/core/v1.Secret", "k8s.io/api/core/v1.ConfigMap"}

// readsInput reports whether a read is of an input, and not of a child. Children are of a kind that the reconciler
// writes, are read by a helper that also writes, or are read after some work.
func readsInput(r *trace.Reconciler, read *trace.Step) bool {
	var kind ir.TypeName
	for e, fetch := range trace.All[trace.Fetch](&r.Trace) {
		if e.At.In(read.At.Context) == read.At {
			kind = fetch.Object.Type
			break
		}
	}
	isChild := slices.ContainsFunc(r.Steps, func(write *trace.Step) bool {
		return write.Parts&ir.FailsToWrite != 0 && (write.At == read.At || kind != "" && write.Object == kind)
	})
	return !isChild && (!followsWork(read.At) || slices.Contains(inputKinds, kind))
}

// ofRefusal ranks an error that the pass comes to by itself. Ahead of all work that is about the spec or an
// input. Later it is more likely about a reply.
func ofRefusal(at trace.Site) report.Strength {
	if followsWork(at) {
		return report.RemoteFails
	}
	return report.InputRefused
}

// followsWork reports whether every path to a site has been through a block that works.
func followsWork(at trace.Site) bool {
	for call := range at.Stack {
		ctx := call.Context
		for b := range call.Block {
			if ctx.Blocks[b].Did&trace.Works != 0 && ctx.Flow.Dominates(b, call.Block) {
				return true
			}
		}
	}
	return false
}

// replacesChild reports whether a write comes after a Delete on every path, so that its failure leaves a gap:
//
//	if err := r.Delete(ctx, job); err != nil { ... }
//	if err := r.Create(ctx, newJob(w)); err != nil {
func replacesChild(r *trace.Reconciler, write *trace.Step) bool {
	at := write.At
	return write.Parts == ir.FailsToWrite && slices.ContainsFunc(r.Steps, func(other *trace.Step) bool {
		return other.Parts == ir.FailsToDelete && other.At.Context == at.Context && other.At.LeadsTo(at) && at.Context.Flow.Dominates(other.At.Block, at.Block)
	})
}

// testedBy returns what every path knew that took the branch that leaves.
func testedBy(why *trace.Reason) trace.OriginKind {
	b := why.Branch
	if b == nil {
		return 0
	}
	ret := why.First.In(b.At.Context)
	for edge, taken := range b.Edges {
		if ret.IsValid() && b.IsBody(edge) && b.At.Context.Flow.Dominates(b.Target(edge), ret.Block) {
			return taken.Always
		}
	}
	return 0
}

// Relayed returns what earlier releases made of a finding in a helper that they reported on the caller's return.
func Relayed(f report.Finding, relay trace.Place) []report.Former {
	if !relay.IsValid() {
		return nil
	}
	return []report.Former{{ID: f.ID, At: relay, Subject: f.Subject}}
}
