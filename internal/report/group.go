package report

import (
	"cmp"
	"go/token"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
)

// Group makes one finding of the exits that one function has with the same case, or one reconciler if
// they name it: the strongest, with the rest as its Others. The result is sorted by place.
func Group(findings []Reported) []Reported {
	var groups []Reported
	index := make(map[groupKey]int)
	for _, f := range Ungroup(findings) {
		if f.Exit {
			key := f.group()
			if i, ok := index[key]; ok {
				groups[i].Others = append(groups[i].Others, f)
				continue
			}
			index[key] = len(groups)
		}
		groups = append(groups, f)
	}
	for i, g := range groups {
		groups[i] = g.ledByStrongest()
	}
	slices.SortStableFunc(groups, compareReported)
	return groups
}

// A groupKey is what the exits of a group have in common.
type groupKey struct {
	id         catalog.ID
	file, name string
	reconciler string
}

func (f Finding) group() groupKey {
	if f.Reconciler != "" {
		return groupKey{id: f.ID, reconciler: f.Reconciler}
	}
	return groupKey{id: f.ID, file: f.At.Position.Filename, name: f.At.Func}
}

// ledByStrongest takes a group that its first exit leads, and puts the first of its strongest there instead.
func (r Reported) ledByStrongest() Reported {
	if len(r.Others) == 0 {
		return r
	}
	exits := Ungroup([]Reported{r})
	best := 0
	for i, exit := range exits {
		if exit.Strength > exits[best].Strength {
			best = i
		}
	}
	leader := exits[best]
	leader.Others = slices.Delete(exits, best, best+1)
	return leader
}

// Ungroup undoes [Group], so that a baseline can be applied to each exit. The result is sorted by place.
func Ungroup(findings []Reported) []Reported {
	var each []Reported
	for _, f := range findings {
		others := f.Others
		f.Others = nil
		each = append(append(each, f), others...)
	}
	slices.SortStableFunc(each, compareReported)
	return each
}

// deduplicate sorts findings and keeps one for each case and position, and one for each exit: that of
// the first case in the catalog.
func deduplicate(findings []Finding) []Finding {
	slices.SortStableFunc(findings, compare)

	type key struct {
		id  catalog.ID
		pos token.Pos
	}
	index := make(map[key]int)
	exits := make(map[trace.Place]bool)
	var kept []Finding
	for _, f := range findings {
		i, repeat := index[key{f.ID, f.At.Pos}]
		if repeat {
			kept[i].absorb(f)
		} else if !f.Exit || !exits[f.At] {
			index[key{f.ID, f.At.Pos}], kept = len(kept), append(kept, f)
		}
		// One call stands for many exits in another package. One whose case is a repeat has had its finding.
		exits[f.At] = exits[f.At] || f.Exit
	}
	return kept
}

// absorb lets a finding speak for a repeat of it, and tell of the stronger cause. It keeps its own subject, and
// a baseline may know it by the other's.
func (f *Finding) absorb(repeat Finding) {
	if repeat.Strength > f.Strength && repeat.Strict == f.Strict {
		f.Message, f.Cause, f.Strength, f.Path = repeat.Message, repeat.Cause, repeat.Strength, repeat.Path
	}
	f.Formerly = trace.Union(f.Formerly, repeat.Names())
}

// compare orders findings by place and precedence. Among repeats it puts first the one to
// keep, whatever order the check gave them in.
func compare(a, b Finding) int {
	return cmp.Or(
		comparePositions(a.At.Position, b.At.Position),
		cmp.Compare(a.ID.Rank(), b.ID.Rank()),
		falseFirst(a.Strict, b.Strict),
		falseFirst(a.Unwritten != nil, b.Unwritten != nil),
		falseFirst(len(a.Fixes) == 0, len(b.Fixes) == 0),
		cmp.Compare(len(a.Path), len(b.Path)),
		cmp.Compare(a.Message, b.Message),
		falseFirst(a.Subject == "", b.Subject == ""),
		cmp.Compare(a.Subject, b.Subject),
		slices.CompareFunc(a.Path, b.Path, compareNotes),
		cmp.Compare(a.Reconciler, b.Reconciler),
	)
}

func compareReported(a, b Reported) int { return compare(a.Finding, b.Finding) }

func compareNotes(a, b trace.Note) int {
	return cmp.Or(comparePositions(a.At.Position, b.At.Position), cmp.Compare(a.Text, b.Text))
}

// comparePositions does not use token.Pos, whose order across files depends on which was parsed first.
func comparePositions(a, b token.Position) int {
	return cmp.Or(cmp.Compare(a.Filename, b.Filename), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
}

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}
