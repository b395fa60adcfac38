package stalechild

import (
	"fmt"

	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
)

// Analyzer is the stalechild rule.
var Analyzer = report.NewAnalyzer(catalog.StaleChild, check)

func check(_ *analysis.Pass, pkg *trace.Package) []report.Finding {
	var findings []report.Finding
	for _, r := range pkg.Reconcilers {
		for _, x := range reliances(r) {
			child, part := x.from.Path.Root.Type.Short(), x.from.Path.Describe()
			if x.from.Text != "" {
				part = "condition " + x.from.Text
			}
			raise := trace.Note{At: x.raise.PlaceAbout(x.condition), Text: x.condition + " is made True here"}
			f := report.Finding{At: x.from.At.PlaceAbout(x.from.Text), Subject: child}
			switch {
			case x.isUnchecked(r, pkg.Program):
				f.ID, f.Path = catalog.StaleChildUnchecked, []trace.Note{{At: x.write.Place(), Text: "the " + child + "'s spec may be changed here"}, raise}
				f.Message = fmt.Sprintf("%s's %s is made True from %s of a %s that was just changed, with no check of its observedGeneration, so it may describe the previous spec", r.Kind, x.condition, part, child)
			case x.takesAbsentForReady():
				f.ID, f.Path = catalog.StaleChildAbsentIsReady, []trace.Note{raise}
				f.Message = fmt.Sprintf("%s's %s is made True because %s of a %s is not False, which also holds before its controller has seen it", r.Kind, x.condition, part, child)
			default:
				continue
			}
			findings = append(findings, f)
		}
	}
	return findings
}
