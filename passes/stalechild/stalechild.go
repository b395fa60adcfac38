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
		for _, t := range r.Trusts {
			f := report.Finding{At: t.Read, Subject: t.Child, Path: []trace.Note{
				{At: t.Write, Text: "the " + t.Child + "'s spec may be changed here"}, {At: t.Raise, Text: t.Condition + " is made True here"},
			}}
			switch {
			case t.Write.IsValid():
				f.ID = catalog.StaleChildUnchecked
				f.Message = fmt.Sprintf("%s's %s is made True from %s of a %s that was just changed, with no check of its observedGeneration, so it may describe the previous spec", r.Kind, t.Condition, t.Part, t.Child)
			case t.NotFalse:
				f.ID = catalog.StaleChildAbsentIsReady
				f.Message = fmt.Sprintf("%s's %s is made True because %s of a %s is not False, which also holds before its controller has seen it", r.Kind, t.Condition, t.Part, t.Child)
			default:
				continue
			}
			findings = append(findings, f)
		}
	}
	return findings
}
