package cachewrite

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/report/fix"
)

// misplacedCopy returns the function that a write calls, and its parameter for the object, if it copies that too late:
//
//	func (c *Controller) fail(pod *corev1.Pod) error {
//		pod.Status.Reason = "Failed"
//		pod = pod.DeepCopy()
func misplacedCopy(f *fix.Fixer, src *fix.Source, w ir.CacheWrite, at token.Pos) (*ast.FuncDecl, *types.Var) {
	call, v := src.PathTo(at).Call(at), writtenThrough(f, src, w, at)
	if !w.At.Call || call == nil || v == nil {
		return nil, nil
	}
	callee, param := parameterFor(f, call, slices.IndexFunc(call.Args, func(arg ast.Expr) bool { return f.Variable(arg) == v }))
	if callee == nil || copyIn(f, callee.Body.List, param) < 0 {
		return nil, nil
	}
	return callee, param
}

// parameterFor returns the function of the package that a call runs and the parameter that takes an argument, or nil.
func parameterFor(f *fix.Fixer, call *ast.CallExpr, arg int) (*ast.FuncDecl, *types.Var) {
	decl := f.DeclOf(call.Fun)
	if decl == nil || decl.Body == nil || arg < 0 {
		return nil, nil
	}
	sig := f.Info.Defs[decl.Name].(*types.Func).Signature()
	if sig.Params().Len() != len(call.Args) || sig.Variadic() && arg == len(call.Args)-1 {
		return nil, nil
	}
	return decl, sig.Params().At(arg)
}

// copyIn returns the index of the statement "v = v.DeepCopy()", or -1 unless that is the first to assign v.
func copyIn(f *fix.Fixer, list []ast.Stmt, v *types.Var) int {
	i := slices.IndexFunc(list, func(s ast.Stmt) bool { return len(f.Assignments(s, v)) > 0 })
	if i < 0 {
		return -1
	}
	if assign, ok := list[i].(*ast.AssignStmt); ok && len(assign.Lhs) == 1 && types.ExprString(assign.Rhs[0]) == v.Name()+".DeepCopy()" {
		return i
	}
	return -1
}

// copyEarlier moves a function's copy of its parameter above the first use. Its callers then no longer see the
// writes, so they must all be in sight, and be done with the object.
func copyEarlier(f *fix.Fixer, src *fix.Source, callee *ast.FuncDecl, param *types.Var) []analysis.SuggestedFix {
	list := callee.Body.List
	first := slices.IndexFunc(list, func(s ast.Stmt) bool { return f.Mentions(s, param) && !isNilGuard(f, s, param) })
	if f.SourceAt(callee.Pos()) != src || callee.Name.IsExported() || first >= copyIn(f, list, param) || isCompared(f, list, param) {
		return nil
	}
	fn := f.Info.Defs[callee.Name].(*types.Func)
	arg := slices.Index(slices.Collect(fn.Signature().Params().Variables()), param)
	for id, obj := range f.Info.Uses {
		if obj == fn && !f.InTest(id.Pos()) && !isLastUse(f, id, arg) {
			return nil
		}
	}
	return copyBefore(f.NewDraft(nil, src), list[first:], param, param.Name()+".DeepCopy()")
}

func isNilGuard(f *fix.Fixer, stmt ast.Stmt, v *types.Var) bool {
	branch, ok := stmt.(*ast.IfStmt)
	return ok && branch.Init == nil && branch.Else == nil && f.Variable(f.ComparedWithNil(branch.Cond, true)) == v && !f.Mentions(branch.Body, v)
}

// isLastUse reports whether a function is called where it is named, and the caller makes no more use of an argument.
func isLastUse(f *fix.Fixer, name *ast.Ident, arg int) bool {
	src := f.SourceAt(name.Pos())
	if src == nil {
		return false
	}
	path := src.PathOf(name)
	call, decl := fix.Innermost[*ast.CallExpr](path), fix.Innermost[*ast.FuncDecl](path)
	if call == nil || decl == nil || call.Fun.End() != name.End() || arg >= len(call.Args) {
		return false
	}
	v, end := f.Variable(call.Args[arg]), decl.End()
	if v == nil || v.Kind() != types.LocalVar {
		return false // whoever handed it in may go on to read it
	}
	if ret := fix.Innermost[*ast.ReturnStmt](path); ret != nil && fix.Innermost[*ast.FuncLit](path) == nil {
		end = ret.End()
	} else if slices.ContainsFunc(path, func(n ast.Node) bool { return repeats(n) && v.Pos() < n.Pos() }) {
		return false
	}
	return !fix.Has(decl, func(id *ast.Ident) bool {
		return f.Info.Uses[id] == v && !fix.Holds(call, id.Pos()) &&
			(call.End() <= id.Pos() && id.Pos() < end || fix.Innermost[*ast.DeferStmt](src.PathOf(id)) != nil)
	})
}

func repeats(n ast.Node) bool {
	switch n.(type) {
	case *ast.ForStmt, *ast.RangeStmt, *ast.FuncLit:
		return true
	}
	return false
}
