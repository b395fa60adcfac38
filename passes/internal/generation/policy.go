// Package generation holds what the fixes of several rules know about observedGeneration: where a reconciler
// must set it, which statements do, and how to stamp a condition with it.
package generation

import (
	"go/types"
	"slices"
	"strings"

	"honnef.co/go/tools/pattern"

	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report/fix"
	"github.com/reconcilelint/reconcilelint/internal/settings"
)

// IsDueOnFailure reports whether a failure or waiting exit that stores status must store the generation too.
func IsDueOnFailure(r *trace.Reconciler) bool {
	return len(r.SetsGeneration) > 0 && r.Policy != settings.PolicySuccess && len(r.Guards) == 0
}

// IsSetInPart reports whether a reconciler that stores no observedGeneration when it is done would, once it
// did, still have done exits without one. That would trade one finding for another.
func IsSetInPart(r *trace.Reconciler) bool {
	done := func(stored trace.Generation, assigned bool) bool {
		return slices.ContainsFunc(r.Exits, func(e *trace.Exit) bool {
			return e.Judged() && e.Class == trace.Done && e.Stored.Generation == stored && e.SetGeneration.IsValid() == assigned
		})
	}
	return done(trace.GenerationOld, true) && done(trace.GenerationOld, false) && !done(trace.GenerationSet, true)
}

var assignsOrSets = pattern.MustParse(`(Or (AssignStmt [_] _ _) (CallExpr _ [value]))`)

// IsSetter reports whether a step that sets observedGeneration does nothing else:
//
//	w.Status.ObservedGeneration = w.Generation
//	obj.SetObservedGeneration(obj.GetGeneration())
func IsSetter(f *fix.Fixer, s fix.Step) bool {
	b := f.Match(assignsOrSets, s.Stmt)
	if b == nil || s.Call == nil {
		return b != nil
	}
	value := b.Expr("value")
	return value != nil && s.Call.Pos() == s.Stmt.Pos() && strings.Contains(f.Callee(s.Call).Name, "Generation") && fix.IsBasic(f.TypeOf(value), types.IsInteger)
}
