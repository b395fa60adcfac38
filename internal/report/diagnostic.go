package report

import (
	"fmt"
	"path/filepath"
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
