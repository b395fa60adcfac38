// Package engine finds the reconcilers of a package and explores their paths. It reports nothing.
package engine

import (
	"reflect"

	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/engine/explore"
	"github.com/reconcilelint/reconcilelint/internal/engine/facts"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/settings"
)

// Analyzer yields a *trace.Package. It has no facts, so drivers run it on root packages only.
var Analyzer = &analysis.Analyzer{
	Name:       "reconcilepaths",
	Doc:        "explore the paths through each Kubernetes reconciler",
	Requires:   []*analysis.Analyzer{facts.Analyzer, settings.Analyzer},
	ResultType: reflect.TypeFor[*trace.Package](),
	Run:        run,
}

func run(pass *analysis.Pass) (any, error) {
	known := pass.ResultOf[facts.Analyzer].(*facts.Result)
	switch {
	case known.Panic != "":
		return &trace.Package{Crashes: []trace.Crash{{Panic: known.Panic, Stack: known.Stack}}}, nil
	case known.Package == nil:
		return &trace.Package{}, nil
	}
	s := pass.ResultOf[settings.Analyzer].(*settings.Settings)
	return explore.Package(known.Package, known.Program(), s, newLocator(pass).locate), nil
}
