package report

import (
	"bytes"
	"slices"

	"golang.org/x/tools/go/analysis"
)

// GroupFixes returns the fixes to offer. For a group that is one fix, made of the first of each exit, so that
// applying it once mends them all. A fix that collides with an earlier one is left out. The places of a reconciler
// may be far apart, so its group has no fix unless that mends one in the function which the finding shows.
func (r Reported) GroupFixes() []analysis.SuggestedFix {
	var merged []analysis.TextEdit
	title := fixTitle{finding: r}
	for _, exit := range Ungroup([]Reported{r}) {
		if len(exit.Fixes) == 0 {
			continue
		}
		// Exits may share an edit, such as a new import.
		edits := slices.DeleteFunc(slices.Clone(exit.Fixes[0].TextEdits), func(e analysis.TextEdit) bool {
			return anyEdit(merged, e, sameEdit)
		})
		if slices.ContainsFunc(edits, func(e analysis.TextEdit) bool { return anyEdit(merged, e, collide) }) {
			continue
		}
		merged = append(merged, edits...)
		title.mended, title.shared = append(title.mended, exit.Finding), title.shared || len(edits) == 0
	}
	if len(merged) == 0 || !slices.ContainsFunc(title.mended, func(f Finding) bool { return f.within == r.within }) {
		return nil
	}
	return []analysis.SuggestedFix{{Message: title.String(), TextEdits: merged}}
}

func anyEdit(edits []analysis.TextEdit, e analysis.TextEdit, test func(a, b analysis.TextEdit) bool) bool {
	return slices.ContainsFunc(edits, func(other analysis.TextEdit) bool { return test(e, other) })
}

// An edit that only inserts may leave its End unset, hence max.
func sameEdit(a, b analysis.TextEdit) bool {
	return a.Pos == b.Pos && max(a.Pos, a.End) == max(b.Pos, b.End) && bytes.Equal(a.NewText, b.NewText)
}

func collide(a, b analysis.TextEdit) bool {
	return a.Pos == b.Pos || a.Pos < max(b.Pos, b.End) && b.Pos < max(a.Pos, a.End)
}
