package requeue

import (
	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
	"github.com/reconcilelint/reconcilelint/internal/report/fix"
)

// Analyzer is the requeue rule.
var Analyzer = report.NewAnalyzer(catalog.Requeue, check)

func check(pass *analysis.Pass, pkg *trace.Package) []report.Finding {
	if pkg.Program == nil {
		return nil
	}
	fixer := fix.New(pass, pkg)
	findings, delays := missingUnits(fixer), &delayFixer{Fixer: fixer}
	for _, r := range pkg.Reconcilers {
		// One with a primary that is not outermost has a caller out of sight, which may change what it returns.
		if r.Framework == trace.ControllerRuntime && r.Primary != "" && !r.Outermost {
			continue
		}
		if r.Framework == trace.ControllerRuntime {
			findings = append(findings, ignoredDelays(delays, r)...)
		}
		findings = append(findings, unretried(fixer, r)...)
	}
	return findings
}
