package statuslost

import (
	"fmt"

	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
	"github.com/reconcilelint/reconcilelint/internal/report/fix"
)

// Analyzer is the statuslost rule.
var Analyzer = report.NewAnalyzer(catalog.StatusLost, check)

func check(pass *analysis.Pass, pkg *trace.Package) []report.Finding {
	m := fix.New(pass, pkg)
	var findings []report.Finding
	for _, r := range pkg.Reconcilers {
		for _, loss := range r.Losses {
			f := judge(r, loss)
			f.Fixes = fixLoss(m, r, loss)
			findings = append(findings, f)
		}
	}
	return findings
}

func judge(r *trace.Reconciler, loss trace.Loss) report.Finding {
	what := r.Kind + "'s " + loss.Part
	f := report.Finding{At: loss.By.At, Subject: loss.Part, Path: []trace.Note{{At: loss.Edit, Text: "the edit"}}}
	switch loss.Kind {
	case trace.Overwritten:
		f.ID = catalog.StatusLostOverwritten
		f.Message = fmt.Sprintf("%s replaces the edit of %s with what is stored, so the status write that follows goes without it", loss.By.Text, what)
	case trace.LateBase:
		f.ID = catalog.StatusLostLateBase
		f.Message = fmt.Sprintf("the patch base is taken after the edit of %s, so the patch lacks it", what)
	case trace.WrongEndpoint:
		f.ID = catalog.StatusLostWrongEndpoint
		f.Message = fmt.Sprintf("the edit of %s is only sent with a plain %s, which ignores status, so it is never stored", what, loss.By.Text)
	case trace.Unsaved:
		f.ID, f.At = catalog.StatusLostUnsaved, loss.Edit
		f.Message = fmt.Sprintf("no status write follows this edit of %s, so it is never stored", what)
		f.Path = []trace.Note{{At: loss.By.At, Text: "the pass ends here"}}
	}
	return f
}
