package fix

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
)

// IsFailure reports whether an expression is certainly an error and not nil, where it stands. A package-level
// error is taken to be a sentinel.
func (f *Fixer) IsFailure(e ast.Expr) bool { return failures{Fixer: f}.holds(e) }

// failures proves that errors are not nil, in one function and the helpers that it calls.
type failures struct {
	*Fixer
	// given holds the parameters that are failures, and entered the helpers, for which recursion ends the proof.
	given   []*types.Var
	entered []*ast.FuncDecl
}

// maxHelpers bounds the proof, which would otherwise grow with the number of paths through the calls.
const maxHelpers = 3

func (p failures) holds(e ast.Expr) bool {
	e = ast.Unparen(e)
	src := p.SourceAt(e.Pos())
	if src == nil || !model.IsError(p.TypeOf(e)) {
		return false
	}
	if v := p.Variable(e); v != nil {
		return p.variable(src.PathOf(e), v)
	}
	switch e := e.(type) {
	case *ast.CallExpr:
		return p.call(e)
	case *ast.SelectorExpr:
		return isSentinel(p.Info.Uses[e.Sel])
	case *ast.Ident:
		return isSentinel(p.Info.Uses[e])
	}
	return false
}

func isSentinel(obj types.Object) bool {
	v, ok := obj.(*types.Var)
	return ok && v.Kind() == types.PackageVar
}

func (p failures) variable(at Path, v *types.Var) bool {
	decl := Innermost[*ast.FuncDecl](at)
	if decl == nil {
		return false
	}
	if p.failedSince(at, v).IsValid() {
		return true
	}
	if len(p.Assignments(decl, v)) == 0 {
		return slices.Contains(p.given, v) || p.Initial(v) != nil && p.holds(p.Initial(v))
	}
	// Otherwise its latest assignment must be in the same block.
	list, i := at.Statement()
	for _, stmt := range slices.Backward(list[:i]) {
		if assign, ok := stmt.(*ast.AssignStmt); ok && len(assign.Lhs) == 1 && p.Variable(assign.Lhs[0]) == v {
			return !p.HasLabel(assign.Pos(), at[0].Pos()) && p.holds(assign.Rhs[0])
		}
		if len(p.Assignments(stmt, v)) > 0 {
			break
		}
	}
	return false
}

func (p failures) call(call *ast.CallExpr) bool {
	switch from := p.Callee(call).Package; {
	case p.Does(call, ir.NewError) && (from == "fmt" || from == "errors" || from == "github.com/pkg/errors"):
		return true
	case p.Does(call, ir.NewError, ir.JoinErrors):
		// Some libraries' Wrap returns nil for nil.
		return Has(call, func(id *ast.Ident) bool { return p.Variable(id) != nil && p.holds(id) })
	case p.Does(call, ir.Identity):
		return p.Callee(call).Name != "Unwrap" && p.Object(call) != nil && p.holds(p.Object(call))
	}
	decl := p.DeclOf(call.Fun)
	if decl == nil || len(p.entered) == maxHelpers || slices.Contains(p.entered, decl) {
		return false
	}
	helper := failures{Fixer: p.Fixer, entered: append(slices.Clip(p.entered), decl)}
	sig := p.Info.Defs[decl.Name].(*types.Func).Signature()
	if sig.Results().At(0).Name() != "" { // a deferred call may clear it
		return false
	}
	for i, arg := range call.Args {
		if i < sig.Params().Len() && p.Signature(call).Params().Len() == sig.Params().Len() && p.holds(arg) {
			helper.given = append(helper.given, sig.Params().At(i))
		}
	}
	fails := true
	ast.Inspect(decl.Body, func(n ast.Node) bool {
		if ret, ok := n.(*ast.ReturnStmt); ok {
			fails = fails && helper.holds(ret.Results[0])
		}
		_, literal := n.(*ast.FuncLit)
		return fails && !literal
	})
	return fails
}

// failedSince returns the position of a test that found an error variable not to be nil, if it still is not at the
// start of a path.
func (f *Fixer) failedSince(p Path, v *types.Var) token.Pos {
	test := f.failure(v).Guard(p)
	if test == nil || slices.ContainsFunc(f.Assignments(Innermost[*ast.FuncDecl](p), v), func(a *ast.AssignStmt) bool {
		wrap, ok := a.Rhs[0].(*ast.CallExpr)
		return test.Pos() < a.Pos() && a.End() <= p[0].Pos() && (!ok || !f.Does(wrap, ir.NewError))
	}) {
		return token.NoPos
	}
	return test.Pos()
}
