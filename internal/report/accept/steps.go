package accept

import (
	"go/ast"
	"go/token"
	"slices"
)

// mayFailIn reports whether the error of a call with the given name is what the branch around pos tests, or a part
// of what is returned there.
func (f *Function) mayFailIn(step string, pos token.Pos) bool {
	f.index()
	var exprs []ast.Expr
	for _, b := range f.blocks {
		if b.Pos() <= pos && pos < b.End() {
			exprs = b.tests
		}
	}
	for n := range ast.Preorder(f.decl) {
		if ret, ok := n.(*ast.ReturnStmt); ok && ret.Pos() == pos {
			exprs = slices.Concat(exprs, ret.Results)
		}
	}
	return slices.ContainsFunc(exprs, func(e ast.Expr) bool { return f.calls(e, step, 0) })
}

// calls reports whether an expression has a call with the given name, or a variable that holds the error of one.
func (f *Function) calls(expr ast.Expr, name string, hops int) (found bool) {
	for n := range ast.Preorder(expr) {
		switch n := n.(type) {
		case *ast.CallExpr:
			callee, _ := n.Fun.(*ast.Ident)
			if selector, ok := n.Fun.(*ast.SelectorExpr); ok {
				callee = selector.Sel
			}
			found = found || callee != nil && callee.Name == name
		case *ast.Ident:
			v := f.lookUp(n)
			found = found || v.last && hops < maxHops && f.calls(v.expr, name, hops+1)
		}
	}
	return found
}
