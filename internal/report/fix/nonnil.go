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

// A Proof says whether an expression that is neither a negation, a conjunction nor a disjunction
// shows that some value is not nil, by coming out as given.
type Proof func(e ast.Expr, outcome bool) bool

// follows extends a proof to any condition.
func (p Proof) follows(cond ast.Expr, outcome bool) bool {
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

// Guard returns the test that proves it wherever the first node of a path runs, or nil. It does not
// look out of a function literal, and the caller must rule out assignments since the test.
func (p Proof) Guard(at Path) ast.Expr {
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
			if branch, ok := stmt.(*ast.IfStmt); ok && stmt.End() <= child.Pos() && NeverGoesOn(branch.Body.List) && p.follows(branch.Cond, false) {
				return branch.Cond
			}
		}
	}
	return nil
}

// NeverGoesOn reports whether a list of statements ends in a return, a break or a continue.
func NeverGoesOn(list []ast.Stmt) bool {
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

// ComparedWithNil returns x, if an expression says by the given outcome that x is not nil. Otherwise it returns nil.
func (f *Fixer) ComparedWithNil(e ast.Expr, outcome bool) ast.Expr {
	if b := f.Match(nilComparison, e); (b["op"] == token.NEQ) == outcome {
		return b.Expr("x")
	}
	return nil
}

// failure proves that an error variable is not nil.
func (f *Fixer) failure(err *types.Var) Proof {
	return func(e ast.Expr, outcome bool) bool {
		x := f.ComparedWithNil(e, outcome)
		if call, ok := x.(*ast.CallExpr); ok && f.Does(call, ir.IgnoreError) {
			x = f.Object(call)
		} else if call, ok := e.(*ast.CallExpr); ok && outcome && f.Does(call, ir.ErrorIs, ir.ErrorMatch) {
			x = f.Object(call)
		}
		return x != nil && f.Variable(x) == err
	}
}

// FailedIn returns an error variable that is not nil if a condition holds, or nil.
func (f *Fixer) FailedIn(cond ast.Expr) *types.Var {
	for id := range All[*ast.Ident](cond) {
		if v := f.Variable(id); v != nil && model.IsError(v.Type()) && f.failure(v).follows(cond, true) {
			return v
		}
	}
	return nil
}

// FailedAt returns the error variable that the innermost test before a statement found not to be nil,
// if it still is. Otherwise it returns nil.
//
//	if err != nil {
//		err = fmt.Errorf("publishing: %w", err)
//		return err
func (f *Fixer) FailedAt(p Path) *types.Var {
	decl := Innermost[*ast.FuncDecl](p)
	if decl == nil {
		return nil
	}
	var found *types.Var
	var latest token.Pos
	for _, v := range f.Variables(decl, model.IsError) {
		if f.Lookup(v.Name(), p[0].Pos()) != v {
			continue
		}
		if test := f.failedSince(p, v); test > latest {
			found, latest = v, test
		}
	}
	return found
}

// LeavesOnlyOnFailure reports whether a statement with a write goes on to the next unless that fails.
//
//	if err := r.Status().Update(ctx, w); err != nil {
//		return err
//	}
func (f *Fixer) LeavesOnlyOnFailure(list []ast.Stmt, i int) bool {
	branch, ok := list[i].(*ast.IfStmt)
	if !ok {
		return !Leaves(list[i])
	}
	return branch.Else == nil && f.FailedIn(branch.Cond) != nil
}

var plainIf = pattern.MustParse(`(IfStmt nil cond _ nil)`)

// ChecksError reports whether a statement only handles the error that the one before it assigned:
//
//	err = r.Status().Update(ctx, w)
//	if err != nil { ... }
func (f *Fixer) ChecksError(before, stmt ast.Stmt) bool {
	assign, assigns := before.(*ast.AssignStmt)
	cond := f.Match(plainIf, stmt).Expr("cond")
	return assigns && cond != nil && f.FailedIn(cond) != nil && f.Variable(assign.Lhs[len(assign.Lhs)-1]) == f.FailedIn(cond)
}
