package fix

import (
	"go/ast"
	"go/token"
	"iter"
	"slices"

	"golang.org/x/tools/go/ast/inspector"
	"honnef.co/go/tools/pattern"
)

// Holds reports whether a position is inside a node.
func Holds(n ast.Node, pos token.Pos) bool { return n.Pos() <= pos && pos < n.End() }

// All yields the nodes of one type in a tree, in source order.
func All[N ast.Node](root ast.Node) iter.Seq[N] {
	return func(yield func(N) bool) {
		for n := range ast.Preorder(root) {
			if found, ok := n.(N); ok && !yield(found) {
				return
			}
		}
	}
}

// Has reports whether a tree has a node of one type that passes a test.
func Has[N ast.Node](root ast.Node, test func(N) bool) bool {
	for n := range All[N](root) {
		if test(n) {
			return true
		}
	}
	return false
}

// AnyNode is the test for [Has] that every node passes.
func AnyNode[N ast.Node](N) bool { return true }

// Leaves reports whether a statement has a way out other than its end. A return in a function
// literal counts too, which errs on the side of no fix.
func Leaves(stmt ast.Stmt) bool {
	return Has(stmt, AnyNode[*ast.ReturnStmt]) || Has(stmt, AnyNode[*ast.BranchStmt])
}

// A Path is the nodes that hold a position, innermost first.
type Path []ast.Node

// PathTo returns the path that starts at the innermost node around a position.
func (s *Source) PathTo(pos token.Pos) Path { return enclosing(s.root.FindByPos(pos, pos+1)) }

// PathOf returns the path that starts at a node.
func (s *Source) PathOf(n ast.Node) Path { return enclosing(s.root.FindNode(n)) }

func enclosing(start inspector.Cursor, found bool) Path {
	var p Path
	if found {
		for c := range start.Enclosing() {
			p = append(p, c.Node())
		}
	}
	return p
}

// Innermost returns the first node of a type on a path, or nil.
func Innermost[N ast.Node](p Path) N {
	for _, n := range p {
		if found, ok := n.(N); ok {
			return found
		}
	}
	var none N
	return none
}

// Function returns the innermost function, declared or literal. Both results are nil outside any.
func (p Path) Function() (*ast.FuncType, *ast.BlockStmt) {
	for _, n := range p {
		switch n := n.(type) {
		case *ast.FuncLit:
			return n.Type, n.Body
		case *ast.FuncDecl:
			return n.Type, n.Body
		}
	}
	return nil, nil
}

// Statement returns the innermost list of statements, and the index of the one on the path. The
// list is nil if there is none.
func (p Path) Statement() ([]ast.Stmt, int) {
	for i := 1; i < len(p); i++ {
		var list []ast.Stmt
		switch n := p[i].(type) {
		case *ast.BlockStmt:
			list = n.List
		case *ast.CaseClause:
			list = n.Body
		case *ast.CommClause:
			list = n.Body
		}
		if stmt, ok := p[i-1].(ast.Stmt); ok && slices.Contains(list, stmt) {
			return list, slices.Index(list, stmt)
		}
	}
	return nil, 0
}

// Call returns the call that the engine places at a position: the outermost that starts there, or
// the one whose method is named there. It returns nil if there is none.
func (p Path) Call(pos token.Pos) *ast.CallExpr {
	var found *ast.CallExpr
	for _, n := range p {
		if call, ok := n.(*ast.CallExpr); ok && callAt(call, pos) {
			found = call
		}
	}
	return found
}

func callAt(call *ast.CallExpr, pos token.Pos) bool {
	sel, ok := call.Fun.(*ast.SelectorExpr)
	return call.Pos() == pos || ok && sel.Sel.Pos() == pos
}

// Inner returns what an expression selects from, indexes, dereferences, takes the address of or
// calls a method on. It returns nil for anything else.
func Inner(e ast.Expr) ast.Expr {
	switch e := e.(type) {
	case *ast.SelectorExpr:
		return e.X
	case *ast.IndexExpr:
		return e.X
	case *ast.SliceExpr:
		return e.X
	case *ast.StarExpr:
		return e.X
	case *ast.ParenExpr:
		return e.X
	case *ast.UnaryExpr:
		return e.X
	case *ast.TypeAssertExpr:
		return e.X
	case *ast.CallExpr:
		if sel, ok := e.Fun.(*ast.SelectorExpr); ok {
			return sel
		}
	}
	return nil
}

// MentionsName reports whether a tree has an identifier, whatever it means.
func MentionsName(n ast.Node, name string) bool {
	return Has(n, func(id *ast.Ident) bool { return id.Name == name })
}

var keyedElement = pattern.MustParse(`(KeyValueExpr (Ident key) value)`)

// Element returns the value that a literal gives a field, or nil.
func (f *Fixer) Element(lit *ast.CompositeLit, name string) ast.Expr {
	for _, e := range lit.Elts {
		if b := f.Match(keyedElement, e); b["key"] == name {
			return b.Expr("value")
		}
	}
	return nil
}
