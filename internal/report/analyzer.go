package report

import (
	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/catalog"
	"github.com/reconcilelint/reconcilelint/internal/engine"
	"github.com/reconcilelint/reconcilelint/internal/result"
)

// A Check is the logic of one rule. It may return findings in any order, and the same one twice.
type Check func(*analysis.Pass, *result.Package) []Finding

// NewAnalyzer returns the analyzer of a rule.
func NewAnalyzer(rule catalog.Rule, check Check) *analysis.Analyzer {
	return &analysis.Analyzer{
		Name:     string(rule),
		Doc:      string(rule),
		Requires: []*analysis.Analyzer{engine.Analyzer},
		Run: func(pass *analysis.Pass) (any, error) {
			for _, f := range check(pass, pass.ResultOf[engine.Analyzer].(*result.Package)) {
				pass.Reportf(f.At.Pos, "%s [%s]", f.Message, f.ID)
			}
			return nil, nil
		},
	}
}
