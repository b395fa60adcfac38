package requeue

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report/fix"
)

// goesUnread reports whether what is returned at the start of a path goes to controller-runtime unread: every caller
// returns it at once, and no deferred call does more with it than join another error.
func goesUnread(f *fix.Fixer, path fix.Path, seen []*ast.FuncDecl) bool {
	decl := fix.Innermost[*ast.FuncDecl](path)
	if decl == nil || fix.Innermost[*ast.FuncLit](path) != nil || slices.Contains(seen, decl) {
		return false
	}
	for result := range f.Info.Defs[decl.Name].(*types.Func).Signature().Results().Variables() {
		if isWatched(f, decl.Body, result) {
			return false
		}
	}
	return callersPassOn(f, decl, seen)
}

// callersPassOn is [goesUnread] for what has left a function.
func callersPassOn(f *fix.Fixer, decl *ast.FuncDecl, seen []*ast.FuncDecl) bool {
	fn := f.Info.Defs[decl.Name].(*types.Func)
	calls := f.CallsOf(fn)
	isEntry := fn.Name() == "Reconcile" && slices.ContainsFunc(f.Engine.Reconcilers, func(r *trace.Reconciler) bool {
		return r.Framework == trace.ControllerRuntime && fix.Holds(decl, r.At.Pos)
	})
	if !isEntry && (fn.Exported() || len(calls) == 0) {
		return false
	}
	return !slices.ContainsFunc(calls, func(call *ast.CallExpr) bool {
		src := f.SourceAt(call.Pos())
		if src == nil {
			return true
		}
		outer := src.PathOf(call)[1:]
		_, returned := outer[0].(*ast.ReturnStmt)
		return !returned || !goesUnread(f, outer, append(seen, decl))
	})
}

// isWatched reports whether some code may use a named result after a return, other than like this:
//
//	err = errors.Join(err, patchErr)
func isWatched(f *fix.Fixer, code ast.Node, result *types.Var) bool {
	src := f.SourceAt(code.Pos())
	return fix.Has(code, func(id *ast.Ident) bool {
		if f.Info.Uses[id] != result {
			return false
		}
		use := src.PathOf(id)
		if _, isAddress := use[1].(*ast.UnaryExpr); !isAddress && fix.Innermost[*ast.FuncLit](use) == nil {
			return false
		}
		assign, ok := fix.Innermost[ast.Stmt](use).(*ast.AssignStmt)
		if !ok || f.Variable(assign.Lhs[0]) != result {
			return true
		}
		join, ok := assign.Rhs[0].(*ast.CallExpr)
		return !ok || !f.Does(join, ir.JoinErrors) || !f.Mentions(join, result)
	})
}
