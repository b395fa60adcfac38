package finalizer

import (
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
	"github.com/reconcilelint/reconcilelint/internal/report/fix"
)

// Analyzer is the finalizer rule.
var Analyzer = report.NewAnalyzer(catalog.Finalizer, check)

func check(pass *analysis.Pass, pkg *trace.Package) []report.Finding {
	var findings []report.Finding
	fixer := fix.New(pass, pkg)
	for _, r := range pkg.Reconcilers {
		if r.Deletion == nil {
			continue
		}
		p := pathsOf(pkg, r)
		for _, f := range slices.Concat(p.addedWhileDeleting(fixer), p.unsaved(), p.removedEarly(), p.addedLate(), p.heldUp()) {
			// A helper may be called from several places, and by several reconcilers.
			if f.At.IsValid() && !slices.ContainsFunc(findings, func(g report.Finding) bool { return g.ID == f.ID && g.At == f.At }) {
				findings = append(findings, f)
			}
		}
	}
	return findings
}
