package exit

import (
	"math/bits"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// withdrawUndeclared takes back that an exit leaves a lowering unsaved, if every path goes on from the lowering
// by ruling out the last constant of a field's type. The code takes the two tests for one, and whether the field
// ever holds a further value is not known:
//
//	if run.Outcome != Passed {
//		setCondition(w, "Ready", metav1.ConditionFalse)
//	}
//	if run.Outcome != Failed {
//		if err := r.prune(ctx, w); err != nil {
//			return ctrl.Result{}, err
//
// Constants that are all ruled out before the lowering are no such guess, as the empty value often means "none".
func withdrawUndeclared(found *trace.Reconciler) []trace.Gap {
	unsaved := func(e *trace.Exit) bool {
		return e.Tracked && e.Memory.Ready == trace.ReadyLowered && (e.Stored.Ready == trace.ReadyInherited || e.Stored.Ready == trace.ReadyRaised)
	}
	if !slices.ContainsFunc(found.Exits, unsaved) {
		return nil
	}
	var fields []ir.FieldKey
	for _, test := range trace.All[trace.RuleOut](&found.Trace) {
		fields = trace.With(fields, test.Field)
	}
	var gaps []trace.Gap
	for _, field := range fields {
		for e, paths := range trace.Fold(found, []ruledOut{{}}, func(paths []ruledOut, e *trace.Event) []ruledOut {
			return afterEvent(paths, e, field, found.Ready)
		}) {
			if unsaved(e) && len(paths) > 0 && !slices.ContainsFunc(paths, func(p ruledOut) bool { return !p.guess.IsValid() }) {
				e.Stored.Ready = trace.ReadyUnknown
				text := "a path needs the field " + ir.TypeName(field).Short() + " to hold a value for which its type has no constant"
				gaps = trace.With(gaps, trace.Gap{Kind: trace.GapLostValue, Note: trace.Note{At: paths[0].guess.Place(), Text: text}})
			}
		}
	}
	return gaps
}

// ruledOut is what one path has found a field not to be.
type ruledOut struct {
	// constants has a bit for each.
	constants uint
	lowered   bool
	// guess is the test since the lowering that has left none.
	guess trace.Site
}

func afterEvent(paths []ruledOut, e *trace.Event, field ir.FieldKey, ready string) []ruledOut {
	test, tests := e.What.(trace.RuleOut)
	if tests = tests && test.Field == field; !tests && !lowers(e, ready) {
		return paths
	}
	var out []ruledOut
	for _, p := range paths {
		if !tests {
			p.lowered, p.guess = true, trace.Site{}
		} else if p.constants |= 1 << test.Index; p.lowered && !p.guess.IsValid() && bits.OnesCount(p.constants) == test.Of {
			p.guess = e.At
		}
		out = trace.With(out, p)
	}
	return out
}

// lowers reports whether an event may lower the ready condition, or the field that stands in for one.
func lowers(e *trace.Event, ready string) bool {
	switch what := e.What.(type) {
	case trace.SetCondition:
		return what.After.Type == ready && what.After.Set&^ir.True != 0
	case trace.Store:
		return what.Ready == trace.ReadyLowered
	}
	return false
}
