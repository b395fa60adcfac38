package statuslost

import (
	"fmt"

	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/catalog"
	"github.com/reconcilelint/reconcilelint/internal/mend"
	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/result"
)

// Analyzer is the statuslost rule.
var Analyzer = report.NewAnalyzer(catalog.StatusLost, check)

func check(pass *analysis.Pass, pkg *result.Package) []report.Finding {
	m := mend.New(pass, pkg)
	var findings []report.Finding
	for _, r := range pkg.Reconcilers {
		for _, loss := range r.Losses {
			f := judge(r, loss)
			f.Fixes = m.Loss(r, loss)
			findings = append(findings, f)
		}
	}
	return findings
}

func judge(r *result.Reconciler, loss result.Loss) report.Finding {
	what := r.Kind + "'s " + loss.Part
	f := report.Finding{At: loss.By.At, Subject: loss.Part, Path: []result.Note{{At: loss.Edit, Text: "the edit"}}}
	switch loss.Kind {
	case result.Overwritten:
		f.ID = catalog.StatusLostOverwritten
		f.Message = fmt.Sprintf("%s replaces the edit of %s with what is stored, so the status write that follows goes without it", loss.By.Text, what)
	case result.LateBase:
		f.ID = catalog.StatusLostLateBase
		f.Message = fmt.Sprintf("the patch base is taken after the edit of %s, so the patch lacks it", what)
	case result.WrongEndpoint:
		f.ID = catalog.StatusLostWrongEndpoint
		f.Message = fmt.Sprintf("the edit of %s is only sent with a plain %s, which ignores status, so it is never stored", what, loss.By.Text)
	case result.Unsaved:
		f.ID, f.At = catalog.StatusLostUnsaved, loss.Edit
		f.Message = fmt.Sprintf("no status write follows this edit of %s, so it is never stored", what)
		f.Path = []result.Note{{At: loss.By.At, Text: "the pass ends here"}}
	}
	return f
}
