package fix

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"iter"
	"slices"

	"golang.org/x/tools/go/ast/inspector"
	"honnef.co/go/tools/pattern"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
)

func holds(n ast.Node, pos token.Pos) bool { return n.Pos() <= pos && pos < n.End() }

// all yields the nodes of one type in a tree, in source order.
func all[N ast.Node](root ast.Node) iter.Seq[N] {
	return func(yield func(N) bool) {
		for n := range ast.Preorder(root) {
			if found, ok := n.(N); ok && !yield(found) {
				return
			}
		}
	}
}

func has[N ast.Node](root ast.Node, test func(N) bool) bool {
	for n := range all[N](root) {
		if test(n) {
			return true
		}
	}
	return false
}

func anyNode[N ast.Node](N) bool { return true }

// leaves reports whether a statement has a way out other than its end. A return in a function
// literal counts too, which errs on the side of no fix.
func leaves(stmt ast.Stmt) bool {
	return has(stmt, anyNode[*ast.ReturnStmt]) || has(stmt, anyNode[*ast.BranchStmt])
}

// A path is the nodes that hold a position, innermost first.
type path []ast.Node

// pathTo returns the path that starts at the innermost node around a position.
func (s *source) pathTo(pos token.Pos) path { return enclosing(s.root.FindByPos(pos, pos+1)) }

// pathOf returns the path that starts at a node.
func (s *source) pathOf(n ast.Node) path { return enclosing(s.root.FindNode(n)) }

func enclosing(start inspector.Cursor, found bool) path {
	var p path
	if found {
		for c := range start.Enclosing() {
			p = append(p, c.Node())
		}
	}
	return p
}

// innermost returns the first node of a type on a path, or nil.
func innermost[N ast.Node](p path) N {
	for _, n := range p {
		if found, ok := n.(N); ok {
			return found
		}
	}
	var none N
	return none
}

// function returns the innermost function, declared or literal. Both results are nil outside any.
func (p path) function() (*ast.FuncType, *ast.BlockStmt) {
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

// statement returns the innermost list of statements, and the index of the one on the path. The
// list is nil if there is none.
func (p path) statement() ([]ast.Stmt, int) {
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

// call returns the call that the engine places at a position: the outermost that starts there, or
// the one whose method is named there. It returns nil if there is none.
func (p path) call(pos token.Pos) *ast.CallExpr {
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

// inner returns what an expression selects from, indexes, dereferences, takes the address of or
// calls a method on. It returns nil for anything else.
func inner(e ast.Expr) ast.Expr {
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

// variable returns the local variable or parameter that an expression names, or nil.
func (m *Mender) variable(e ast.Expr) *types.Var {
	if id, ok := ast.Unparen(e).(*ast.Ident); ok {
		if v, ok := m.info.ObjectOf(id).(*types.Var); ok && !v.IsField() && v.Pkg() == m.pass.Pkg && v.Parent() != v.Pkg().Scope() {
			return v
		}
	}
	return nil
}

// root returns the variable at the start of a chain of selections, or nil.
func (m *Mender) root(e ast.Expr) *types.Var {
	for inner(e) != nil {
		e = inner(e)
	}
	return m.variable(e)
}

func (m *Mender) mentions(n ast.Node, v *types.Var) bool {
	return v != nil && has(n, func(id *ast.Ident) bool { return m.info.Uses[id] == v })
}

func mentionsName(n ast.Node, name string) bool {
	return has(n, func(id *ast.Ident) bool { return id.Name == name })
}

// assignments returns the statements in a tree that give a variable a value after its declaration.
func (m *Mender) assignments(root ast.Node, v *types.Var) []*ast.AssignStmt {
	var found []*ast.AssignStmt
	for assign := range all[*ast.AssignStmt](root) {
		if v != nil && slices.ContainsFunc(assign.Lhs, func(e ast.Expr) bool { return m.variable(e) == v && e.Pos() != v.Pos() }) {
			found = append(found, assign)
		}
	}
	return found
}

// lookup returns what a name means at a position, or nil.
func (m *Mender) lookup(name string, pos token.Pos) types.Object {
	scope := m.pass.Pkg.Scope().Innermost(pos)
	if scope == nil {
		return nil
	}
	_, obj := scope.LookupParent(name, pos)
	return obj
}

// constantOf returns the named constant that an expression is, or nil.
func (m *Mender) constantOf(e ast.Expr) *types.Const {
	var c *types.Const
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		c, _ = m.info.Uses[e].(*types.Const)
	case *ast.SelectorExpr:
		c, _ = m.info.Uses[e.Sel].(*types.Const)
	}
	return c
}

// stringOf returns the value of a constant string.
func (m *Mender) stringOf(e ast.Expr) (string, bool) { return stringValue(m.info.Types[e].Value) }

func stringValue(v constant.Value) (string, bool) {
	if v == nil || v.Kind() != constant.String {
		return "", false
	}
	return constant.StringVal(v), true
}

func (m *Mender) isNil(e ast.Expr) bool { return m.info.Types[e].IsNil() }

// typeOf is never nil.
func (m *Mender) typeOf(e ast.Expr) types.Type {
	if t := m.info.TypeOf(e); t != nil {
		return t
	}
	return types.Typ[types.Invalid]
}

// signature returns nil for a conversion.
func (m *Mender) signature(call *ast.CallExpr) *types.Signature {
	if m.info.Types[call.Fun].IsType() {
		return nil
	}
	sig, _ := m.typeOf(call.Fun).Underlying().(*types.Signature)
	return sig
}

// callee describes what is called. Its name is empty if that is not known.
func (m *Mender) callee(call *ast.CallExpr) model.Callee { return m.effects().Callee(call) }

// modelOf returns what the engine knows about a library call.
func (m *Mender) modelOf(call *ast.CallExpr) ir.Model { return m.effects().Model(call) }

func (m *Mender) does(call *ast.CallExpr, effects ...ir.Effect) bool {
	return slices.Contains(effects, m.modelOf(call).Effect)
}

func isContext(t types.Type) bool { return model.Is(t, "context", "Context") }

func isBasic(t types.Type, kind types.BasicInfo) bool {
	b, ok := t.Underlying().(*types.Basic)
	return ok && b.Info()&kind != 0
}

// field returns the field of a type with that name, promoted or not, or nil.
func (m *Mender) field(t types.Type, name string) *types.Var {
	obj, _, _ := types.LookupFieldOrMethod(t, true, m.pass.Pkg, name)
	v, _ := obj.(*types.Var)
	return v
}

var keyedElement = pattern.MustParse(`(KeyValueExpr (Ident key) value)`)

// element returns the value that a literal gives a field, or nil.
func (m *Mender) element(lit *ast.CompositeLit, name string) ast.Expr {
	for _, e := range lit.Elts {
		if b := m.match(keyedElement, e); b["key"] == name {
			return b.expr("value")
		}
	}
	return nil
}
