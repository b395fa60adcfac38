package fix

import (
	"go/ast"
	"slices"

	"golang.org/x/tools/go/analysis"
	"honnef.co/go/tools/analysis/edit"
)

// RemoveValue returns the edit that takes away the declaration of one constant or variable of the package. It reports
// false if that has a comment, or shares a paragraph with others, which gofmt aligns with it, or if they count on its place.
func (s *Source) RemoveValue(spec *ast.ValueSpec) (analysis.TextEdit, bool) {
	decl := Innermost[*ast.GenDecl](s.PathOf(spec))
	if len(spec.Names) != 1 || spec.Doc != nil || spec.Comment != nil {
		return analysis.TextEdit{}, false
	}
	if len(decl.Specs) == 1 {
		return s.removeLines(decl, false), decl.Doc == nil && len(s.CommentsIn(decl)) == 0 && s.OwnsLines(decl)
	}
	entangled := MentionsName(decl, "iota") || slices.ContainsFunc(decl.Specs, func(other ast.Spec) bool {
		return other != spec && (len(other.(*ast.ValueSpec).Values) == 0 ||
			s.Line(other.End())+1 >= s.Line(spec.Pos()) && s.Line(s.above(other))-1 <= s.Line(spec.End()))
	})
	return s.removeLines(spec, spec == decl.Specs[0]), !entangled && s.OwnsLines(spec)
}

// removeLines takes away the lines of a node. A paragraph of its own takes a blank line with it.
func (s *Source) removeLines(n ast.Node, isFirst bool) analysis.TextEdit {
	pos, end := s.LineStart(n.Pos()), s.NextLine(n.End())
	switch {
	case s.isBlankLine(pos-1) && (end == s.Syntax.FileEnd || s.isBlankLine(end) || s.trimmedLine(end) == ")"):
		pos = s.LineStart(pos - 1)
	case isFirst && s.isBlankLine(end):
		end = s.NextLine(end)
	}
	return edit.Delete(edit.Range{pos, end})
}
