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

// A source is a file of the package with its text.
type source struct {
	syntax *ast.File
	root   inspector.Cursor
	fset   *token.FileSet
	lines  *token.File
	text   []byte
	eol    string
}

// sourceAt returns the file that holds a position, or nil if it is not one that can be edited.
func (m *Mender) sourceAt(pos token.Pos) *source {
	for _, file := range m.pass.Files {
		if file.FileStart <= pos && pos < file.FileEnd {
			src, ok := m.sources[file]
			if !ok {
				src = m.read(file)
				m.sources[file] = src
			}
			return src
		}
	}
	return nil
}

func (m *Mender) read(file *ast.File) *source {
	lines := m.pass.Fset.File(file.FileStart)
	if m.pass.Fset.Position(file.Package).Filename != lines.Name() {
		return nil // the output of cgo or of another generator
	}
	readFile := m.pass.ReadFile // in an editor, this sees the unsaved text
	if readFile == nil {
		readFile = os.ReadFile
	}
	text, err := readFile(lines.Name())
	if err != nil || len(text) != lines.Size() {
		return nil
	}
	root := inspector.New([]*ast.File{file}).Root()
	return &source{syntax: file, root: root, fset: m.pass.Fset, lines: lines, text: text, eol: LineEnding(text)}
}

// LineEnding returns the ending that most lines of a text have.
func LineEnding(text []byte) string {
	if 2*bytes.Count(text, []byte("\r\n")) > bytes.Count(text, []byte("\n")) {
		return "\r\n"
	}
	return "\n"
}

// between returns a range of the text, with Unix line endings.
func (s *source) between(pos, end token.Pos) string {
	return strings.ReplaceAll(string(s.text[s.lines.Offset(pos):s.lines.Offset(end)]), "\r\n", "\n")
}

func (s *source) of(n ast.Node) string { return s.between(n.Pos(), n.End()) }

// line ignores //line directives.
func (s *source) line(pos token.Pos) int { return s.lines.PositionFor(pos, false).Line }

func (s *source) lineStart(pos token.Pos) token.Pos { return s.lines.LineStart(s.line(pos)) }

func (s *source) nextLine(pos token.Pos) token.Pos {
	if line := s.line(pos); line < s.lines.LineCount() {
		return s.lines.LineStart(line + 1)
	}
	return s.syntax.FileEnd
}

func (s *source) trimmedLine(pos token.Pos) string {
	return strings.TrimSpace(s.between(s.lineStart(pos), s.nextLine(pos)))
}

func (s *source) isBlankLine(pos token.Pos) bool { return s.trimmedLine(pos) == "" }

// indent returns the white space at the start of a position's line.
func (s *source) indent(pos token.Pos) string {
	line := s.between(s.lineStart(pos), pos)
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

func (s *source) startsLine(pos token.Pos) bool {
	return s.between(s.lineStart(pos), pos) == s.indent(pos)
}

// ownsLines reports whether a node shares its lines with nothing but a comment after it.
func (s *source) ownsLines(n ast.Node) bool {
	rest := strings.TrimSpace(s.between(n.End(), s.nextLine(n.End())))
	return s.startsLine(n.Pos()) && (rest == "" || strings.HasPrefix(rest, "//"))
}

// above returns the start of a node's line, or of the comment that stands directly over it.
func (s *source) above(n ast.Node) token.Pos {
	pos := n.Pos()
	for _, group := range slices.Backward(s.syntax.Comments) {
		if s.line(group.End()) == s.line(n.Pos())-1 && s.startsLine(group.Pos()) {
			pos = group.Pos()
		}
	}
	return s.lineStart(pos)
}

// commentsIn returns the comments inside a node.
func (s *source) commentsIn(n ast.Node) []*ast.CommentGroup {
	var inside []*ast.CommentGroup
	for _, group := range s.syntax.Comments {
		if holds(n, group.Pos()) {
			inside = append(inside, group)
		}
	}
	return inside
}

// covered reports whether an edit replaces all of a node.
func covered(edits []analysis.TextEdit, n ast.Node) bool {
	return slices.ContainsFunc(edits, func(e analysis.TextEdit) bool { return e.Pos <= n.Pos() && n.End() <= e.End })
}

func sortEdits(edits []analysis.TextEdit) {
	slices.SortStableFunc(edits, func(a, b analysis.TextEdit) int { return cmp.Or(cmp.Compare(a.Pos, b.Pos), cmp.Compare(a.End, b.End)) })
}

// spliced returns a range of the text with those of the edits that lie inside it, which must not overlap.
func (s *source) spliced(r edit.Ranger, edits []analysis.TextEdit) string {
	edits = slices.Clone(edits)
	sortEdits(edits)
	var b strings.Builder
	from := r.Pos()
	for _, e := range edits {
		if from <= e.Pos && e.End <= r.End() {
			b.WriteString(s.between(from, e.Pos))
			b.Write(e.NewText)
			from = e.End
		}
	}
	return b.String() + s.between(from, r.End())
}

// formatted returns statements as gofmt would write them at an indentation, each line ended.
// They must hold no raw string of several lines, which indenting would change.
func formatted(statements, indent string) (string, bool) {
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

func (s *source) hasLongString(n ast.Node) bool {
	return has(n, func(lit *ast.BasicLit) bool { return strings.Contains(lit.Value, "\n") })
}

// inTest reports whether a position is in a test file.
func (m *Mender) inTest(pos token.Pos) bool { return ir.IsTestFile(m.pass.Fset.Position(pos).Filename) }
