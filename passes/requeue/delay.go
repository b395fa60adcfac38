package requeue

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
	"github.com/reconcilelint/reconcilelint/internal/report/fix"
	"github.com/reconcilelint/reconcilelint/passes/internal/cause"
)

// ignoredDelays reports the returns that pair a delay with an error.
func ignoredDelays(fixer *fix.Fixer, r *trace.Reconciler) []report.Finding {
	const message = "RequeueAfter is returned beside an error, so the delay is ignored: any retry comes with backoff"
	var findings []report.Finding
	for _, p := range finalPairs(r, fixer.Engine.Program) {
		f := report.Finding{ID: catalog.RequeueIgnoredDelay, At: p.at.Place(), Message: message, Exit: true, Reconciler: r.Name}
		if !f.At.Pos.IsValid() || p.terminal {
			continue
		}
		// A helper that is handed its error must not change identity with each new caller.
		if step := p.err.Step; step.Name != "" && step.At.Within(p.at.Context) {
			f.Subject, f.Path = step.Name, []trace.Note{{At: step.At.Place(), Text: step.Name + " fails"}}
		}
		f.Cause, f.Strength = p.err.Step.Failure(), cause.OfStep(r, p.err.Step, p.err.Step.Reasons)
		if f.Strict = p.incidental; p.isExempt {
			f.Strength = report.Unranked
		}
		if last := p.last.Place(); last != f.At {
			f.Path = append(f.Path, trace.Note{At: last, Text: "the reconciler returns both here"})
		}
		f.Fixes = fixer.Once(f.At.Pos, func() []analysis.SuggestedFix { return dropDelay(fixer, p.at) })
		findings = append(findings, f)
	}
	return findings
}

// dropDelay empties the Result of a return. That changes nothing but controller-runtime's warning, provided that
// the return always has an error, and that nothing but controller-runtime looks at the two.
func dropDelay(fixer *fix.Fixer, at trace.Site) []analysis.SuggestedFix {
	pos := at.Place().Pos
	src := fixer.SourceAt(pos)
	if src == nil || !at.Context.IsOwn() || !isNeverUsed(fixer.Engine, at.Context.Func, at.Instruction().Pos) {
		return nil
	}
	path := src.PathTo(pos)
	ret := fix.Innermost[*ast.ReturnStmt](path)
	if ret == nil || len(ret.Results) != 2 || !isResult(fixer.TypeOf(ret.Results[0])) || !isFailure(fixer, src.PathOf(ret), ret.Results[1]) {
		return nil
	}
	result, d := ast.Unparen(ret.Results[0]), fixer.NewDraft(nil, src)
	signature, body := path.Function()
	d.Require(fixer.OnlyReads(result) && len(src.CommentsIn(result)) == 0 && staysUsed(fixer, body, result))
	if lit, ok := result.(*ast.CompositeLit); ok {
		// Priority is honoured beside an error.
		d.Require(fixer.Element(lit, "Priority") == nil)
		d.Replace(lit, src.Of(lit.Type)+"{}")
	} else {
		d.Require(!mentionsField(fixer, src.Syntax, "Priority"))
		d.Replace(result, src.Of(signature.Results.List[0].Type)+"{}")
	}
	return d.Fix("Return an empty Result beside the error")
}

// isFailure reports whether an expression is certainly an error, where a path leads to it.
func isFailure(fixer *fix.Fixer, path fix.Path, e ast.Expr) bool {
	if call, ok := ast.Unparen(e).(*ast.CallExpr); ok {
		// Some libraries' Wrap returns nil for nil.
		failed, name := fixer.FailedAt(path), fixer.Callee(call).Package
		return fixer.Does(call, ir.NewError, ir.JoinErrors) &&
			(failed != nil && fixer.Mentions(call, failed) || fixer.Does(call, ir.NewError) && (name == "fmt" || name == "errors"))
	}
	v := fixer.Variable(e)
	return v != nil && v == fixer.FailedAt(path)
}

// isNeverUsed reports whether, in every reconciler, an error from a return of a function gets to the framework.
// Otherwise some caller may go by the delay beside it.
func isNeverUsed(pkg *trace.Package, fn *ir.Func, ret ir.Pos) bool {
	entered, isEntry := map[*ir.Func]bool{}, false
	for _, r := range pkg.Reconcilers {
		var returns []*trace.Event
		for e := range trace.All[trace.Return](&r.Trace) {
			if e.At.Context.Func == fn && e.At.Instruction().Pos == ret {
				returns, isEntry = append(returns, e), isEntry || e.At.Context.Depth == 0
			}
		}
		if returns == nil {
			continue
		}
		after := r.Successors().After(returns, func(*trace.Event) bool { return false })
		for e, end := range trace.All[trace.End](&r.Trace) {
			if end.Err == nil && after.Has(e) {
				return false
			}
		}
		for _, ctx := range r.Contexts {
			entered[ctx.Func] = true
		}
	}
	if isEntry {
		return true
	}
	// Callers that no reconciler enters, or that are in other packages, have not been seen.
	return !token.IsExported(ir.TypeName(fn.Name).Short()) && !slices.ContainsFunc(fn.Package().Funcs, func(caller *ir.Func) bool {
		return !entered[caller] && !caller.InTest() && slices.Contains(slices.Collect(caller.References), fn.Name)
	})
}

// staysUsed reports whether each local variable in an expression is read somewhere other than beside an error.
// Fixes that each compile alone could otherwise leave it unused together.
func staysUsed(fixer *fix.Fixer, body *ast.BlockStmt, e ast.Expr) bool {
	return !fix.Has(e, func(id *ast.Ident) bool {
		v, ok := fixer.Info.Uses[id].(*types.Var)
		return ok && fix.Holds(body, v.Pos()) && !fix.Has(body, func(ret *ast.ReturnStmt) bool {
			return len(ret.Results) == 2 && fixer.IsNil(ret.Results[1]) && fixer.Mentions(ret, v)
		})
	})
}

// mentionsField reports whether a file names a field of Result.
func mentionsField(fixer *fix.Fixer, file *ast.File, name string) bool {
	return fix.Has(file, func(id *ast.Ident) bool { return isResultField(fixer.Info.Uses[id], name) })
}
