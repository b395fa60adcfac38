package requeue

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"

	"honnef.co/go/tools/analysis/edit"

	"github.com/reconcilelint/reconcilelint/internal/report/fix"
)

// A droppedWrite is a call whose error is discarded, or only told of:
//
//	_ = r.Status().Update(ctx, w)
//
//	if err := r.Status().Update(ctx, w); err != nil {
//		log.Error(err, "storing the status")
//	}
type droppedWrite struct {
	call *ast.CallExpr
	// first makes the call, and last is the test of its error if there is one. They may be the same.
	first, last ast.Stmt
	// err and handler are nil for an error that is discarded, and exit unless the handler ends with a return.
	err     *types.Var
	handler *ast.BlockStmt
	exit    *ast.ReturnStmt
}

// droppedAt matches the statements around a call, which may be nil.
func droppedAt(f *fix.Fixer, src *fix.Source, call *ast.CallExpr) (droppedWrite, bool) {
	if call == nil {
		return droppedWrite{}, false
	}
	path := src.PathOf(call)
	list, i := path.Statement()
	if list == nil {
		return droppedWrite{}, false
	}
	w := droppedWrite{call: call, first: list[i], last: list[i]}
	assign, assigns := path[1].(*ast.AssignStmt)
	_, isBare := path[1].(*ast.ExprStmt)
	if assigns && len(assign.Rhs) == 1 {
		to := assign.Lhs[len(assign.Lhs)-1]
		isBare, w.err = types.ExprString(to) == "_", f.Variable(to)
	}
	if isBare {
		w.err = nil
		// A nil pointer of an error type is no nil error.
		return w, path[1] == w.first && types.Identical(f.TypeOf(call), types.Universe.Lookup("error").Type())
	}
	var init ast.Stmt = assign
	if w.first == init && i+1 < len(list) {
		w.last, init = list[i+1], nil
	}
	test, ok := w.last.(*ast.IfStmt)
	if !ok || w.err == nil || test.Init != init || test.Else != nil || f.Variable(f.ComparedWithNil(test.Cond, true)) != w.err {
		return w, false
	}
	w.handler = test.Body
	told := w.handler.List
	if len(told) > 0 {
		if w.exit, ok = told[len(told)-1].(*ast.ReturnStmt); ok {
			told = told[:len(told)-1]
		}
	}
	return w, !slices.ContainsFunc(told, func(s ast.Stmt) bool {
		_, isCall := s.(*ast.ExprStmt)
		return !isCall
	})
}

var intentWords = regexp.MustCompile(`(?i)best.effort|\bignor|intention|deliberate|on purpose|\b(non|not).?(fatal|critical)|nolint|` +
	`\b(not?|never|don.t|won.t|without)\b.{0,20}\b(fail|return|retr[iy]|requeu)|\breturn(s|ing)? nil`)

// isDeliberate reports whether a comment or a message, from above the write to the line of a later statement, says
// that no error is to be returned. A fix would leave those words untrue.
func (w droppedWrite) isDeliberate(src *fix.Source, until ast.Stmt) bool {
	from, to := src.Line(w.first.Pos())-1, src.Line(until.End())
	return slices.ContainsFunc(src.Syntax.Comments, func(group *ast.CommentGroup) bool {
		// The text of a group leaves directives out.
		return from <= src.Line(group.End()) && src.Line(group.Pos()) <= to && intentWords.MatchString(src.Of(group))
	}) || w.handler != nil && fix.Has(w.handler, func(lit *ast.BasicLit) bool {
		return lit.Kind == token.STRING && intentWords.MatchString(lit.Value)
	})
}

// handle adds statements to the end of the handler, or above its return.
func (w droppedWrite) handle(d *fix.Draft, statements string) {
	text, ok := fix.Formatted(statements, d.Src.Indent(w.last.Pos())+"\t")
	d.Require(ok && d.Src.StartsLine(w.handler.Rbrace))
	switch list := w.handler.List; {
	case w.exit == nil:
		d.Insert(d.Src.LineStart(w.handler.Rbrace), text)
	case len(list) == 1:
		d.InsertBefore(w.exit, statements)
	default:
		d.Require(d.Src.OwnsLines(list[len(list)-2]))
		d.Insert(d.Src.NextLine(list[len(list)-2].End()), text)
	}
}

// test puts a discarded call in the head of an if statement.
func (w droppedWrite) test(d *fix.Draft, err, cond, body string) {
	indent, end := d.Src.Indent(w.first.Pos()), w.first.End()
	d.Require(d.Src.OwnsLines(w.first))
	d.Replace(edit.Range{w.first.Pos(), w.call.Pos()}, "if "+err+" := ")
	d.Insert(end, "; "+cond+" {") // a comment stays on the line of the call
	d.Insert(d.Src.NextLine(end), indent+"\t"+body+"\n"+indent+"}\n")
}
