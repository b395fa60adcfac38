package fix

import (
	"go/ast"
	"go/token"
	"slices"

	"honnef.co/go/tools/go/ast/astutil"

	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// A Step is the part of a statement by which a function gets to one of the engine's places.
type Step struct {
	Stmt ast.Stmt
	// Call is nil if the statement is an assignment that is itself the place.
	Call *ast.CallExpr
	// Direct is set if the place is the step, and not in a function that it calls.
	Direct bool
}

// Found reports whether there is a step at all.
func (s Step) Found() bool { return s.Stmt != nil }

// Node returns the call, or else the assignment.
func (s Step) Node() ast.Node {
	if s.Call != nil {
		return s.Call
	}
	return s.Stmt
}

// head returns the parts of a statement that run whenever it does.
func head(stmt ast.Stmt) []ast.Node {
	switch stmt := stmt.(type) {
	case *ast.ExprStmt, *ast.AssignStmt, *ast.ReturnStmt:
		return []ast.Node{stmt}
	case *ast.IfStmt:
		cond := stmt.Cond
		for b, ok := cond.(*ast.BinaryExpr); ok; b, ok = cond.(*ast.BinaryExpr) {
			cond = b.X
		}
		return append(head(stmt.Init), cond)
	}
	return nil
}

// StepOf returns the step by which a statement always goes to a place, if there is one. A callee may
// get there on some of its paths only.
func (f *Fixer) StepOf(stmt ast.Stmt, place trace.Place) Step {
	pos := place.Pos
	if !pos.IsValid() {
		return Step{}
	}
	for _, part := range head(stmt) {
		if assign, ok := part.(*ast.AssignStmt); ok && assign == stmt && assign.Pos() == pos && assign.Tok == token.ASSIGN && !astutil.IsBlank(assign.Lhs[0]) {
			return Step{Stmt: stmt, Direct: true}
		}
		for _, call := range callsMadeBy(part) {
			switch {
			case callAt(call, pos):
				return Step{stmt, call, true}
			case f.CallLeadsTo(call, pos):
				return Step{stmt, call, false}
			}
		}
	}
	return Step{}
}

// callsMadeBy returns the calls in a tree, outermost first, without those in function literals.
func callsMadeBy(root ast.Node) []*ast.CallExpr {
	var calls []*ast.CallExpr
	ast.Inspect(root, func(n ast.Node) bool {
		if call, ok := n.(*ast.CallExpr); ok {
			calls = append(calls, call)
		}
		_, literal := n.(*ast.FuncLit)
		return !literal
	})
	return calls
}

// LastStep returns the last step to a place in a list of statements, and the index of its statement.
func (f *Fixer) LastStep(list []ast.Stmt, place trace.Place) (Step, int) {
	for i, stmt := range slices.Backward(list) {
		if s := f.StepOf(stmt, place); s.Found() {
			return s, i
		}
	}
	return Step{}, -1
}
