package stalechild

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// editsSpec reports whether a function that leads to a write, or one that such a function calls, gives some kind
// its spec. Objects that are only depended on get written too, for a finalizer or an owner, and that does not
// raise their generation. The engine does not follow the spec of another object, so this reads the syntax.
func editsSpec(pass *analysis.Pass, write trace.Site, kind ir.TypeName) bool {
	var callers, bodies []*ast.FuncDecl
	for call := range write.Stack {
		callers = trace.With(callers, declarationAt(pass, call.Place().Pos))
	}
	for _, fn := range callers {
		if fn == nil {
			continue
		}
		bodies = trace.With(bodies, fn)
		for n := range ast.Preorder(fn) {
			if id, ok := n.(*ast.Ident); ok {
				if callee, ok := pass.TypesInfo.Uses[id].(*types.Func); ok && callee.Pkg() == pass.Pkg {
					bodies = trace.With(bodies, declarationAt(pass, callee.Pos()))
				}
			}
		}
	}
	return slices.ContainsFunc(bodies, func(fn *ast.FuncDecl) bool { return fn != nil && givesSpec(pass.TypesInfo, fn, kind) })
}

func declarationAt(pass *analysis.Pass, pos token.Pos) *ast.FuncDecl {
	for _, file := range pass.Files {
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Pos() <= pos && pos < fn.End() {
				return fn
			}
		}
	}
	return nil
}

// givesSpec reports whether a function has one of these, for an object of the kind:
//
//	child.Spec.Template.Spec.Containers[0].Image = image
//	pod := &child.Spec.Template.Spec
//	&appsv1.Deployment{Spec: spec}
func givesSpec(info *types.Info, fn *ast.FuncDecl, kind ir.TypeName) bool {
	isSpec := func(field ast.Expr, of ast.Expr) bool {
		id, ok := field.(*ast.Ident)
		if !ok || id.Name != "Spec" {
			return false
		}
		named := model.Named(info.TypeOf(of))
		return named != nil && named.Obj().Pkg() != nil && ir.TypeName(model.Canonical(named.Obj().Pkg().Path())+"."+named.Obj().Name()) == kind
	}
	inSpec := func(e ast.Expr) bool {
		for n := range ast.Preorder(e) {
			if selector, ok := n.(*ast.SelectorExpr); ok && isSpec(selector.Sel, selector.X) {
				return true
			}
		}
		return false
	}
	for n := range ast.Preorder(fn) {
		found := false
		switch n := n.(type) {
		case *ast.AssignStmt:
			found = slices.ContainsFunc(n.Lhs, inSpec)
		case *ast.UnaryExpr:
			_, literal := n.X.(*ast.CompositeLit)
			found = n.Op == token.AND && !literal && inSpec(n.X)
		case *ast.CompositeLit:
			found = slices.ContainsFunc(n.Elts, func(e ast.Expr) bool {
				pair, ok := e.(*ast.KeyValueExpr)
				return ok && isSpec(pair.Key, n)
			})
		}
		if found {
			return true
		}
	}
	return false
}
