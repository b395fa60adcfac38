package finalizer

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"
	"honnef.co/go/tools/pattern"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report/fix"
)

// addOnlyIfLive keeps a deleting object from an addition. That object then goes on without the finalizer, as none did
// before, so what comes next must be a branch for deletion that does nothing for it:
//
//	if !controllerutil.ContainsFinalizer(w, slot) { // gains w.DeletionTimestamp.IsZero() &&
//		...
//	}
//	if !w.DeletionTimestamp.IsZero() {
//		if controllerutil.ContainsFinalizer(w, slot) {
//			...
//		}
//		return ctrl.Result{}, nil
//	}
func addOnlyIfLive(f *fix.Fixer, r *trace.Reconciler, at token.Pos) []analysis.SuggestedFix {
	src := f.SourceAt(at)
	if src == nil {
		return nil
	}
	for _, n := range src.PathTo(at) {
		guard, ok := n.(*ast.IfStmt)
		if !ok || guard.Init != nil || guard.Else != nil {
			continue
		}
		list, i := src.PathOf(guard).Statement()
		if list == nil || list[i] != guard {
			continue
		}
		cond, branch := nextTest(f, list[i+1:])
		object, live := negatedDeletion(f, src, cond)
		if object == nil || !fix.IsPrimary(r, object.Type()) || !f.Mentions(guard.Cond, object) {
			continue
		}
		d := f.NewDraft(nil, src)
		d.Require(needsFinalizer(f, branch, guard.Cond))
		d.Insert(guard.Cond.Pos(), live+" && ")
		return d.Fix("Add the finalizer only if the object is not being deleted")
	}
	return nil
}

// nextTest returns the condition and the body of the if statement that a list begins with, or nils. It sees through a flag:
//
//	deleting := w.GetDeletionTimestamp() != nil
//	if deleting {
func nextTest(f *fix.Fixer, list []ast.Stmt) (ast.Expr, []ast.Stmt) {
	for i, stmt := range list[:min(2, len(list))] {
		test, ok := stmt.(*ast.IfStmt)
		if !ok || test.Init != nil {
			continue
		}
		if i == 0 {
			return test.Cond, test.Body.List
		}
		if flag := f.Variable(test.Cond); flag != nil && fix.Holds(list[0], flag.Pos()) {
			return f.Initial(flag), test.Body.List
		}
	}
	return nil, nil
}

var (
	notZero   = pattern.MustParse(`(UnaryExpr "!" zero@(CallExpr (SelectorExpr stamp (Ident "IsZero")) []))`)
	timestamp = pattern.MustParse(`(Or (SelectorExpr object (Ident "DeletionTimestamp")) (CallExpr (SelectorExpr object (Ident "GetDeletionTimestamp")) []))`)
)

// negatedDeletion returns the object that a condition finds to be deleting, or nil, and the opposite in the same style.
func negatedDeletion(f *fix.Fixer, src *fix.Source, cond ast.Expr) (*types.Var, string) {
	var stamp ast.Expr
	var live string
	if b := f.Match(notZero, cond); b != nil {
		stamp, live = b.Expr("stamp"), src.Of(b.Expr("zero"))
	} else if stamp = f.ComparedWithNil(cond, true); stamp != nil {
		live = src.Of(stamp) + " == nil"
	}
	object := f.Match(timestamp, stamp).Expr("object")
	if meta, ok := object.(*ast.SelectorExpr); ok && meta.Sel.Name == "ObjectMeta" {
		object = meta.X
	}
	return f.Variable(object), live
}

// needsFinalizer reports whether a branch only returns for an object that passes the guard of the addition.
func needsFinalizer(f *fix.Fixer, branch []ast.Stmt, guard ast.Expr) bool {
	if len(branch) < 2 {
		return false
	}
	test, ok := branch[0].(*ast.IfStmt)
	if !ok || test.Init != nil || test.Else != nil {
		return false
	}
	if has := negated(test.Cond); has != nil {
		return isOpposite(f, has, guard) && onlyReturns(f, test.Body.List)
	}
	return isOpposite(f, test.Cond, guard) && onlyReturns(f, branch[1:])
}

// isOpposite reports whether a test for a finalizer fails whenever the guard of its addition holds.
func isOpposite(f *fix.Fixer, has, guard ast.Expr) bool {
	same := func(a, b ast.Expr) bool { return types.ExprString(a) == types.ExprString(b) }
	test, ok := has.(*ast.CallExpr)
	if !ok {
		return false
	}
	if lacks := negated(guard); lacks != nil {
		return same(lacks, test) && (testsFinalizer(f, test) || f.OnlyReads(test))
	}
	add, ok := guard.(*ast.CallExpr)
	return ok && f.Does(add, ir.Finalizer) && f.Callee(add).Name == "AddFinalizer" && testsFinalizer(f, test) && slices.EqualFunc(add.Args, test.Args, same)
}

func testsFinalizer(f *fix.Fixer, call *ast.CallExpr) bool {
	return f.Does(call, ir.Finalizer) && !model.EditsFinalizers(f.Callee(call).Name)
}

// negated returns x for !x, and otherwise nil.
func negated(e ast.Expr) ast.Expr {
	if not, ok := e.(*ast.UnaryExpr); ok && not.Op == token.NOT {
		return not.X
	}
	return nil
}

// onlyReturns reports whether statements do no more than log, and return with no error and no requeue.
func onlyReturns(f *fix.Fixer, list []ast.Stmt) bool {
	if len(list) == 0 {
		return false
	}
	ret, ok := list[len(list)-1].(*ast.ReturnStmt)
	return ok && len(ret.Results) > 0 && !slices.ContainsFunc(ret.Results, func(e ast.Expr) bool {
		lit, isLiteral := e.(*ast.CompositeLit)
		return !f.IsNil(e) && (!isLiteral || len(lit.Elts) > 0)
	}) && !slices.ContainsFunc(list[:len(list)-1], func(s ast.Stmt) bool { return fix.Leaves(s) || !f.OnlyReads(s) })
}
