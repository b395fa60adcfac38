package requeue

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"
	"honnef.co/go/tools/analysis/edit"

	"github.com/reconcilelint/reconcilelint/internal/report/fix"
)

// returnAfter returns the statement that passes on both results of a call when it fails, or nil if there may be another:
//
//	result, err := step.Run(ctx)
//	if err != nil {
//		return result, err
//	}
func (d *delayFixer) returnAfter(path fix.Path, call *ast.CallExpr) *ast.ReturnStmt {
	assign := fix.Innermost[*ast.AssignStmt](path)
	list, i := path.Statement()
	if assign == nil || len(assign.Lhs) != 2 || assign.Rhs[0] != call || list == nil {
		return nil
	}
	test, ok := list[i].(*ast.IfStmt)
	if list[i] == assign && i+1 < len(list) {
		test, ok = list[i+1].(*ast.IfStmt)
		ok = ok && test.Init == nil
	} else {
		ok = ok && test.Init == assign
	}
	if !ok || d.Variable(assign.Lhs[1]) == nil || d.Variable(d.ComparedWithNil(test.Cond, true)) != d.Variable(assign.Lhs[1]) {
		return nil
	}
	returns := slices.Collect(fix.All[*ast.ReturnStmt](test.Body))
	if len(returns) != 1 || test.Body.List[len(test.Body.List)-1] != returns[0] || !d.Mentions(returns[0], d.Variable(assign.Lhs[0])) {
		return nil
	}
	return returns[0]
}

// splitReturn drops the Result of a call into another package when that fails. One test there mends all the callee's
// returns, which a fix cannot reach:
//
//	return step.Run(ctx)
func (d *delayFixer) splitReturn(src *fix.Source, ret *ast.ReturnStmt) []analysis.SuggestedFix {
	path := src.PathOf(ret)
	signature, body := path.Function()
	// The results must be the same, as a nil pointer of an error type is no nil error.
	if !types.Identical(d.TypeOf(ret.Results[0]), d.resultsOf(path)) || signature.Results.NumFields() != 2 || !goesUnread(d.Fixer, path, nil) || d.pinsDelay(src, ret) {
		return nil
	}
	draft := d.NewDraft(nil, src)
	// In the block that declares it, := would assign the err that a closure sees.
	draft.Require(src.OwnsLines(ret) && d.Lookup("result", ret.Pos()) == nil && !fix.Has(body, func(lit *ast.FuncLit) bool {
		return fix.Has(lit, func(id *ast.Ident) bool {
			return d.Info.Uses[id] != nil && d.Info.Uses[id] == d.Lookup("err", ret.Pos())
		})
	}))
	indent := src.Indent(ret.Pos())
	draft.Replace(edit.Range{ret.Pos(), ret.Results[0].Pos()}, "result, err := ")
	draft.Insert(src.NextLine(ret.End()), indent+"if err != nil {\n"+indent+"\treturn "+src.Of(signature.Results.List[0].Type)+"{}, err\n"+
		indent+"}\n"+indent+"return result, nil\n")
	return draft.Fix(emptyTitle)
}

// resultsOf returns the results of the declared function around a path.
func (d *delayFixer) resultsOf(path fix.Path) types.Type {
	if decl := fix.Innermost[*ast.FuncDecl](path); decl != nil {
		return d.Info.Defs[decl.Name].(*types.Func).Signature().Results()
	}
	return types.Typ[types.Invalid]
}
