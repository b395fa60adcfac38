// Package inspect shows what the engine made of each reconciler.
package inspect

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/display"
	"github.com/reconcilelint/reconcilelint/internal/outcome"
	"github.com/reconcilelint/reconcilelint/internal/result"
)

const legend = "The generation and the top are as the API server has them after the exit, for a pass that " +
	`began on a new generation with an old "ready" stored. An inherited top is still that of the earlier pass.`

// WriteText writes each reconciler with a table of its exits.
func WriteText(w io.Writer, run *outcome.Run, paths display.Paths, screen display.Screen) error {
	var b strings.Builder
	tables := false
	for _, p := range run.Packages {
		for _, r := range p.Reconcilers {
			if b.Len() > 0 {
				b.WriteString("\n")
			}
			v := view{&b, r, paths, screen}
			v.write()
			tables = tables || v.hasTable()
		}
	}
	if tables {
		b.WriteString("\n")
		for _, line := range display.Wrap(legend, screen.Width()) {
			fmt.Fprintln(&b, screen.Paint(display.Dim, line))
		}
	}
	_, err := io.WriteString(w, b.String())
	return err
}

type view struct {
	b *strings.Builder
	outcome.Reconciler
	paths  display.Paths
	screen display.Screen
}

func (v view) hasTable() bool { return v.WritesStatus && len(v.Exits) > 0 }

func (v view) write() {
	fmt.Fprintf(v.b, "%s  %s\n", v.screen.Paint(display.Bold, v.Name), v.screen.Paint(display.Cyan, v.paths.Position(v.At.Position)))

	rows := [][]display.Cell{
		v.fact("framework", string(v.Framework), result.Note{}),
		v.fact("primary", cmp.Or(shortType(v.Primary), "not found"), v.PrimaryEvidence),
	}
	switch {
	case v.Primary == "":
	case v.WritesStatus:
		rows = append(rows,
			v.fact("generation", cmp.Or(v.GenerationField, "none"), result.Note{}),
			v.fact("top", cmp.Or(v.Top, "none"), v.TopEvidence))
		if v.GenerationField != "" {
			rows = append(rows, v.fact("policy", string(v.Policy), v.PolicyEvidence))
		}
	case v.Understood():
		rows = append(rows, v.fact("status", "never written", result.Note{}))
	default:
		rows = append(rows, v.fact("status", "no write seen", result.Note{}))
	}
	v.screen.Table(v.b, "  ", rows)

	if v.hasTable() {
		v.b.WriteString("\n")
		v.screen.Table(v.b, "  ", v.exitRows())
	}
	if !v.Understood() {
		fmt.Fprintf(v.b, "\n  %s\n", v.screen.Paint(display.Yellow, "not understood"))
		var gaps [][]display.Cell
		for _, gap := range v.Gaps {
			gaps = append(gaps, []display.Cell{{Text: string(gap.Kind)}, {Text: v.note(gap.Note, v.At)}})
		}
		v.screen.Table(v.b, "    ", gaps)
	}
}

func (v view) fact(label, value string, evidence result.Note) []display.Cell {
	row := []display.Cell{{Ink: display.Dim, Text: label}, {Text: value}}
	if text := v.note(evidence, v.At); text != "" {
		row = append(row, display.Cell{Ink: display.Dim, Text: text})
	}
	return row
}

// shortType keeps the end of an import path, which is where the group and the version are.
func shortType(qualified string) string {
	elements := strings.Split(qualified, "/")
	return strings.Join(elements[max(len(elements)-2, 0):], "/")
}

// note names the file only if it is not that of the place that the reader has just seen.
func (v view) note(n result.Note, after result.Place) string {
	switch {
	case !n.At.IsValid():
		return n.Text
	case n.At.Position.Filename == after.Position.Filename:
		return fmt.Sprintf("%s (line %d)", n.Text, n.At.Position.Line)
	}
	return fmt.Sprintf("%s (%s)", n.Text, v.paths.Near(n.At.Position, v.At.Position.Filename))
}

// line names the file only if it is not the reconciler's.
func (v view) line(at result.Place) string {
	switch {
	case !at.IsValid():
		return "?"
	case at.Position.Filename == v.At.Position.Filename:
		return strconv.Itoa(at.Position.Line)
	}
	return v.paths.Near(at.Position, v.At.Position.Filename)
}

func (v view) exitRows() [][]display.Cell {
	var header []display.Cell
	for _, title := range []string{"line", "exit", "generation", "top", "written", "cause"} {
		header = append(header, display.Cell{Ink: display.Dim, Text: title})
	}
	rows := [][]display.Cell{header}
	for _, e := range v.Exits {
		row := v.exitRow(e)
		if !slices.ContainsFunc(rows, func(other []display.Cell) bool { return slices.Equal(row, other) }) {
			rows = append(rows, row)
		}
	}
	return rows
}

var exemptions = map[result.Exemption]string{
	result.NotFetched:   "no object to write to",
	result.Housekeeping: "housekeeping",
	result.Deleting:     "being deleted",
	result.Race:         "a race with another writer",
}

func (v view) exitRow(e outcome.Exit) []display.Cell {
	class := string(e.Class)
	if e.Class == result.Failure && !e.Retried {
		class = "failure, no retry"
	}
	cause := v.note(e.Cause, e.At)
	generation, top := state(e.Stored.Generation, e.Memory.Generation), state(e.Stored.Top, e.Memory.Top)
	written := display.Cell{Text: "no"}
	if e.Wrote {
		written.Text = "yes"
	}
	if e.Unknown {
		unknown := display.Cell{Ink: display.Dim, Text: "?"}
		generation, top, written = unknown, unknown, unknown
	}
	if e.Exempt != result.NotExempt {
		cause = strings.TrimSuffix(cmp.Or(exemptions[e.Exempt], string(e.Exempt))+": "+cause, ": ")
		var row []display.Cell
		for _, text := range []string{v.line(e.At), "exempt", "-", "-", written.Text, cause} {
			row = append(row, display.Cell{Ink: display.Dim, Text: text})
		}
		return row
	}
	return []display.Cell{{Ink: display.Cyan, Text: v.line(e.At)}, {Text: class}, generation, top, written, {Text: cause}}
}

// state shows what is stored, and beside it what was only in memory.
func state[S result.Generation | result.TopState](stored, memory S) display.Cell {
	name := func(s S) string { return strings.ReplaceAll(string(s), "-", " ") }
	switch {
	case stored != memory:
		return display.Cell{Ink: display.Red, Text: fmt.Sprintf("%s (%s in memory)", name(stored), name(memory))}
	case stored == S(result.GenerationNone): // the same word as TopNone
		return display.Cell{Ink: display.Dim, Text: "-"}
	case stored == S(result.GenerationOld), stored == S(result.TopInherited):
		return display.Cell{Ink: display.Yellow, Text: name(stored)}
	case stored == S(result.GenerationUnknown):
		return display.Cell{Ink: display.Dim, Text: "?"}
	}
	return display.Cell{Ink: display.Green, Text: name(stored)}
}
