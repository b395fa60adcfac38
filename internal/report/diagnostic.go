package report

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
	"github.com/reconcilelint/reconcilelint/internal/report/printable"
)

func (r Reported) diagnostic(foldRelated bool) analysis.Diagnostic {
	d := analysis.Diagnostic{
		Pos:            r.At.Pos,
		Category:       string(r.ID),
		Message:        printable.Line(r.Text()),
		URL:            r.ID.URL(),
		SuggestedFixes: r.GroupFixes(),
	}
	if foldRelated {
		d.Message = printable.Line(r.foldedText())
		return d
	}
	for _, note := range r.Related() {
		if note.At.Pos.IsValid() {
			d.Related = append(d.Related, analysis.RelatedInformation{Pos: note.At.Pos, Message: printable.Line(note.Text)})
		}
	}
	return d
}

// foldedText is [Reported.Text] with the related locations in it. It gives base names only, so that
// the line is the same in every checkout.
func (r Reported) foldedText() string {
	var notes []string
	for _, note := range r.Related() {
		notes = append(notes, fmt.Sprintf("%s:%d: %s", filepath.Base(note.At.Position.Filename), note.At.Position.Line, note.Text))
	}
	if len(notes) == 0 {
		return r.Text()
	}
	return fmt.Sprintf("%s (%s) [%s]", r.Headline(), strings.Join(notes, "; "), r.ID)
}

// GroupFixes returns the fixes to offer. For a group that is one fix, made of the first of each
// exit, so that applying it once mends them all. A fix that collides with an earlier one is left out, and
// the title counts the places if some are. The places of a reconciler may be far apart, so its group has no fix
// unless that mends the one which the finding shows.
func (r Reported) GroupFixes() []analysis.SuggestedFix {
	if len(r.Others) == 0 {
		return r.Fixes
	}
	var merged analysis.SuggestedFix
	mended, mendsLeader := 0, false
	for _, exit := range Ungroup([]Reported{r}) {
		if len(exit.Fixes) == 0 {
			continue
		}
		// Exits may share an edit, such as a new import.
		edits := slices.DeleteFunc(slices.Clone(exit.Fixes[0].TextEdits), func(e analysis.TextEdit) bool {
			return anyEdit(merged.TextEdits, e, sameEdit)
		})
		if slices.ContainsFunc(edits, func(e analysis.TextEdit) bool { return anyEdit(merged.TextEdits, e, collide) }) {
			continue
		}
		if merged.Message == "" {
			merged.Message = exit.Fixes[0].Message
		}
		merged.TextEdits = append(merged.TextEdits, edits...)
		mended, mendsLeader = mended+1, mendsLeader || exit.At == r.At
	}
	switch all := len(r.Others) + 1; {
	case len(merged.TextEdits) == 0 || !mendsLeader && r.Reconciler != "":
		return nil
	case !mendsLeader:
		merged.Message += fmt.Sprintf(" (%d of %d places, not this one)", mended, all)
	case mended < all:
		merged.Message += fmt.Sprintf(" (%d of %d places)", mended, all)
	}
	return []analysis.SuggestedFix{merged}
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

func (f Failure) diagnostic() analysis.Diagnostic {
	d := analysis.Diagnostic{Pos: f.At.Pos, Category: string(f.Kind), Message: printable.Line(f.Text())}
	switch f.Kind {
	case BadSettings:
		d.URL = catalog.DocsURL + "settings.md"
	case Crashed:
		d.URL = catalog.DocsURL + "rules/README.md#failures"
	}
	return d
}
