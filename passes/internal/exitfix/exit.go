// Package exitfix is the fix that observedgen and earlyexit share: it makes a failure or a wait store its
// status the way that the function's other exits do.
package exitfix

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
	"github.com/reconcilelint/reconcilelint/internal/report/fix"
	"github.com/reconcilelint/reconcilelint/passes/internal/excuse"
	"github.com/reconcilelint/reconcilelint/passes/internal/generation"
)

// For returns the fix that makes a return store all that it should: the ready condition lowered, and
// observedGeneration with it. It depends on the return alone, so both rules offer the same edits.
func For(f *fix.Fixer, r *trace.Reconciler, at trace.Place) []analysis.SuggestedFix {
	return f.Once(at.Pos, func() []analysis.SuggestedFix { return fixExit(f, r, at) })
}

func fixExit(f *fix.Fixer, r *trace.Reconciler, at trace.Place) []analysis.SuggestedFix {
	x := exitAt(f, r, at)
	if x == nil || !x.isOpenToFixes() {
		return nil
	}
	x.excuses, x.stamps = excuse.For(r), generation.StampsOf(r)
	switch {
	case x.every(storesLowering):
		return x.addGeneration()
	case x.every(losesLowering):
		return x.addWrite()
	case x.every(func(e *trace.Exit) bool { return (x.leavesReadyAlone(e) || x.onlySeeds(e)) && e.ReadyReturn == at }):
		return x.addLowering()
	}
	return nil // the paths need different things, or have told the user in another way
}

func storesLowering(e *trace.Exit) bool {
	return e.Memory.Ready == trace.ReadyLowered && (e.Stored.Ready == trace.ReadyLowered || e.Stored.Ready == trace.ReadyNotTrue)
}

func losesLowering(e *trace.Exit) bool {
	return e.Memory.Ready == trace.ReadyLowered && e.Stored.Ready != trace.ReadyLowered && !e.Compared && !e.WroteAfter
}

func (x *exit) leavesReadyAlone(e *trace.Exit) bool {
	return e.Memory.Ready == e.Stored.Ready && (e.Stored.Ready == trace.ReadyInherited || e.Stored.Ready == trace.ReadyNotTrue) &&
		!x.excuses.Told(e) && isEarly(e)
}

// onlySeeds reports whether a path has lowered the ready condition only to start a new object off as Unknown.
//
//	if len(w.Status.Conditions) == 0 {
//		setReady(w, metav1.ConditionUnknown, "Reconciling")
//	}
func (x *exit) onlySeeds(e *trace.Exit) bool {
	src := x.SourceAt(e.Lowering.Pos)
	if src == nil || !isEarly(e) || e.Memory.Ready != trace.ReadyLowered || x.isLoweredInBranch(e) {
		return false
	}
	list, i := src.PathTo(e.Lowering.Pos).Statement()
	return list != nil && len(constantsIn(x.Fixer, list[i], "Unknown")) > 0
}

func isEarly(e *trace.Exit) bool { return e.Class == trace.Failure || e.Class == trace.Waiting }

// An exit is a return that ends a branch, with the paths that leave by it.
type exit struct {
	*fix.Fixer
	r     *trace.Reconciler
	src   *fix.Source
	path  fix.Path
	ret   *ast.ReturnStmt
	block []ast.Stmt // ends with ret
	paths []*trace.Exit

	excuses *excuse.Excuses
	stamps  *generation.Stamps
	// err is the error that is known not to be nil in the branch, or nil.
	err *types.Var
}

func leavesBy(e *trace.Exit, at trace.Place) bool {
	return e.ReadyReturn == at || e.GenerationReturn == at
}

// exitAt returns nil if the place is not such a return, or no path that is judged leaves by it.
func exitAt(f *fix.Fixer, r *trace.Reconciler, at trace.Place) *exit {
	src := f.SourceAt(at.Pos)
	if src == nil {
		return nil
	}
	p := src.PathTo(at.Pos)
	ret, ok := p[0].(*ast.ReturnStmt)
	if !ok {
		return nil
	}
	list, i := p.Statement()
	if _, body := p.Function(); list == nil || p[1] == body || fix.Innermost[*ast.FuncDecl](p) == nil {
		return nil
	}
	x := &exit{Fixer: f, r: r, src: src, path: p, ret: ret, block: list[:i+1], err: f.FailedAt(p)}
	for _, e := range r.Exits {
		if e.Judged() && leavesBy(e, at) {
			x.paths = append(x.paths, e)
		}
	}
	if len(x.paths) == 0 {
		return nil
	}
	return x
}

func (x *exit) some(test func(*trace.Exit) bool) bool { return slices.ContainsFunc(x.paths, test) }

func (x *exit) every(test func(*trace.Exit) bool) bool {
	return !x.some(func(e *trace.Exit) bool { return !test(e) })
}

func (x *exit) class() trace.Class {
	if x.some(func(e *trace.Exit) bool { return e.Class == trace.Failure }) {
		return trace.Failure
	}
	return x.paths[0].Class
}

func (x *exit) body() *ast.BlockStmt {
	_, body := x.path.Function()
	return body
}

// isOpenToFixes reports whether all that leaves by the return is known, and nobody has waived it.
func (x *exit) isOpenToFixes() bool {
	for _, r := range x.Engine.Reconcilers {
		for _, e := range r.Exits {
			here := e.ReadyReturn.Pos == x.ret.Pos() || e.GenerationReturn.Pos == x.ret.Pos()
			if here && (r != x.r || e.Unknown || e.Exempt == trace.NotFetched) {
				return false
			}
		}
	}
	// A ready condition that is lowered outside the work that a guard skips is never raised again.
	if len(x.r.Guards) > 0 && x.some(func(e *trace.Exit) bool { return e.Guard == nil || e.SetGeneration.IsValid() }) {
		return false
	}
	// A fix for one rule would go against an ignore comment for the other, and leave it unused.
	return !report.Ignored(x.Pass, catalog.EarlyExit, x.ret.Pos()) && !report.Ignored(x.Pass, catalog.ObservedGen, x.ret.Pos())
}

// returnsWork reports whether the return itself calls something that may do more than make an error.
//
//	return r.requeue(ctx, w, err)
func (x *exit) returnsWork() bool {
	return fix.Has(x.ret, func(e ast.Expr) bool {
		return fix.IsContext(x.TypeOf(e)) || fix.IsPrimary(x.r, x.TypeOf(e)) && x.isArgument(e)
	})
}

func (x *exit) isArgument(e ast.Expr) bool {
	_, ok := x.src.PathOf(e)[1].(*ast.CallExpr)
	return ok
}

// maxRepeats is how often a function may be given the same lines. Where more exits lack them, a
// maintainer wants them once, in a helper or a deferred call, and that is a matter of design.
const maxRepeats = 4

// isOneOfMany reports whether too many returns of the function have paths that pass a test.
func (x *exit) isOneOfMany(test func(*trace.Exit) bool) bool {
	returns := map[token.Pos]bool{}
	for _, e := range x.r.Exits {
		// An exit that only the strict level reports gets a fix by way of its generation, or none.
		if !e.Judged() || !isEarly(e) || !test(e) || x.excuses.Transient(e) && !generation.IsDueOnFailure(x.r) {
			continue
		}
		for _, at := range []token.Pos{e.ReadyReturn.Pos, e.GenerationReturn.Pos} {
			if fix.Holds(x.body(), at) {
				returns[at] = true
				break
			}
		}
	}
	return len(returns) > maxRepeats
}

func (x *exit) isLoweredInBranch(e *trace.Exit) bool {
	s, _ := x.LastStep(x.block, e.Lowering)
	return s.Found()
}
