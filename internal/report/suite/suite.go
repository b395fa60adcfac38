// Package suite assembles the rules' analyzers for one driver, with that driver's settings and
// options and no global state.
package suite

import (
	"maps"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/engine"
	"github.com/reconcilelint/reconcilelint/internal/engine/facts"
	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/settings"
	"github.com/reconcilelint/reconcilelint/passes/cachewrite"
	"github.com/reconcilelint/reconcilelint/passes/conditionset"
	"github.com/reconcilelint/reconcilelint/passes/createdupdated"
	"github.com/reconcilelint/reconcilelint/passes/earlyexit"
	"github.com/reconcilelint/reconcilelint/passes/finalizer"
	"github.com/reconcilelint/reconcilelint/passes/observedgen"
	"github.com/reconcilelint/reconcilelint/passes/requeue"
	"github.com/reconcilelint/reconcilelint/passes/stalechild"
	"github.com/reconcilelint/reconcilelint/passes/statuslost"
	"github.com/reconcilelint/reconcilelint/passes/statusvalue"
	"github.com/reconcilelint/reconcilelint/passes/watch"
)

// Rules returns the exported analyzers themselves, in the order of catalog.Rules. They read the
// nearest settings file.
func Rules() []*analysis.Analyzer {
	return []*analysis.Analyzer{
		observedgen.Analyzer,
		earlyexit.Analyzer,
		createdupdated.Analyzer,
		conditionset.Analyzer,
		statuslost.Analyzer,
		stalechild.Analyzer,
		requeue.Analyzer,
		finalizer.Analyzer,
		watch.Analyzer,
		statusvalue.Analyzer,
		cachewrite.Analyzer,
	}
}

// A Suite is a set of analyzers bound to one source of settings. Facts do not depend on settings, so the suites
// that leave tests alone share their analyzer, and can run in one driver.
type Suite struct {
	Rules    []*analysis.Analyzer // each yields a *report.Result
	Engine   *analysis.Analyzer   // what the rules require; yields a *trace.Package
	Settings *analysis.Analyzer   // likewise; yields a *settings.Settings
	Facts    *analysis.Analyzer   // likewise; yields a *facts.Result
}

// New returns a suite. The options are read at each run, so flags may fill them in later. Tests may only be
// turned off by then.
func New(source settings.Source, options *report.Options) *Suite {
	standIns := map[*analysis.Analyzer]*analysis.Analyzer{
		settings.Analyzer: settings.NewAnalyzer(source),
		report.Shared:     report.NewShared(options),
		facts.Analyzer:    facts.Analyzer,
	}
	if options.Tests {
		standIns[facts.Analyzer] = facts.NewAnalyzer(&options.Tests)
	}
	s := &Suite{Engine: rebind(engine.Analyzer, standIns), Settings: standIns[settings.Analyzer], Facts: standIns[facts.Analyzer]}
	for _, rule := range Rules() {
		s.Rules = append(s.Rules, rebind(rule, standIns))
	}
	return s
}

// rebind returns a, or a copy of it if anything that it requires has a stand-in. It records the
// answer in standIns, so that the rules share one engine.
func rebind(a *analysis.Analyzer, standIns map[*analysis.Analyzer]*analysis.Analyzer) *analysis.Analyzer {
	if standIn, ok := standIns[a]; ok {
		return standIn
	}
	requires := make([]*analysis.Analyzer, len(a.Requires))
	for i, required := range a.Requires {
		requires[i] = rebind(required, standIns)
	}
	if slices.Equal(requires, a.Requires) {
		standIns[a] = a
		return a
	}

	bound := *a
	bound.Requires = requires
	bound.Run = func(pass *analysis.Pass) (any, error) {
		// a.Run looks its inputs up under the original analyzers.
		inner := *pass
		inner.ResultOf = maps.Clone(pass.ResultOf)
		for i, required := range a.Requires {
			inner.ResultOf[required] = pass.ResultOf[requires[i]]
		}
		return a.Run(&inner)
	}
	standIns[a] = &bound
	return &bound
}
