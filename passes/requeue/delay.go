package requeue

import (
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
	"github.com/reconcilelint/reconcilelint/passes/internal/cause"
)

// ignoredDelays reports the returns that pair a delay with an error.
func ignoredDelays(fixer *delayFixer, r *trace.Reconciler) []report.Finding {
	const message = "RequeueAfter is returned beside an error, so the delay is ignored: any retry comes with backoff"
	var findings []report.Finding
	for _, p := range finalPairs(r, fixer.Engine.Program) {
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
		m := fixer.mend(p)
		f.Fixes, f.AlsoFixed = m.fixes, m.twins
		findings = append(findings, f)
	}
	return findings
}
