package watch

import (
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
	"github.com/reconcilelint/reconcilelint/internal/report/fix"
)

// Analyzer is the watch rule.
var Analyzer = report.NewAnalyzer(catalog.Watch, check)

func check(pass *analysis.Pass, pkg *trace.Package) []report.Finding {
	var findings []report.Finding
	fixer, polled := fix.New(pass, pkg), map[*trace.Controller]bool{}
	for _, r := range pkg.Reconcilers {
		controllers := pkg.ControllersOf(r)
		for _, c := range controllers {
			polled[c] = alwaysPolls(r)
		}
		// Another controller that runs the same reconciler may bring the pass that one misses.
		if len(controllers) == 0 || slices.ContainsFunc(controllers, func(c *trace.Controller) bool { return !c.AllSeen() }) {
			continue
		}
		findings = slices.Concat(findings, ownUpdates(pkg, r, controllers), waits(fixer, r, controllers))
	}
	for _, setup := range pkg.Setups {
		for _, c := range setup.Controllers {
			if !polled[c] {
				findings = append(findings, noGeneration(c)...)
			}
			findings = append(findings, notController(fixer, c)...)
		}
	}
	return findings
}

// alwaysPolls reports whether each pass that gets to the end asks for another after a while.
func alwaysPolls(r *trace.Reconciler) bool {
	polls := false
	for _, e := range r.Exits {
		if e.Class == trace.Done && e.Exempt == trace.NotExempt {
			if e.Retry.Never() {
				return false
			}
			polls = polls || e.Retry.Kind == trace.AfterDelay
		}
	}
	return polls
}

// watchNotes points to a controller's watches.
func watchNotes(watches []trace.Watch, text string) []trace.Note {
	var notes []trace.Note
	for _, w := range watches {
		notes = trace.With(notes, trace.Note{At: w.At, Text: text})
	}
	return notes
}

// one returns a kind with its article.
func one(kind ir.TypeName) string {
	if strings.IndexAny(kind.Short(), "AEIO") == 0 {
		return "an " + kind.Short()
	}
	return "a " + kind.Short()
}
