package output

import (
	"fmt"
	"go/token"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/reconcilelint/reconcilelint/internal/command/display"
	"github.com/reconcilelint/reconcilelint/internal/command/outcome"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
)

const indent = "  "

// writeRich writes the findings on one line for a person, as one thing to mend. The first line still starts
// with the position, which terminals turn into a link.
func (r *Report) writeRich(b *strings.Builder, findings []outcome.Finding) {
	s, at := r.Screen, findings[0].At.Position
	level, ink := catalog.Warning, display.Yellow
	var ids, fixes []string
	for _, f := range findings {
		if f.Severity() == catalog.Error {
			level, ink = catalog.Error, display.Red
		}
		ids = append(ids, "["+string(f.ID)+"]")
		if f.Fix != nil {
			fixes = trace.With(fixes, f.Fix.Message)
		}
	}
	fmt.Fprintf(b, "%s: %s %s\n", s.Paint(display.Cyan, r.Paths.Position(at)), s.Paint(ink, string(level)), s.Paint(display.Dim, strings.Join(ids, " ")))
	for _, f := range findings {
		for _, line := range hanging(display.Printable(f.Headline()), s.Width()-len(indent), len(findings) > 1) {
			fmt.Fprintln(b, indent+s.Paint(display.Bold, line))
		}
	}
	r.writeSource(b, at, ink)

	var why, mend []string
	for _, f := range findings {
		why, mend = trace.With(why, firstParagraph(f.ID.Doc().Why)), trace.With(mend, firstParagraph(f.ID.Doc().Mend))
	}
	s.Table(b, indent, slices.Concat(
		labelled("path", r.noteRows(at, sharedPath(findings))),
		labelled("also", r.noteRows(at, otherExits(findings))),
		r.prose("why", why), r.prose("mend", mend), r.prose("-fix", fixes),
	))
	b.WriteString("\n")
}

func (r *Report) noteRows(from token.Position, notes []trace.Note) [][]display.Cell {
	var rows [][]display.Cell
	for _, note := range notes {
		place := fmt.Sprintf("line %d", note.At.Position.Line)
		if note.At.Position.Filename != from.Filename {
			place = r.Paths.Near(note.At.Position, from.Filename)
		}
		rows = append(rows, []display.Cell{{Ink: display.Cyan, Text: place}, {Text: note.Text}})
	}
	return rows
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

func (r *Report) prose(label string, paragraphs []string) [][]display.Cell {
	const margin = len(indent + "mend  ")
	var rows [][]display.Cell
	for _, paragraph := range paragraphs {
		for _, line := range hanging(paragraph, r.Screen.Width()-margin, len(paragraphs) > 1) {
			rows = append(rows, []display.Cell{{Text: line}})
		}
	}
	return labelled(label, rows)
}

// hanging wraps a paragraph, behind a dash if it is an item of a list.
func hanging(paragraph string, width int, item bool) []string {
	if !item {
		return display.Wrap(paragraph, width)
	}
	mark := "- "
	lines := display.Wrap(paragraph, width-len(mark))
	for i := range lines {
		lines[i], mark = mark+lines[i], "  "
	}
	return lines
}

// labelled puts a column before the rows, with the label on the first.
func labelled(label string, rows [][]display.Cell) [][]display.Cell {
	for i, row := range rows {
		rows[i] = append([]display.Cell{{Ink: display.Dim, Text: label}}, row...)
		label = ""
	}
	return rows
}
