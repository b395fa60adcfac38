package exitfix

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report/fix"
	"github.com/reconcilelint/reconcilelint/internal/settings"
	"github.com/reconcilelint/reconcilelint/passes/internal/generation"
)

func (x *exit) needsGeneration() bool {
	return generation.IsDueOnFailure(x.r) && x.some(func(e *trace.Exit) bool { return isEarly(e) && e.Memory.Generation == trace.GenerationOld })
}

// addGeneration fixes an exit that stores the lowered ready condition with the old generation.
//
//	setReady(w, metav1.ConditionFalse, "Failed")
//	w.Status.ObservedGeneration = w.Generation // added
//	return errors.Join(err, r.Status().Update(ctx, w))
func (x *exit) addGeneration() []analysis.SuggestedFix {
	w, ok := x.ownWrite()
	if !ok || !x.every(isEarly) || !x.needsGeneration() || x.isOneOfMany(func(e *trace.Exit) bool { return storesLowering(e) && e.Stored.Generation == trace.GenerationOld }) {
		return nil
	}
	// A failure that is stored later, perhaps only after a test of the error, must have its own branch.
	if x.err == nil && !w.step.Found() && x.some(func(e *trace.Exit) bool { return !x.isLoweredInBranch(e) }) && !x.returnsNewError() {
		return nil
	}
	d := x.NewDraft(x.r, x.src)
	d.InsertBefore(w.anchor, x.setter(d, w))
	return d.Fix(x.title(actions{setsGeneration: true}))
}

// setter returns the project's statement that sets observedGeneration, one that a write is known to store.
func (x *exit) setter(d *fix.Draft, w write) string {
	d.Require(!x.comparesNarrowly() && !x.outdoesOthers())
	sent := x.Sent(w.step, w.place)
	for _, place := range x.r.SetsGeneration {
		proven := slices.ContainsFunc(x.r.Exits, func(e *trace.Exit) bool {
			return e.SetGeneration == place && e.Write == w.place && e.Stored.Generation == trace.GenerationSet
		})
		for _, s := range x.setterSteps(place) {
			if !proven && !x.actsOn(s.Stmt, sent) {
				continue
			}
			trial := x.NewDraft(x.r, x.src)
			if trial.Copy(s.Stmt, w.anchor.Pos()); !trial.IsSpoilt() {
				return d.Copy(s.Stmt, w.anchor.Pos())
			}
		}
	}
	d.Refuse()
	return ""
}

// setterSteps returns the statements that set observedGeneration and do nothing else, those of the exit's function first.
func (x *exit) setterSteps(place trace.Place) []fix.Step {
	statements := slices.Collect(fix.All[ast.Stmt](x.body()))
	if src := x.SourceAt(place.Pos); src != nil {
		if list, i := src.PathTo(place.Pos).Statement(); list != nil {
			statements = append(statements, list[i])
		}
	}
	var steps []fix.Step
	for _, stmt := range statements {
		if s := x.StepOf(stmt, place); generation.IsSetter(x.Fixer, s) {
			steps = append(steps, s)
		}
	}
	return steps
}

// actsOn reports whether a copy of a node in the exit's function would use a variable.
func (x *exit) actsOn(n ast.Node, v *types.Var) bool {
	if v == nil || fix.Holds(fix.Innermost[*ast.FuncDecl](x.path), n.Pos()) {
		return x.Mentions(n, v)
	}
	return fix.Has(n, func(id *ast.Ident) bool {
		other := x.Variable(id)
		return other != nil && types.Identical(other.Type(), v.Type())
	})
}

// comparesNarrowly reports whether the reconciler may skip a write although the generation has changed.
//
//	if !equality.Semantic.DeepEqual(old.Conditions, w.Status.Conditions) {
//		return r.Status().Update(ctx, w)
//	}
func (x *exit) comparesNarrowly() bool {
	return x.some(func(e *trace.Exit) bool { return !e.Wrote }) && slices.ContainsFunc(x.r.Exits, func(e *trace.Exit) bool {
		return e.Judged() && e.Class == trace.Done && !e.Wrote && !e.Compared && e.SetGeneration.IsValid() && e.Stored.Generation == trace.GenerationOld
	})
}

// outdoesOthers reports whether setting observedGeneration here would be the first on a final failure, and so bring the
// other final failures a finding for having none.
func (x *exit) outdoesOthers() bool {
	final := func(state trace.Generation) func(*trace.Exit) bool {
		return func(e *trace.Exit) bool {
			return e.Judged() && e.Class == trace.Failure && e.Final && e.Stored.Generation == state &&
				(state == trace.GenerationSet || !e.Changed && !slices.Contains(x.paths, e))
		}
	}
	return x.r.Policy == settings.PolicyOnWrite && x.some(func(e *trace.Exit) bool { return e.Final }) &&
		slices.ContainsFunc(x.r.Exits, final(trace.GenerationOld)) && !slices.ContainsFunc(x.r.Exits, final(trace.GenerationSet))
}
