package requeue

import (
	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
)

// Analyzer is the requeue rule.
var Analyzer = report.NewAnalyzer(catalog.Requeue, check)

// The second also fits an error that was made terminal out of sight, and a return that has both kinds.
const (
	terminalMessage = "RequeueAfter is returned beside a terminal error, so the delay is ignored and the pass is not retried"
	backoffMessage  = "RequeueAfter is returned beside an error, so the delay is ignored: any retry comes with backoff"
)

func check(_ *analysis.Pass, pkg *trace.Package) []report.Finding {
	var findings []report.Finding
	for _, r := range pkg.Reconcilers {
		// One with a primary that is not outermost has a caller out of sight, which may take the pair apart.
		if r.Framework != trace.ControllerRuntime || r.Primary != "" && !r.Outermost {
			continue
		}
		pairs := finalPairs(r, pkg.Program)
		retried := map[trace.Place]bool{}
		for _, p := range pairs {
			retried[p.at.Place()] = retried[p.at.Place()] || !p.terminal
		}
		for _, p := range pairs {
			f := report.Finding{ID: catalog.RequeueIgnoredDelay, At: p.at.Place(), Message: terminalMessage, Exit: true, Reconciler: r.Name}
			if !f.At.Pos.IsValid() {
				continue
			}
			if retried[f.At] {
				f.Message = backoffMessage
			}
			// A helper that is handed its error must not change identity with each new caller.
			if step := p.err.Step; step.Name != "" && step.At.Within(p.at.Context) {
				f.Subject, f.Path = step.Name, []trace.Note{{At: step.At.Place(), Text: step.Name + " fails"}}
			}
			if last := p.last.Place(); last != f.At {
				f.Path = append(f.Path, trace.Note{At: last, Text: "the reconciler returns both here"})
			}
			findings = append(findings, f)
		}
	}
	return findings
}
