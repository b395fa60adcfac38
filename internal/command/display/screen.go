package display

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// A Screen says what the reader's output can show. The zero value is a pipe.
type Screen struct {
	Terminal bool
	Color    bool
	Columns  int // 0 if unknown
}

// Width returns the width to wrap prose at.
func (s Screen) Width() int {
	const narrowest, widest = 40, 100
	if s.Columns == 0 {
		return widest
	}
	return min(max(s.Columns, narrowest), widest)
}

// An Ink is the parameter of an ANSI escape sequence.
type Ink string

// The inks.
const (
	Plain  Ink = ""
	Bold   Ink = "1"
	Dim    Ink = "2"
	Red    Ink = "31"
	Green  Ink = "32"
	Yellow Ink = "33"
	Cyan   Ink = "36"
)

// Paint colours text if the screen allows.
func (s Screen) Paint(ink Ink, text string) string {
	if !s.Color || ink == Plain || text == "" {
		return text
	}
	return "\x1b[" + string(ink) + "m" + text + "\x1b[0m"
}

// A Cell is one entry of a table.
type Cell struct {
	Ink  Ink
	Text string
}

func (c Cell) width() int { return utf8.RuneCountInString(Printable(c.Text)) }

// Table writes rows in aligned columns. text/tabwriter would count the colour codes as text.
func (s Screen) Table(w *strings.Builder, indent string, rows [][]Cell) {
	var widths []int
	for _, row := range rows {
		// A row's last cell needs no padding, so a long one does not widen its column.
		for i, cell := range row[:max(len(row)-1, 0)] {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], cell.width())
		}
	}
	for _, row := range rows {
		line := indent
		for i, cell := range row {
			line += s.Paint(cell.Ink, Printable(cell.Text))
			if i < len(row)-1 && widths[i] > 0 {
				line += strings.Repeat(" ", widths[i]-cell.width()+2)
			}
		}
		fmt.Fprintln(w, strings.TrimRight(line, " "))
	}
}
