package report

import (
	"go/ast"
	"go/token"
	"regexp"
	"slices"
)

// nolintSyntax matches golangci-lint's comments that are for every linter, or name this one.
var nolintSyntax = regexp.MustCompile(`(?i)^[/ ]*nolint($| |:([\w-]+ *, *)*(all|reconcilelint)\b)`)

// readNolint returns the code that such comments are on.
func readNolint(fset *token.FileSet, file *ast.File) []span {
	var spans []span
	for _, group := range file.Comments {
		for _, comment := range group.List {
			if nolintSyntax.MatchString(comment.Text) {
				spans = append(spans, scopeOf(fset.File(file.FileStart), file, comment))
			}
		}
	}
	return spans
}

func (f *sourceFile) hasNolint(pos token.Pos) bool {
	return slices.ContainsFunc(f.nolint, func(s span) bool { return s.contains(pos) })
}
