package statusvalue

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
)

// unsorted holds where the orders that have been reported come from, and where they go.
type unsorted struct {
	origins map[ir.Taint]bool
	lists   map[string]bool
}

// order goes through the instructions that some path came to, and not through the events. A list is often put
// where edits are not followed: behind a pointer, in an element of another list, or in a second list of conditions.
func (s *survey) order() []report.Finding {
	var findings []report.Finding
	seen := unsorted{map[ir.Taint]bool{}, map[string]bool{}}
	for _, ctx := range s.Contexts {
		if len(ctx.Func.Taints.Uses) == 0 {
			continue
		}
		for b := range ctx.Blocks {
			for i := range ctx.Blocks[b].Reached {
				at := trace.Site{Context: ctx, Block: int32(b), Index: i}
				for use := range at.Uses {
					findings = append(findings, s.unordered(at, use, seen)...)
				}
			}
		}
	}
	return findings
}

func (s *survey) unordered(at trace.Site, use ir.Use, seen unsorted) []report.Finding {
	var effect ir.Effect
	if use.Call {
		effect = at.Instruction().Call.Model.Effect
	}
	// A setter that may give any status sums up other objects, and sorts them itself.
	setsCondition := effect == ir.SetCondition || effect == ir.MarkCondition && at.Instruction().Call.Model.States != ir.Present
	writes := effect.Traits()&ir.WritesStatus != 0
	if !use.Status && !setsCondition && !writes && effect != ir.CopyInto {
		return nil
	}
	var findings []report.Finding
	for _, t := range at.Resolve(use.Taints).Only(ir.Order) {
		part := use.To + t.In
		rest, inStatus := below(part, "Status")
		what := "Status." + strings.Join(rest.Fields(), ".")
		switch {
		case setsCondition && (t.In == "" || t.In == ir.Elements || t.In.Last() == "Message") && int(use.Arg) > int(at.Instruction().Call.Model.Object):
			what = "the message of a condition"
		case setsCondition, writes && (!inStatus || !s.isEditedAt(at)), effect == ir.CopyInto && !s.isEditedAt(at):
			continue
		case !inStatus:
			what = "Status." + strings.Join(part.Fields(), ".")
		}

		// One sort mends all the uses of one order, and one all the orders in one list.
		origin, list := ir.Taint{Func: t.Func, Pos: t.Pos}, at.Place().Position.String()+string(part)
		if seen.origins[origin] || seen.lists[list] || s.isSortedLater(part.Last()) || !writes && !s.isWrittenAfter(at) || s.happensOnce(at) {
			continue
		}
		seen.origins[origin], seen.lists[list] = true, true
		source := "a map"
		if t.Kind == ir.ListOrder {
			source = "a List from the cache"
		}
		findings = append(findings, s.atOrigin(report.Finding{
			ID: catalog.StatusValueOrder, Subject: what,
			Message: fmt.Sprintf("%s follows the order of %s, which differs on each pass, so the status keeps changing; sort it first", what, source),
		}, t, "the order comes from here", trace.Note{At: at.Place(), Text: "it is put in the status here"}))
	}
	return findings
}

// isEditedAt reports whether a call gives the primary's status values that no assignment was seen to.
func (s *survey) isEditedAt(at trace.Site) bool {
	return slices.ContainsFunc(s.edits(), func(x *edit) bool { return x.at == at })
}

// isSortedLater reports whether a function that the pass calls sorts a field of some name, or has a comparison sort all.
func (s *survey) isSortedLater(field string) bool {
	ignoresOrder := func(_ *trace.Context, in *ir.Instr) bool {
		return in.Call.Name == "github.com/google/go-cmp/cmp/cmpopts.SortSlices"
	}
	return s.calls(ignoresOrder) || slices.ContainsFunc(s.Contexts, func(ctx *trace.Context) bool {
		return slices.ContainsFunc(ctx.Func.Taints.Sorts, func(sorted ir.ParamPart) bool { return sorted.Part.Last() == field && field != "" })
	})
}

// isWrittenAfter reports whether the primary's status may be written once a site has run.
func (s *survey) isWrittenAfter(at trace.Site) bool {
	for e := range trace.All[trace.WriteStatus](&s.Trace) {
		if at.LeadsTo(e.At) || at.Context.Deferred && e.At.Context.Deferred {
			return true
		}
	}
	return s.Epilogue || s.Escaped
}

// happensOnce reports whether the edits at a site keep later passes from coming there again:
//
//	if w.Status.Phase == "" {
//		w.Status.Phase, w.Status.Members = "Started", members
func (s *survey) happensOnce(at trace.Site) bool {
	found := false
	for _, x := range s.edits() {
		if x.at != at {
			continue
		}
		found = true
		if next := s.nextPass(x, nil); s.graph().ComesTo(x.events, either(next.rulesOut, isOneOff)) {
			return false
		}
	}
	return found
}
