package finalizer

import (
	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
)

// Analyzer is the finalizer rule.
var Analyzer = report.NewAnalyzer(catalog.Finalizer, check)

func check(*analysis.Pass, *trace.Package) []report.Finding { return nil }
