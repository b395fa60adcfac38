package report

import (
	"go/ast"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
)

// The syntax and the scope of //nolint are golangci-lint's, so that a comment means the same under every driver.
var nolintSyntax = regexp.MustCompile(`^[/ ]*nolint(?:$| |:(.*))`)

// isNolint reports whether a comment is for every linter, or names this one.
func isNolint(comment string) bool {
	match := nolintSyntax.FindStringSubmatchIndex(comment)
	if match == nil || match[2] < 0 {
		return match != nil
	}
	list, _, _ := strings.Cut(comment[match[2]:], "//")
	return strings.HasPrefix(list, "all") || slices.ContainsFunc(strings.Split(strings.ToLower(list), ","), func(name string) bool {
		name = strings.TrimSpace(name)
		return name == "all" || name == "reconcilelint"
	})
}

// readNolint returns the lines that such comments cover.
func readNolint(fset *token.FileSet, file *ast.File) []span {
	var spans []span
	for _, group := range file.Comments {
		if slices.ContainsFunc(group.List, func(c *ast.Comment) bool { return isNolint(c.Text) }) {
			spans = append(spans, nolintScope(fset.File(file.FileStart), file, group))
		}
	}
	return spans
}

// nolintScope returns the lines of a comment, and of whatever starts right below it in the same column. Above
// the package clause, that is the file.
func nolintScope(lines *token.File, file *ast.File, group *ast.CommentGroup) span {
	at := func(pos token.Pos) token.Position { return lines.PositionFor(pos, false) }
	start, last := at(group.Pos()), at(group.End()).Line
	below := last + 1
	ast.Inspect(file, func(n ast.Node) bool {
		if n == nil {
			return false
		}
		from, to := at(n.Pos()), at(n.End())
		if from.Line == below && from.Column == start.Column {
			last = max(last, to.Line)
		}
		return from.Line <= below && below <= to.Line
	})
	s := span{lines.LineStart(start.Line), file.FileEnd}
	if last < lines.LineCount() {
		s.to = lines.LineStart(last+1) - 1
	}
	return s
}

// withoutNolint drops the findings under a //nolint comment, and the other exits of their groups.
//
// The first release grouped by function alone, and golangci-lint applied the comment to the exit that led.
// So a comment also covers the exits that were in its group then, wherever they are reported now.
func (d *door) withoutNolint(pass *analysis.Pass, findings []Finding) []Finding {
	covered, used := map[groupKey]bool{}, map[span]bool{}
	kept := slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool {
		hidden := false
		for _, name := range f.Names() {
			for _, comment := range d.nolintAt(name.At.Pos) {
				hidden = true
				if f.Exit && !d.settings.EachExit {
					covered[d.groupUnder(name)] = true
					if f.Reconciler != "" {
						covered[f.group()] = true
					}
				}
				if d.HostReadsNolint && !used[comment] {
					used[comment] = true
					pass.Report(analysis.Diagnostic{Pos: comment.from, Category: string(f.ID), Message: Reported{Finding: f}.Text()})
				}
			}
		}
		return hidden
	})
	if len(covered) == 0 {
		return kept
	}
	return slices.DeleteFunc(kept, func(f Finding) bool {
		return f.Exit && (covered[f.group()] || slices.ContainsFunc(f.Names(), func(name Former) bool { return covered[d.groupUnder(name)] }))
	})
}

func (d *door) groupUnder(name Former) groupKey {
	return Finding{ID: name.ID, At: d.complete(name.At)}.group()
}

func (s sourceFiles) nolintAt(pos token.Pos) []span {
	var comments []span
	if file := s.at(pos); file != nil {
		for _, comment := range file.nolint {
			if comment.contains(pos) {
				comments = append(comments, comment)
			}
		}
	}
	return comments
}
