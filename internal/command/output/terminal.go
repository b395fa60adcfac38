package output

import (
	"cmp"
	"fmt"
	"go/token"
	"strings"
	"unicode/utf8"

	"github.com/reconcilelint/reconcilelint/internal/command/display"
	"github.com/reconcilelint/reconcilelint/internal/command/outcome"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
)

const indent = "  "

// writeRich writes a finding for a person. The first line still starts with the position, which
// terminals turn into a link.
func (r *Report) writeRich(b *strings.Builder, f outcome.Finding) {
	s := r.Screen
	ink := display.Yellow
	if f.Severity() == catalog.Error {
		ink = display.Red
	}
	fmt.Fprintf(b, "%s: %s %s\n", s.Paint(display.Cyan, r.Paths.Position(f.At.Position)), s.Paint(ink, string(f.Severity())), s.Paint(display.Dim, "["+string(f.ID)+"]"))
	for _, line := range display.Wrap(display.Printable(f.Headline()), s.Width()-len(indent)) {
		fmt.Fprintln(b, indent+s.Paint(display.Bold, line))
	}
	r.writeSource(b, f.At.Position, ink)

	var path, others [][]display.Cell
	place := func(at token.Position) display.Cell {
		if at.Filename == f.At.Position.Filename {
			return display.Cell{Ink: display.Cyan, Text: fmt.Sprintf("line %d", at.Line)}
		}
		return display.Cell{Ink: display.Cyan, Text: r.Paths.Near(at, f.At.Position.Filename)}
	}
	for _, note := range f.Path {
		if note.At.IsValid() {
			path = append(path, []display.Cell{place(note.At.Position), {Text: note.Text}})
		}
	}
	for _, other := range f.Others {
		others = append(others, []display.Cell{place(other.At.Position), {Text: cmp.Or(other.Cause, other.Subject)}})
	}
	doc := f.ID.Doc()
	rows := labelled("path", path)
	rows = append(rows, labelled("also", others)...)
	rows = append(rows, r.prose("why", firstParagraph(doc.Why))...)
	rows = append(rows, r.prose("mend", firstParagraph(doc.Mend))...)
	if f.Fix != nil {
		rows = append(rows, r.prose("-fix", f.Fix.Message)...)
	}
	s.Table(b, indent, rows)
	b.WriteString("\n")
}

func (r *Report) writeSource(b *strings.Builder, at token.Position, ink display.Ink) {
	line, ok := r.sourceLine(at.Filename, at.Line)
	if !ok {
		return
	}
	shown := func(text string) string {
		return display.Printable(strings.ReplaceAll(strings.TrimLeft(text, " \t"), "\t", " "))
	}
	before := shown(line[:min(max(at.Column-1, 0), len(line))])
	fmt.Fprintf(b, "%s %s\n", r.Screen.Paint(display.Dim, fmt.Sprintf("%6d |", at.Line)), shown(line))
	fmt.Fprintf(b, "%s %s%s\n", r.Screen.Paint(display.Dim, "       |"), strings.Repeat(" ", utf8.RuneCountInString(before)), r.Screen.Paint(ink, "^"))
}

func (r *Report) prose(label, paragraph string) [][]display.Cell {
	const margin = len(indent + "mend  ")
	var rows [][]display.Cell
	for _, line := range display.Wrap(paragraph, r.Screen.Width()-margin) {
		rows = append(rows, []display.Cell{{Text: line}})
	}
	return labelled(label, rows)
}

// labelled puts a column before the rows, with the label on the first.
func labelled(label string, rows [][]display.Cell) [][]display.Cell {
	for i, row := range rows {
		rows[i] = append([]display.Cell{{Ink: display.Dim, Text: label}}, row...)
		label = ""
	}
	return rows
}
