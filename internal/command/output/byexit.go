package output

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/command/outcome"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report"
)

// A line stands for the exit on it. Rules differ in which part of a return they point to.
type line struct {
	file   string
	number int
}

func lineOf(at trace.Place) line { return line{at.Position.Filename, at.Position.Line} }

func exitsOf(f outcome.Finding) []report.Reported {
	leader := f.Reported
	leader.Others = nil
	return append([]report.Reported{leader}, f.Others...)
}

// byExit puts together the findings of different rules that share an exit, and lets each lead with that exit.
// Every finding is in one of the sets, which are sorted by place.
func byExit(findings []outcome.Finding) [][]outcome.Finding {
	on := map[line][]int{}
	for i, f := range findings {
		for _, exit := range exitsOf(f) {
			on[lineOf(exit.At)] = append(on[lineOf(exit.At)], i)
		}
	}
	var sets [][]outcome.Finding
	taken := make([]bool, len(findings))
	for i, f := range findings {
		if taken[i] {
			continue
		}
		var best []int
		var shared line
		for _, exit := range exitsOf(f) {
			members := []int{i}
			for _, j := range on[lineOf(exit.At)] {
				if !taken[j] && !slices.ContainsFunc(members, func(k int) bool { return findings[k].ID.Rule() == findings[j].ID.Rule() }) {
					members = append(members, j)
				}
			}
			if len(members) > len(best) {
				best, shared = members, lineOf(exit.At)
			}
		}
		var set []outcome.Finding
		for _, j := range best {
			taken[j], set = true, append(set, ledFrom(shared, findings[j]))
		}
		slices.SortStableFunc(set, func(a, b outcome.Finding) int { return cmp.Compare(a.ID.Rank(), b.ID.Rank()) })
		sets = append(sets, set)
	}
	slices.SortStableFunc(sets, func(a, b []outcome.Finding) int { return outcome.ComparePositions(a[0].At.Position, b[0].At.Position) })
	return sets
}

func ledFrom(at line, f outcome.Finding) outcome.Finding {
	exits := exitsOf(f)
	i := slices.IndexFunc(exits, func(exit report.Reported) bool { return lineOf(exit.At) == at })
	f.Reported = exits[i]
	f.Others = slices.Delete(exits, i, i+1)
	return f
}

// sharedPath has each step of the findings' paths once.
func sharedPath(findings []outcome.Finding) []trace.Note {
	var notes []trace.Note
	for _, f := range findings {
		for _, note := range f.Path {
			if note.At.IsValid() && !slices.ContainsFunc(notes, func(n trace.Note) bool { return lineOf(n.At) == lineOf(note.At) && n.Text == note.Text }) {
				notes = append(notes, note)
			}
		}
	}
	return notes
}

// otherExits has each of the findings' other exits once. One that not all of them have names the rules that do.
func otherExits(findings []outcome.Finding) []trace.Note {
	var notes []trace.Note
	rules := map[line][]string{}
	for _, f := range findings {
		earlier := slices.Clone(notes)
		for _, other := range f.Others {
			at := lineOf(other.At)
			if !slices.ContainsFunc(earlier, func(n trace.Note) bool { return lineOf(n.At) == at }) {
				notes = append(notes, trace.Note{At: other.At, Text: cmp.Or(other.Cause, other.Subject)})
			}
			rules[at] = trace.With(rules[at], string(f.ID.Rule()))
		}
	}
	for i, note := range notes {
		if names := rules[lineOf(note.At)]; len(names) < len(findings) {
			notes[i].Text = strings.TrimSpace(fmt.Sprintf("%s (only %s)", note.Text, strings.Join(names, " and ")))
		}
	}
	slices.SortStableFunc(notes, func(a, b trace.Note) int { return outcome.ComparePositions(a.At.Position, b.At.Position) })
	return notes
}
