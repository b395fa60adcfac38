package observedgen

import (
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report/fix"
	"github.com/reconcilelint/reconcilelint/passes/internal/generation"
	"github.com/reconcilelint/reconcilelint/passes/internal/patchbase"
)

// fixUnsaved moves the assignment of observedGeneration above the status write that it follows, or the
// base of a patch above the assignment.
//
//	if err := r.Status().Update(ctx, w); err != nil { ... }
//	w.Status.ObservedGeneration = w.Generation
func fixUnsaved(f *fix.Fixer, r *trace.Reconciler, e *trace.Exit) []analysis.SuggestedFix {
	src := f.SourceAt(e.SetGeneration.Pos)
	if src == nil || generation.IsSetInPart(r) {
		return nil
	}
	for _, other := range r.Exits {
		if other.SetGeneration == e.SetGeneration && other.Judged() && (other.Stored.Ready == trace.ReadyInherited && other.Memory.Ready == trace.ReadyInherited || other.Class != trace.Done) {
			return nil // storing it would vouch for an old Ready=True, or for a failure
		}
	}
	if e.Base.IsValid() {
		if !fix.Holds(src.Syntax, e.Base.Pos) {
			return nil
		}
		return patchbase.Hoist(f, r, e.Base)
	}
	list, at := src.PathTo(e.SetGeneration.Pos).Statement()
	if list == nil || !generation.IsSetter(f, f.StepOf(list[at], e.SetGeneration)) || e.Stored.Ready == trace.ReadyInherited {
		return nil
	}
	write, to := f.LastStep(list[:at], e.Write)
	if !write.Found() {
		return nil
	}
	d, object := f.NewDraft(r, src), f.Sent(write, e.Write)
	d.Require(f.Mentions(list[at], object) && f.LeavesOnlyOnFailure(list, to))
	field := r.GenerationField[strings.LastIndexByte(r.GenerationField, '.')+1:]
	for i := to; i < at; i++ {
		d.Require(!fix.MentionsName(list[i], field))
		if i > to && !f.ChecksError(list[i-1], list[i]) {
			d.Require(!fix.Leaves(list[i]) && !f.MayReplace(list[i], object))
		}
	}
	d.Move(list[at], list[to])
	return d.Fix("Assign " + field + " before the status write")
}

// fixCondition gives a condition literal its ObservedGeneration.
//
//	metav1.Condition{Type: "Ready", Status: status, Reason: reason}
func fixCondition(f *fix.Fixer, stamps *generation.Stamps, literal generation.Literal, goesStale func() bool) []analysis.SuggestedFix {
	if !stamps.Wanted(f) || goesStale() || !stamps.WarnsOfNoOther(f) {
		return nil
	}
	return stamps.Add(f, literal)
}
