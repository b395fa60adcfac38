package fix

import (
	"bytes"
	"cmp"
	"go/ast"
	"go/format"
	"go/token"
	"os"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/inspector"
	"honnef.co/go/tools/analysis/edit"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
)

// A Source is a file of the package with its text.
type Source struct {
	Syntax *ast.File
	root   inspector.Cursor
	fset   *token.FileSet
	lines  *token.File
	text   []byte
	eol    string
}

// SourceAt returns the file that holds a position, or nil if it is not one that can be edited.
func (f *Fixer) SourceAt(pos token.Pos) *Source {
	for _, file := range f.Pass.Files {
		if file.FileStart <= pos && pos < file.FileEnd {
			src, ok := f.sources[file]
			if !ok {
				src = f.read(file)
				f.sources[file] = src
			}
			return src
		}
	}
	return nil
}

func (f *Fixer) read(file *ast.File) *Source {
	lines := f.Pass.Fset.File(file.FileStart)
	if f.Pass.Fset.Position(file.Package).Filename != lines.Name() {
		return nil // the output of cgo or of another generator
	}
	readFile := f.Pass.ReadFile // in an editor, this sees the unsaved text
	if readFile == nil {
		readFile = os.ReadFile
	}
	text, err := readFile(lines.Name())
	if err != nil || len(text) != lines.Size() {
		return nil
	}
	root := inspector.New([]*ast.File{file}).Root()
	return &Source{Syntax: file, root: root, fset: f.Pass.Fset, lines: lines, text: text, eol: LineEnding(text)}
}

// LineEnding returns the ending that most lines of a text have.
func LineEnding(text []byte) string {
	if 2*bytes.Count(text, []byte("\r\n")) > bytes.Count(text, []byte("\n")) {
		return "\r\n"
	}
	return "\n"
}

// Between returns a range of the text, with Unix line endings.
func (s *Source) Between(pos, end token.Pos) string {
	return strings.ReplaceAll(string(s.text[s.lines.Offset(pos):s.lines.Offset(end)]), "\r\n", "\n")
}

// Of returns the text of a node.
func (s *Source) Of(n ast.Node) string { return s.Between(n.Pos(), n.End()) }

// Line ignores //line directives.
func (s *Source) Line(pos token.Pos) int { return s.lines.PositionFor(pos, false).Line }

// LineStart returns the start of a position's line.
func (s *Source) LineStart(pos token.Pos) token.Pos { return s.lines.LineStart(s.Line(pos)) }

// NextLine returns the start of the line below a position, or the end of the file.
func (s *Source) NextLine(pos token.Pos) token.Pos {
	if line := s.Line(pos); line < s.lines.LineCount() {
		return s.lines.LineStart(line + 1)
	}
	return s.Syntax.FileEnd
}

func (s *Source) trimmedLine(pos token.Pos) string {
	return strings.TrimSpace(s.Between(s.LineStart(pos), s.NextLine(pos)))
}

func (s *Source) isBlankLine(pos token.Pos) bool { return s.trimmedLine(pos) == "" }

// Indent returns the white space at the start of a position's line.
func (s *Source) Indent(pos token.Pos) string {
	line := s.Between(s.LineStart(pos), pos)
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// StartsLine reports whether only white space comes before a position on its line.
func (s *Source) StartsLine(pos token.Pos) bool {
	return s.Between(s.LineStart(pos), pos) == s.Indent(pos)
}

// OwnsLines reports whether a node shares its lines with nothing but a comment after it.
func (s *Source) OwnsLines(n ast.Node) bool {
	rest := strings.TrimSpace(s.Between(n.End(), s.NextLine(n.End())))
	return s.StartsLine(n.Pos()) && (rest == "" || strings.HasPrefix(rest, "//"))
}

// above returns the start of a node's line, or of the comment that stands directly over it.
func (s *Source) above(n ast.Node) token.Pos {
	pos := n.Pos()
	for _, group := range slices.Backward(s.Syntax.Comments) {
		if s.Line(group.End()) == s.Line(n.Pos())-1 && s.StartsLine(group.Pos()) {
			pos = group.Pos()
		}
	}
	return s.LineStart(pos)
}

// CommentsIn returns the comments inside a node.
func (s *Source) CommentsIn(n ast.Node) []*ast.CommentGroup {
	var inside []*ast.CommentGroup
	for _, group := range s.Syntax.Comments {
		if Holds(n, group.Pos()) {
			inside = append(inside, group)
		}
	}
	return inside
}

// Covered reports whether an edit replaces all of a node.
func Covered(edits []analysis.TextEdit, n ast.Node) bool {
	return slices.ContainsFunc(edits, func(e analysis.TextEdit) bool { return e.Pos <= n.Pos() && n.End() <= e.End })
}

func sortEdits(edits []analysis.TextEdit) {
	slices.SortStableFunc(edits, func(a, b analysis.TextEdit) int { return cmp.Or(cmp.Compare(a.Pos, b.Pos), cmp.Compare(a.End, b.End)) })
}

// Spliced returns a range of the text with those of the edits that lie inside it, which must not overlap.
func (s *Source) Spliced(r edit.Ranger, edits []analysis.TextEdit) string {
	edits = slices.Clone(edits)
	sortEdits(edits)
	var b strings.Builder
	from := r.Pos()
	for _, e := range edits {
		if from <= e.Pos && e.End <= r.End() {
			b.WriteString(s.Between(from, e.Pos))
			b.Write(e.NewText)
			from = e.End
		}
	}
	return b.String() + s.Between(from, r.End())
}

// Formatted returns statements as gofmt would write them at an indentation, each line ended.
// They must hold no raw string of several lines, which indenting would change.
func Formatted(statements, indent string) (string, bool) {
	const head, tail = "package p\n\nfunc _() {\n", "}\n"
	out, err := format.Source([]byte(head + statements + "\n" + tail))
	if err != nil {
		return "", false
	}
	var b strings.Builder
	for line := range strings.Lines(string(out[len(head) : len(out)-len(tail)])) {
		if line != "\n" {
			line = indent + strings.TrimPrefix(line, "\t")
		}
		b.WriteString(line)
	}
	return b.String(), true
}

// HasLongString reports whether a node holds a raw string of several lines.
func (s *Source) HasLongString(n ast.Node) bool {
	return Has(n, func(lit *ast.BasicLit) bool { return strings.Contains(lit.Value, "\n") })
}

// InTest reports whether a position is in a test file.
func (f *Fixer) InTest(pos token.Pos) bool { return ir.IsTestFile(f.Pass.Fset.Position(pos).Filename) }
