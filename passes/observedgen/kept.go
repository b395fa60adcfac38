package observedgen

import (
	"fmt"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
	"github.com/reconcilelint/reconcilelint/internal/report/fix"
)

// keptGenerations finds the setters that give a condition the generation, but do nothing if it has its status already:
//
//	if old := find(w, name); old != nil && old.Status == status {
//		return
//	}
//	set(w, metav1.Condition{Type: name, Status: status, ObservedGeneration: w.Generation})
func keptGenerations(m *fix.Fixer, r *trace.Reconciler) []report.Finding {
	if !r.WritesStatus || r.Shape == nil || !r.Shape.ConditionGeneration || len(r.Guards) > 0 || trace.Has[trace.StampAll](&r.Trace) {
		return nil
	}
	type comparison struct {
		at trace.Site
		of *trace.Path
	}
	var findings []report.Finding
	seen := map[comparison]bool{}
	for e, same := range trace.All[trace.Unchanged](&r.Trace) {
		if e.Exempt || same.Stored || !e.At.IsValid() || e.At.Instruction().Op != ir.OpCompare || e.At.Context.Did&trace.Works != 0 {
			continue
		}
		at := e.At.Place()
		key := comparison{e.At, same.Part}
		if seen[key] || slices.ContainsFunc(findings, func(f report.Finding) bool { return f.At == at }) {
			continue
		}
		seen[key] = true
		if name, stamp := stampAfter(r, e.At, same.Part); stamp.IsValid() && at.IsValid() && isLeftAlone(r, e.At, same.Part) {
			findings = append(findings, report.Finding{
				ID: catalog.ObservedGenCondition, At: at, Subject: name, Exit: true, Reconciler: r.Name, Noun: "condition", Cause: name,
				Message: fmt.Sprintf("%s's %s condition is left alone if only the generation has changed, so its ObservedGeneration stays that of an older spec", r.Kind, name),
				Path:    []trace.Note{{At: stamp.Place(), Text: "it is given the generation only here"}},
				Fixes:   fixKept(m, r, at, stamp),
			})
		}
	}
	if findings != nil && slices.ContainsFunc(r.Contexts, func(ctx *trace.Context) bool { return readsConditionGeneration(ctx.Func) }) {
		return nil
	}
	return findings
}

// stampAfter returns a condition that the function of a comparison goes on to give the generation, and where.
func stampAfter(r *trace.Reconciler, test trace.Site, condition *trace.Path) (string, trace.Site) {
	for e, set := range trace.All[trace.SetCondition](&r.Trace) {
		if set.Part == condition && set.After.Stamped == trace.Yes && !set.Carried && e.At.Within(test.Context) && test.LeadsTo(e.At) {
			return set.After.Type, e.At
		}
	}
	return "", trace.Site{}
}

func readsConditionGeneration(fn *ir.Func) bool {
	var addresses []ir.Operand
	for _, block := range fn.Blocks {
		for _, in := range block.Instrs {
			selects := in.Field != nil && in.Field.Role == ir.RoleConditionField && in.Field.Name == "ObservedGeneration"
			switch {
			case in.Op == ir.OpFieldAddr && selects:
				addresses = append(addresses, in.Dst)
			case in.Op == ir.OpField && selects, in.Op == ir.OpLoad && slices.Contains(addresses, in.Args[0]):
				return true
			}
		}
	}
	return false
}

// isLeftAlone reports whether a pass can succeed without writing a condition, before or after a comparison has
// found it unchanged.
func isLeftAlone(r *trace.Reconciler, test trace.Site, condition *trace.Path) bool {
	type progress uint8
	const untested, same progress = 0, 1
	for exit, reached := range trace.Fold(r, []progress{untested}, func(reached []progress, e *trace.Event) []progress {
		switch what := e.What.(type) {
		case trace.Unchanged:
			if e.At == test && what.Part == condition && len(reached) > 0 {
				return []progress{same}
			}
		case trace.SetCondition:
			if what.Part == condition {
				return nil
			}
		}
		return reached
	}) {
		if exit.Judged() && exit.Class == trace.Done && slices.Contains(reached, same) {
			return true
		}
	}
	return false
}
