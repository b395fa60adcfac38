package requeue

import (
	"go/ast"

	"golang.org/x/tools/go/analysis"
	"honnef.co/go/tools/analysis/edit"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/report/fix"
)

// returnAtOnce returns the error of a write after which the pass only ends, so that no work is skipped:
//
//	if err := r.Status().Update(ctx, w); err != nil {
//		log.Error(err, "storing the status")
//		return ctrl.Result{}, err // added
//	}
//	return ctrl.Result{}, nil
func returnAtOnce(d *fix.Draft, w droppedWrite) []analysis.SuggestedFix {
	path, ret := d.Src.PathOf(w.last), w.exit
	if ret == nil {
		ret = nextReturn(d.Fixer, path)
	}
	if ret == nil || !asksNothing(d.Fixer, ret) || w.isDeliberate(d.Src, ret) || !goesUnread(d.Fixer, path, nil) {
		return nil
	}
	none := ret.Results[len(ret.Results)-1]
	head, both := d.Src.Between(ret.Pos(), none.Pos()), edit.Range{w.first.Pos(), ret.End()}
	switch list, i := path.Statement(); {
	case w.exit != nil:
		d.Replace(none, w.err.Name())
	case w.handler != nil:
		w.handle(d, head+w.err.Name())
	case i+1 < len(list) && list[i+1] == ret && len(d.Src.CommentsIn(both)) == 0:
		d.Replace(edit.Range{w.first.Pos(), w.call.Pos()}, head)
		d.Add(edit.Delete(edit.Range{w.call.End(), ret.End()}))
	default:
		w.test(d, "err", "err != nil", head+"err")
	}
	return d.Fix("Return the error of the status write")
}

// nextReturn returns the return that follows the statement at the start of a path, with nothing but remarks between.
// It looks out of branches, and not out of loops.
func nextReturn(f *fix.Fixer, path fix.Path) *ast.ReturnStmt {
	for ; ; path = path[1:] {
		switch path[0].(type) {
		case *ast.BlockStmt, *ast.CaseClause, *ast.IfStmt, *ast.SwitchStmt, *ast.AssignStmt, *ast.ExprStmt:
		default:
			return nil
		}
		list, i := path.Statement()
		if _, isCase := path[0].(*ast.CaseClause); isCase || list == nil || list[i] != path[0] {
			continue
		}
		for _, stmt := range list[i+1:] {
			if !isRemark(f, stmt) {
				ret, _ := stmt.(*ast.ReturnStmt)
				return ret
			}
		}
	}
}

// isRemark matches a line of the log that a failed pass can do without. One about another error is not.
func isRemark(f *fix.Fixer, stmt ast.Stmt) bool {
	line, ok := stmt.(*ast.ExprStmt)
	if !ok {
		return false
	}
	call, ok := line.X.(*ast.CallExpr)
	return ok && f.Does(call, ir.Log) && f.OnlyReads(line) && !fix.Has(call, func(e ast.Expr) bool { return model.IsError(f.TypeOf(e)) })
}

// asksNothing matches these:
//
//	return ctrl.Result{}, nil
//	return nil
func asksNothing(f *fix.Fixer, ret *ast.ReturnStmt) bool {
	switch results := ret.Results; len(results) {
	case 1:
		return f.IsNil(results[0])
	case 2:
		lit, ok := results[0].(*ast.CompositeLit)
		return ok && len(lit.Elts) == 0 && f.IsNil(results[1])
	}
	return false
}
