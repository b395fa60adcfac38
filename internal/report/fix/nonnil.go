package fix

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"honnef.co/go/tools/pattern"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
)

// A proof says whether an expression that is neither a negation, a conjunction nor a disjunction
// shows that some value is not nil, by coming out as given.
type proof func(e ast.Expr, outcome bool) bool

// follows extends a proof to any condition.
func (p proof) follows(cond ast.Expr, outcome bool) bool {
	switch e := ast.Unparen(cond).(type) {
	case *ast.UnaryExpr:
		return e.Op == token.NOT && p.follows(e.X, !outcome)
	case *ast.BinaryExpr:
		switch {
		case e.Op != token.LAND && e.Op != token.LOR:
		case (e.Op == token.LAND) == outcome:
			return p.follows(e.X, outcome) || p.follows(e.Y, outcome)
		default:
			return p.follows(e.X, outcome) && p.follows(e.Y, outcome)
		}
	}
	return p(ast.Unparen(cond), outcome)
}

// guard returns the test that proves it wherever the first node of a path runs, or nil. It does not
// look out of a function literal, and the caller must rule out assignments since the test.
func (p proof) guard(at path) ast.Expr {
	for i := 1; i < len(at); i++ {
		child := at[i-1]
		var before []ast.Stmt
		switch n := at[i].(type) {
		case *ast.FuncLit:
			return nil
		case *ast.BinaryExpr:
			if child == n.Y && (n.Op == token.LAND || n.Op == token.LOR) && p.follows(n.X, n.Op == token.LAND) {
				return n.X
			}
		case *ast.IfStmt:
			if (child == n.Body || child == n.Else) && p.follows(n.Cond, child == n.Body) {
				return n.Cond
			}
		case *ast.CaseClause:
			if s, ok := at[i+2].(*ast.SwitchStmt); ok && s.Tag == nil && len(n.List) == 1 && child.Pos() > n.Colon && p.follows(n.List[0], true) {
				return n.List[0]
			}
			before = n.Body
		case *ast.BlockStmt:
			before = n.List
		}
		for _, stmt := range slices.Backward(before) {
			if branch, ok := stmt.(*ast.IfStmt); ok && stmt.End() <= child.Pos() && neverGoesOn(branch.Body.List) && p.follows(branch.Cond, false) {
				return branch.Cond
			}
		}
	}
	return nil
}

func neverGoesOn(list []ast.Stmt) bool {
	if len(list) == 0 {
		return false
	}
	switch last := list[len(list)-1].(type) {
	case *ast.ReturnStmt:
		return true
	case *ast.BranchStmt:
		return last.Tok != token.GOTO
	}
	return false
}

var nilComparison = pattern.MustParse(`(Or (BinaryExpr x op@(Or "==" "!=") (Builtin "nil")) (BinaryExpr (Builtin "nil") op@(Or "==" "!=") x))`)

// comparedWithNil returns x, if an expression says by the given outcome that x is not nil. Otherwise it returns nil.
func (m *Mender) comparedWithNil(e ast.Expr, outcome bool) ast.Expr {
	if b := m.match(nilComparison, e); (b["op"] == token.NEQ) == outcome {
		return b.expr("x")
	}
	return nil
}

// failure proves that an error variable is not nil.
func (m *Mender) failure(err *types.Var) proof {
	return func(e ast.Expr, outcome bool) bool {
		x := m.comparedWithNil(e, outcome)
		if call, ok := x.(*ast.CallExpr); ok && m.does(call, ir.IgnoreError) {
			x = m.object(call)
		} else if call, ok := e.(*ast.CallExpr); ok && outcome && m.does(call, ir.ErrorIs, ir.ErrorMatch) {
			x = m.object(call)
		}
		return x != nil && m.variable(x) == err
	}
}

// failedIn returns an error variable that is not nil if a condition holds, or nil.
func (m *Mender) failedIn(cond ast.Expr) *types.Var {
	for id := range all[*ast.Ident](cond) {
		if v := m.variable(id); v != nil && model.IsError(v.Type()) && m.failure(v).follows(cond, true) {
			return v
		}
	}
	return nil
}

// failedAt returns the error variable that the innermost test before a statement found not to be nil,
// if it still is. Otherwise it returns nil.
func (m *Mender) failedAt(p path) *types.Var {
	decl := innermost[*ast.FuncDecl](p)
	if decl == nil {
		return nil
	}
	var found *types.Var
	var latest token.Pos
	for _, v := range m.variables(decl, model.IsError) {
		if m.lookup(v.Name(), p[0].Pos()) != v {
			continue
		}
		test := m.failure(v).guard(p)
		if test == nil || test.Pos() < latest {
			continue
		}
		if !slices.ContainsFunc(m.assignments(decl, v), func(a *ast.AssignStmt) bool {
			wrap, ok := a.Rhs[0].(*ast.CallExpr)
			return test.Pos() < a.Pos() && a.Pos() < p[0].Pos() && (!ok || !m.does(wrap, ir.NewError))
		}) {
			found, latest = v, test.Pos()
		}
	}
	return found
}
