package requeue

import (
	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
	"github.com/reconcilelint/reconcilelint/passes/internal/cause"
)

// Analyzer is the requeue rule.
var Analyzer = report.NewAnalyzer(catalog.Requeue, check)

const message = "RequeueAfter is returned beside an error, so the delay is ignored: any retry comes with backoff"

func check(_ *analysis.Pass, pkg *trace.Package) []report.Finding {
	var findings []report.Finding
	for _, r := range pkg.Reconcilers {
		// One with a primary that is not outermost has a caller out of sight, which may take the pair apart.
		if r.Framework != trace.ControllerRuntime || r.Primary != "" && !r.Outermost {
			continue
		}
		for _, p := range finalPairs(r, pkg.Program) {
			f := report.Finding{ID: catalog.RequeueIgnoredDelay, At: p.at.Place(), Message: message, Exit: true, Reconciler: r.Name}
			if !f.At.Pos.IsValid() || p.terminal {
				continue
			}
			// A helper that is handed its error must not change identity with each new caller.
			if step := p.err.Step; step.Name != "" && step.At.Within(p.at.Context) {
				f.Subject, f.Path = step.Name, []trace.Note{{At: step.At.Place(), Text: step.Name + " fails"}}
			}
			f.Cause, f.Strength = p.err.Step.Failure(), cause.OfStep(r, p.err.Step, p.err.Step.Reasons)
			if f.Strict = p.incidental; p.isExempt {
				f.Strength = report.Unranked
			}
			if last := p.last.Place(); last != f.At {
				f.Path = append(f.Path, trace.Note{At: last, Text: "the reconciler returns both here"})
			}
			findings = append(findings, f)
		}
	}
	return findings
}
