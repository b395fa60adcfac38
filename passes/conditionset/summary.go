package conditionset

import (
	"fmt"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
)

// notInList finds where the ready condition is raised because all conditions that are present are True, while
// some may not be there:
//
//	for _, c := range w.Status.Conditions {
//		ready = ready && c.Status == metav1.ConditionTrue
//	}
func notInList(r *trace.Reconciler) []report.Finding {
	initial := r.Conditions.Initial
	if !r.Conditions.ReadyInputs[trace.AnyType] || len(initial) == 0 || len(initial) == 1 && initial[r.Ready] {
		return nil
	}
	var findings []report.Finding
	add := func(at trace.Site, missing, why string, path ...trace.Note) {
		findings = append(findings, report.Finding{
			ID: catalog.ConditionSetNotInList, At: at.PlaceAbout(r.Ready), Subject: missing, Path: path,
			Message: fmt.Sprintf("%s's %s is raised when all present conditions are True, and %s", r.Kind, r.Ready, why),
		})
	}
	// The fact is the latest write of the ready condition, if that was such a summary.
	exits := trace.Fold(r, nil, func(summaries []trace.Site, e *trace.Event) []trace.Site {
		set, ok := e.What.(trace.SetCondition)
		switch c := set.After; {
		case !ok || c.Type != r.Ready:
			return summaries
		case c.Set != ir.True || !slices.Contains(c.Inputs, trace.AnyType):
			return nil
		case set.Alone && !e.Exempt:
			add(e.At, "", "the list may not be initialized yet, so an empty list comes out as ready")
		}
		return []trace.Site{e.At}
	})
	for e, summaries := range exits {
		why := e.Reason
		if len(summaries) == 0 || e.Mixed || why == nil || why.Exempt != trace.NotExempt || why.Class != trace.Failure && why.Class != trace.Waiting {
			continue
		}
		if i := slices.IndexFunc(e.Conditions, func(c trace.Condition) bool { return isMissing(r, c, why.At) }); i >= 0 {
			name := e.Conditions[i].Type
			add(summaries[0], name, name+" is not in the initial list, so a pass that stops before it comes out as ready",
				e.Cause, trace.Note{At: r.Conditions.Writes[name].Raise.PlaceAbout(name), Text: name + " is first set here"})
		}
	}
	return findings
}

// isMissing reports whether a condition may be absent on a path that would have gone on to set it, had it not
// stopped at a site.
func isMissing(r *trace.Reconciler, c trace.Condition, stop trace.Site) bool {
	all := &r.Conditions
	if all.Initial[c.Type] || !all.CanRaise(c.Type) || model.NegativePolarity(c.Type) || c.States()&ir.Absent == 0 || c.Set&ir.Present != 0 {
		return false
	}
	for at := range stop.Stack {
		edits := at.Context.Edited(all.Writes[c.Type].Part)
		for block := range int32(len(at.Context.Blocks)) {
			if edits.Has(block) && block != at.Block && at.Context.Flow.Reaches(at.Block, block) {
				return true
			}
		}
	}
	return false
}
