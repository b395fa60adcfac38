// Package engine finds the reconcilers of a package and explores their paths. It reports nothing.
package engine

import (
	"reflect"

	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/facts"
	"github.com/reconcilelint/reconcilelint/internal/result"
	"github.com/reconcilelint/reconcilelint/internal/settings"
)

// Analyzer yields a *result.Package. It has no facts, so drivers run it on root packages only.
var Analyzer = &analysis.Analyzer{
	Name:       "reconcilepaths",
	Doc:        "explore the paths through each Kubernetes reconciler",
	Requires:   []*analysis.Analyzer{facts.Analyzer, settings.Analyzer},
	ResultType: reflect.TypeFor[*result.Package](),
	Run:        func(*analysis.Pass) (any, error) { return &result.Package{}, nil },
}
