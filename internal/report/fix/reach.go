package fix

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// CallLeadsTo reports whether a call may run the code at a position: in its callee, or in a function
// that it is given.
func (f *Fixer) CallLeadsTo(call *ast.CallExpr, pos token.Pos) bool {
	if decl := f.DeclOf(call.Fun); decl != nil && f.DeclLeadsTo(decl, pos) {
		return true
	}
	return slices.ContainsFunc(append([]ast.Expr{call.Fun}, call.Args...), func(e ast.Expr) bool {
		lit := f.literalOf(e)
		return lit != nil && f.LeadsTo(lit, pos)
	})
}

// literalOf returns the function literal that an expression is, or that its variable is declared as.
func (f *Fixer) literalOf(e ast.Expr) *ast.FuncLit {
	if v := f.Variable(e); v != nil {
		e = f.Initial(v)
	}
	lit, _ := e.(*ast.FuncLit)
	return lit
}

// LeadsTo reports whether a node holds a position, or names a function of the package that may get there.
func (f *Fixer) LeadsTo(n ast.Node, pos token.Pos) bool {
	return pos.IsValid() && (Holds(n, pos) || Has(n, func(id *ast.Ident) bool {
		decl := f.DeclOf(id)
		return decl != nil && f.DeclLeadsTo(decl, pos)
	}))
}

// LeadsToAny is [Fixer.LeadsTo] for several places.
func (f *Fixer) LeadsToAny(n ast.Node, places []trace.Place) bool {
	return slices.ContainsFunc(places, func(p trace.Place) bool { return f.LeadsTo(n, p.Pos) })
}

// DeclLeadsTo reports whether a position is in a function, or in one that it may reach.
func (f *Fixer) DeclLeadsTo(decl *ast.FuncDecl, pos token.Pos) bool {
	return slices.ContainsFunc(f.Reachable(decl), func(d *ast.FuncDecl) bool { return Holds(d, pos) })
}

// Reachable returns a function and those of the package that it names, directly or not. Calls
// through interfaces are not followed.
func (f *Fixer) Reachable(decl *ast.FuncDecl) []*ast.FuncDecl {
	if found, ok := f.callees[decl]; ok {
		return found
	}
	found, seen := []*ast.FuncDecl{decl}, map[*ast.FuncDecl]bool{decl: true}
	for i := 0; i < len(found); i++ {
		for id := range All[*ast.Ident](found[i].Body) {
			if callee := f.DeclOf(id); callee != nil && !seen[callee] {
				found, seen[callee] = append(found, callee), true
			}
		}
	}
	f.callees[decl] = found
	return found
}

// DeclOf returns the function of this package that an expression names, or nil.
func (f *Fixer) DeclOf(e ast.Expr) *ast.FuncDecl {
	switch e := e.(type) {
	case *ast.SelectorExpr:
		return f.DeclOf(e.Sel)
	case *ast.IndexExpr:
		return f.DeclOf(e.X)
	case *ast.Ident:
		if fn, ok := f.Info.Uses[e].(*types.Func); ok {
			return f.effects().Decl(fn)
		}
	}
	return nil
}
