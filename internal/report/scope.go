package report

import (
	"go/ast"
	"go/token"
)

// A span is the source from one position to another, both included. The zero span is empty.
type span struct{ from, to token.Pos }

func (s span) contains(pos token.Pos) bool { return s.from.IsValid() && s.from <= pos && pos <= s.to }

func (s span) plus(n ast.Node) span {
	if !s.from.IsValid() {
		return span{n.Pos(), n.End()}
	}
	return span{min(s.from, n.Pos()), max(s.to, n.End())}
}

// scopeOf returns the code that a //lint:ignore comment is on, with all that is nested in it. After
// code, that is what starts on the comment's line, or else what ends there. On a line of its own,
// it is what starts on the next line of code, unless a closing bracket comes first.
//
// ast.CommentMap would give a comment that has a blank line below it to the code above.
func scopeOf(lines *token.File, file *ast.File, comment *ast.Comment) span {
	// Not adjusted: //line directives can give two lines one number.
	lineOf := func(pos token.Pos) int { return lines.PositionFor(pos, false).Line }
	line := lineOf(comment.Pos())

	var starting, ending, following span
	closed := file.FileEnd // where the innermost node around the comment ends
	ast.Inspect(file, func(n ast.Node) bool {
		switch n.(type) {
		case nil, *ast.CommentGroup:
			return false
		case *ast.File:
			return true
		}
		switch {
		case n.Pos() > comment.Pos():
			// Nodes come in source order, so the first sets the line.
			if n.Pos() < closed && (following == span{} || lineOf(n.Pos()) == lineOf(following.from)) {
				following = following.plus(n)
			}
			return false
		case lineOf(n.Pos()) == line:
			starting = starting.plus(n)
		case lineOf(n.End()) == line && !isClause(n):
			ending = ending.plus(n)
		}
		if n.End() > comment.Pos() {
			closed = min(closed, n.End())
		}
		return lineOf(n.End()) >= line
	})

	for _, s := range []span{starting, ending} {
		if s != (span{}) {
			return s
		}
	}
	return following
}

// isClause reports whether n is a case, which ends with its last statement and has no bracket of its own.
func isClause(n ast.Node) bool {
	switch n.(type) {
	case *ast.CaseClause, *ast.CommClause:
		return true
	}
	return false
}
