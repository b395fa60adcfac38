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

const uninitialized = "the list may not be initialized yet, so an empty list comes out as ready"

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
	writes := map[trace.Site]bool{}
	for e := range trace.All[trace.WriteStatus](&r.Trace) {
		writes[e.At] = true
	}
	emptied := summariesOfEmptied(r, writes)
	// The fact is the latest write of the ready condition, if that was such a summary.
	exits := trace.Fold(r, nil, func(summaries []trace.Site, e *trace.Event) []trace.Site {
		set, ok := e.What.(trace.SetCondition)
		switch c := set.After; {
		case !ok || c.Type != r.Ready:
			return summaries
		case emptied[e] && !e.Exempt:
			add(e.At, "", uninitialized)
		case !isSummary(c):
			return nil
		case writes[e.At] || set.Carried:
			// A status that was built from nothing is seen again when it is written, beside the stored list.
		case set.Alone && !e.Exempt:
			add(e.At, "", uninitialized)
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

func isSummary(c trace.Condition) bool {
	return c.Set == ir.True && slices.Contains(c.Inputs, trace.AnyType)
}

// summariesOfEmptied finds the summaries of a list that the pass has emptied, and put nothing in since:
//
//	if w.Status.Conditions == nil {
//		w.Status.Conditions = Conditions{}
//	}
//	w.Status.Conditions.Summarize()
func summariesOfEmptied(r *trace.Reconciler, writes map[trace.Site]bool) map[*trace.Event]bool {
	// A loop over a list that is known to be empty does not run, so only other paths may show what it is.
	summaries := map[trace.Site]bool{}
	for e, set := range trace.All[trace.SetCondition](&r.Trace) {
		summaries[e.At] = summaries[e.At] || set.After.Type == r.Ready && isSummary(set.After) && !writes[e.At]
	}
	found := map[*trace.Event]bool{}
	// The fact is the assignment that emptied the list.
	trace.Fold(r, nil, func(emptied []trace.Site, e *trace.Event) []trace.Site {
		switch what := e.What.(type) {
		case trace.SetCondition:
			switch c := what.After; {
			case c.Type == r.Ready && c.Set == ir.Absent && c.Edited == nil && !fillsList(r, e.At):
				return []trace.Site{e.At}
			case c.Type == r.Ready && c.Set == ir.True && summaries[e.At] && len(emptied) > 0 && !isBehindLengthTest(e.At):
				found[e] = true
			case c.Type != r.Ready && c.Set&ir.Present != 0:
				return nil
			}
		case trace.Took:
			if what.IsGuess() && what.Branch.DidOn(1-what.Edge)&trace.EditsStatus != 0 {
				return nil
			}
		case trace.SetUnknownCondition, trace.Refresh, trace.Restore:
			return nil
		}
		return emptied
	})
	return found
}

// fillsList reports whether an assignment of the whole list puts conditions in it.
func fillsList(r *trace.Reconciler, at trace.Site) bool {
	for e, set := range trace.All[trace.SetCondition](&r.Trace) {
		if e.At == at && set.After.Set&ir.Present != 0 {
			return true
		}
	}
	return false
}

// isBehindLengthTest reports whether a site only runs if the list has been found to hold something.
func isBehindLengthTest(site trace.Site) bool {
	for at := range site.Stack {
		for _, block := range at.Context.Blocks {
			for edge := 0; block.Branch != nil && edge < 2; edge++ {
				if b := block.Branch; b.Edges[1-edge].Always&trace.FromNoConditions != 0 && b.IsExclusive(edge, at.Block) {
					return true
				}
			}
		}
	}
	return false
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
