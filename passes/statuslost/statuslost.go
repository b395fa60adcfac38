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
		for _, loss := range losses(m, r) {
			f := judge(r, loss)
			f.Fixes = fixLoss(m, r, loss)
			findings = append(findings, f)
		}
		findings = append(findings, oldVersions(m, r)...)
	}
	return append(findings, lateBases(m)...)
}

func judge(r *trace.Reconciler, loss loss) report.Finding {
	what := r.Kind + "'s " + loss.part
	f := report.Finding{ID: loss.id, At: loss.by.At, Subject: loss.part, Path: []trace.Note{{At: loss.edit, Text: "the edit"}}}
	switch loss.id {
	case catalog.StatusLostOverwritten:
		f.Message = fmt.Sprintf("%s replaces the edit of %s with what is stored, so the status write that follows goes without it", loss.by.Text, what)
	case catalog.StatusLostLateBase:
		f.Message = fmt.Sprintf("the patch base is taken after the edit of %s, so the patch lacks it", what)
	case catalog.StatusLostWrongEndpoint:
		f.Message = fmt.Sprintf("the edit of %s is only sent with a plain %s, which ignores status, so it is never stored", what, loss.by.Text)
	case catalog.StatusLostUnsaved:
		f.At = loss.edit
		f.Message = fmt.Sprintf("no status write follows this edit of %s, so it is never stored", what)
		f.Path = []trace.Note{{At: loss.by.At, Text: "the pass ends here"}}
	}
	return f
}
