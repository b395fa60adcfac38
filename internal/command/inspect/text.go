// Package inspect shows what the engine made of each reconciler.
package inspect

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/command/display"
	"github.com/reconcilelint/reconcilelint/internal/command/outcome"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report/printable"
)

const (
	legend = "The table shows observedGeneration and the ready condition as the API server has them after the exit, for a pass " +
		`that began on a new generation with an old "ready" stored. An inherited condition is still that of the earlier pass.`
	eitherLegend  = " A slash separates the outcomes of different paths to one exit."
	unsavedLegend = " A star marks a value that was changed in memory, and not stored."
)

// WriteText writes each reconciler with a table of its exits.
func WriteText(w io.Writer, run *outcome.Run, paths display.Paths, screen display.Screen) error {
	var b strings.Builder
	var rows []*row
	for _, p := range run.Packages {
		for _, r := range p.Reconcilers {
			if b.Len() > 0 {
				b.WriteString("\n")
			}
			v := view{&b, r, rowsOf(r), paths, screen}
			v.write()
			if r.WritesStatus { // the legend is about status
				rows = append(rows, v.rows...)
			}
		}
	}
	if len(rows) > 0 {
		text := legend
		if slices.ContainsFunc(rows, (*row).varies) {
			text += eitherLegend
		}
		if slices.ContainsFunc(rows, (*row).hasUnsaved) {
			text += unsavedLegend
		}
		b.WriteString("\n")
		for _, line := range display.Wrap(text, screen.Width()) {
			fmt.Fprintln(&b, screen.Paint(display.Dim, line))
		}
	}
	_, err := io.WriteString(w, printable.WithoutCommands(b.String()))
	return err
}

type view struct {
	b *strings.Builder
	outcome.Reconciler
	rows   []*row
	paths  display.Paths
	screen display.Screen
}

func (v view) write() {
	fmt.Fprintf(v.b, "%s  %s\n", v.screen.Paint(display.Bold, display.Printable(v.Name)), v.screen.Paint(display.Cyan, v.paths.Position(v.At.Position)))

	rows := [][]display.Cell{
		v.fact("framework", string(v.Framework), trace.Note{}),
		v.fact("primary", cmp.Or(shortType(v.Primary), "not found"), v.PrimaryEvidence),
	}
	switch {
	case v.Primary == "":
	case v.WritesStatus:
		rows = append(rows,
			v.fact("generation", cmp.Or(v.GenerationField, "none"), trace.Note{}),
			v.fact("ready", cmp.Or(v.Ready, "none"), v.ReadyEvidence))
		if v.GenerationField != "" {
			rows = append(rows, v.fact("policy", string(v.Policy), v.PolicyEvidence))
		}
	case v.Understood() && !v.MayWriteStatus:
		rows = append(rows, v.fact("status", "never written", trace.Note{}))
	default:
		rows = append(rows, v.fact("status", "no write seen", trace.Note{}))
	}
	v.screen.Table(v.b, "  ", rows)

	if len(v.rows) > 0 {
		v.b.WriteString("\n")
		v.screen.Table(v.b, "  ", v.table())
	}
	for _, c := range v.Controllers {
		v.section("watches", v.watches(c))
	}
	v.section("finalizers", v.finalizers())
	if v.WritesStatus || v.MayWriteStatus {
		v.section("ruled out", v.ruledOut())
		v.section("exceptions", v.exceptions())
	}
	if !v.Understood() {
		fmt.Fprintf(v.b, "\n  %s\n", v.screen.Paint(display.Yellow, "not understood"))
		v.screen.Table(v.b, "    ", v.gaps())
	}
}

func (v view) section(title string, rows [][]display.Cell) {
	if len(rows) > 0 {
		fmt.Fprintf(v.b, "\n  %s\n", v.screen.Paint(display.Dim, title))
		v.screen.Table(v.b, "    ", rows)
	}
}

// ruledOut has one row for each kind of place and reason.
func (v view) ruledOut() [][]display.Cell {
	var distinct []trace.RuledOut
	places := map[trace.RuledOut][]trace.Place{}
	for _, r := range v.RuledOut {
		kind := trace.RuledOut{Write: r.Write, By: trace.Note{Text: r.By.Text}}
		distinct, places[kind] = trace.With(distinct, kind), append(places[kind], r.At)
	}
	var rows [][]display.Cell
	for _, kind := range distinct {
		rows = append(rows, []display.Cell{{Text: ruledOutKind(kind)}, {Text: v.note(kind.By.Text, v.At, places[kind]...)}})
	}
	return rows
}

func ruledOutKind(r trace.RuledOut) string {
	if r.Write {
		return "write"
	}
	return "return"
}

func (v view) exceptions() [][]display.Cell {
	places := map[trace.Exception][]trace.Place{}
	for _, e := range v.Exceptions {
		places[e.Name] = append(places[e.Name], e.At)
	}
	var rows [][]display.Cell
	for _, name := range slices.Sorted(maps.Keys(places)) {
		rows = append(rows, []display.Cell{{Text: string(name)}, {Text: v.note(trace.Exceptions[name], v.At, places[name]...)}})
	}
	return rows
}

// gaps has one row for those that differ only in their place, and the advice below it.
func (v view) gaps() [][]display.Cell {
	var distinct []trace.Gap
	places := map[trace.Gap][]trace.Place{}
	for _, gap := range v.Gaps {
		at := gap.At
		if gap.At = (trace.Place{}); places[gap] == nil {
			distinct = append(distinct, gap)
		}
		places[gap] = append(places[gap], at)
	}
	var rows [][]display.Cell
	for _, gap := range distinct {
		rows = append(rows, []display.Cell{{Text: string(gap.Kind)}, {Text: v.note(gap.Text, v.At, places[gap]...)}}, []display.Cell{{}, {Ink: display.Dim, Text: advice(gap)}})
	}
	return rows
}

func (v view) table() [][]display.Cell {
	var header []display.Cell
	for _, title := range []string{"line", "exit", "generation", "ready", "written", "woken by", "cause"} {
		header = append(header, display.Cell{Ink: display.Dim, Text: title})
	}
	table := [][]display.Cell{header}
	previous := ""
	for _, r := range v.rows {
		line := display.Cell{Ink: display.Cyan, Text: v.line(r.at)}
		if line.Text == previous {
			line.Text = ""
		} else {
			previous = line.Text
		}
		cells := []display.Cell{line, {Text: r.class}, r.generation.cell(), r.ready.cell(), r.written.cell(), wakeCell(r.wake), {Text: v.note(r.cause, r.at, r.causes...)}}
		if r.class == exempt {
			for i := range cells {
				cells[i].Ink = display.Dim
			}
		}
		table = append(table, cells)
	}
	// An empty column takes no room.
	const generationColumn, readyColumn, writtenColumn = 2, 3, 4
	for _, cells := range table {
		if v.GenerationField == "" || !v.WritesStatus {
			cells[generationColumn].Text = ""
		}
		if v.Ready == "" || !v.WritesStatus {
			cells[readyColumn].Text = ""
		}
		if !v.WritesStatus {
			cells[writtenColumn].Text = ""
		}
	}
	return table
}

func (v view) fact(label, value string, evidence trace.Note) []display.Cell {
	row := []display.Cell{{Ink: display.Dim, Text: label}, {Text: value}}
	if text := v.note(evidence.Text, v.At, evidence.At); text != "" {
		row = append(row, display.Cell{Ink: display.Dim, Text: text})
	}
	return row
}

// shortType keeps the end of an import path, which is where the group and the version are.
func shortType(qualified string) string {
	elements := strings.Split(qualified, "/")
	return strings.Join(elements[max(len(elements)-2, 0):], "/")
}

// note adds places to a text. It names a file only if that is not the one that the reader has just seen.
func (v view) note(text string, after trace.Place, places ...trace.Place) string {
	const most = 3
	places = slices.DeleteFunc(slices.Clone(places), func(at trace.Place) bool { return !at.IsValid() })
	slices.SortFunc(places, func(a, b trace.Place) int { return outcome.ComparePositions(a.Position, b.Position) })
	places = slices.CompactFunc(places, sameLine)

	var names []string
	file := after.Position.Filename
	for i, at := range places[:min(len(places), most)] {
		name := strconv.Itoa(at.Position.Line)
		switch {
		case at.Position.Filename != file:
			name = v.paths.Near(at.Position, v.At.Position.Filename)
		case i == 0 && len(places) > 1 && places[1].Position.Filename == file:
			name = "lines " + name
		case i == 0:
			name = "line " + name
		}
		names, file = append(names, name), at.Position.Filename
	}
	switch {
	case len(places) == 0:
		return text
	case len(places) > most:
		return fmt.Sprintf("%s (%s and %d more)", text, strings.Join(names, ", "), len(places)-most)
	}
	return fmt.Sprintf("%s (%s)", text, strings.Join(names, ", "))
}

// line names the file only if it is not the reconciler's.
func (v view) line(at trace.Place) string {
	switch {
	case !at.IsValid():
		return "?"
	case at.Position.Filename == v.At.Position.Filename:
		return strconv.Itoa(at.Position.Line)
	}
	return v.paths.Near(at.Position, v.At.Position.Filename)
}

// finalizers has a row for each.
func (v view) finalizers() [][]display.Cell {
	var rows [][]display.Cell
	for _, f := range v.Finalizers {
		added, removed := v.note("added", v.At, f.Added...), v.note("removed", v.At, f.Removed...)
		if len(f.Added) == 0 {
			added = "not added here"
		}
		if f.OnDeletion {
			removed = v.note("removed on deletion", v.At, f.Removed...)
		} else if len(f.Removed) == 0 {
			removed = "not removed here"
		}
		rows = append(rows, []display.Cell{{Text: f.Name.String()}, {Text: added + ", " + removed}})
	}
	return rows
}
