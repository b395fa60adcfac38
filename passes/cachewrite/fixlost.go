package cachewrite

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/report/fix"
)

// isEditLost reports whether, from a position on, a variable is only edited and asked for its key. The edit is then
// there for the cache's other readers or for nobody, and on a copy it would be dead work:
//
//	scheme.Default(job)
//	c.enqueue(job)
func isEditLost(f *fix.Fixer, v *types.Var, from token.Pos) bool {
	_, body := f.SourceAt(from).PathTo(from).Function()
	return body != nil && v.Kind() != types.ResultVar && !(&reading{Fixer: f}).reads(body, v, from)
}

// A reading looks for a use of an edit.
type reading struct {
	*fix.Fixer
	entered []*types.Var
	// renamed is set once the key itself has been edited.
	renamed bool
}

func (r *reading) reads(body *ast.BlockStmt, v *types.Var, from token.Pos) bool {
	src := r.SourceAt(body.Pos())
	if src == nil {
		return true
	}
	r.entered = append(r.entered, v)
	return fix.Has(body, func(id *ast.Ident) bool {
		return r.Info.Uses[id] == v && id.Pos() >= from && r.isRead(src.PathOf(id))
	})
}

// isRead takes the path to a use of the variable.
func (r *reading) isRead(use fix.Path) bool {
	if sel, ok := use[1].(*ast.SelectorExpr); ok {
		assign, assigned := use[2].(*ast.AssignStmt)
		switch sel.Sel.Name {
		case "SetName", "SetNamespace":
			r.renamed = true
		case "Name", "Namespace", "GetName", "GetNamespace":
			if assigned && slices.Contains(assign.Lhs, ast.Expr(sel)) {
				r.renamed = true
				return false
			}
			return r.renamed
		}
	}
	if call, ok := use[1].(*ast.CallExpr); ok {
		if r.Does(call, ir.ObjectKey) {
			return r.renamed
		}
		if callee, param := parameterFor(r.Fixer, call, slices.Index(call.Args, use[0].(ast.Expr))); callee != nil {
			return !slices.Contains(r.entered, param) && r.reads(callee.Body, param, token.NoPos)
		}
	}
	switch s := fix.Innermost[ast.Stmt](use).(type) {
	case *ast.AssignStmt:
		return !slices.ContainsFunc(s.Lhs, func(to ast.Expr) bool { return to.Pos() == use[0].Pos() })
	case *ast.ExprStmt:
		call, ok := s.X.(*ast.CallExpr)
		return !ok || !r.onlyEdits(call)
	}
	return true
}

// onlyEdits reports whether a call is a write to the cache by another package, which has no context to send it with.
func (r *reading) onlyEdits(call *ast.CallExpr) bool {
	return r.DeclOf(call.Fun) == nil && !slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { return fix.IsContext(r.TypeOf(arg)) }) &&
		slices.ContainsFunc(r.Engine.CacheWrites(), func(w ir.CacheWrite) bool { return fix.Holds(call, r.Engine.PlaceOfSpot(w.At).Pos) })
}
