package statuslost

import (
	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/catalog"
	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/result"
)

// Analyzer is the statuslost rule.
var Analyzer = report.NewAnalyzer(catalog.StatusLost, check)

func check(*analysis.Pass, *result.Package) []report.Finding { return nil }
