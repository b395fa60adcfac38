// Package driver is the stand-alone command's way of running the analyzers. Unlike go vet it
// compiles no dependency, and it sees a whole module at once.
package driver

import (
	"context"
	"slices"
	"sync"

	"github.com/reconcilelint/reconcilelint/internal/command/load"
	"github.com/reconcilelint/reconcilelint/internal/command/outcome"
	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/report/suite"
	"github.com/reconcilelint/reconcilelint/internal/settings"
)

// Options say what to analyze, and how.
type Options struct {
	Load     load.Config
	Patterns []string
	Settings settings.Source
	// NewSuite makes the analyzers; it is [suite.New] outside tests.
	NewSuite func(settings.Source, *report.Options) *suite.Suite
	// CacheDir keeps results between runs. If it is empty or cannot be written, nothing is kept.
	CacheDir string
	// Progress is called from any goroutine with a phrase on how far the run is. It may be nil.
	Progress func(string)
}

// A job is a request to run the rules on a package.
type job struct {
	settings *settings.Settings
	suite    *suite.Suite
	// key is that of the outcome, when the cache was consulted.
	key cacheKey
}

// Run analyzes the packages that match the patterns. It fails only if it could do nothing: because of
// the go command, or with a *[settings.Error]. What is wrong with one package is in the result.
func Run(ctx context.Context, options Options) (*outcome.Run, error) {
	options.Load.Log = options.Progress
	graph, err := load.List(ctx, options.Load, options.Patterns)
	if err != nil {
		return nil, err
	}
	run, err := analyze(ctx, graph, graph.Named, &options)
	if err != nil {
		return nil, err
	}
	run.WholeModule = slices.Contains(options.Patterns, "./...") &&
		slices.ContainsFunc(graph.Named, func(p *load.Package) bool { return p.Root == options.Load.Dir })
	run.Problems = slices.Concat(graph.Problems, gatherMissing(run.Problems, graph.Toolchain))
	if len(run.Problems) > 0 && graph.Toolchain.Newer() {
		run.Problems = append(run.Problems, load.Problem{
			Message: "the standard library may be too new to read: " + load.RebuildAdvice(graph.Toolchain.Version),
		})
	}
	if err := dropWrittenBySiblings(ctx, run, &options); err != nil {
		return nil, err
	}
	return run, nil
}

// analyze runs the rules on some of the packages of a graph.
func analyze(ctx context.Context, graph *load.Graph, targets []*load.Package, options *Options) (*outcome.Run, error) {
	s := newSession(ctx, graph, options)
	s.spelled = sync.OnceValue(s.spelledNames)
	run, err := s.analyze(graph.Toolchain, targets)
	if s.omitted.missed.Load() {
		return newSession(ctx, graph, options).analyze(graph.Toolchain, targets)
	}
	return run, err
}

func (s *session) analyze(toolchain load.Toolchain, targets []*load.Package) (*outcome.Run, error) {
	options := s.options
	roots := make([]*node, len(targets))
	for i, p := range targets {
		chosen := &settings.Settings{}
		if p.Dir != "" {
			var err error
			if chosen, err = options.Settings(p.Dir); err != nil {
				return nil, err
			}
		}
		roots[i] = s.nodes[p]
		roots[i].job = &job{settings: chosen, suite: options.NewSuite(settings.Fixed(chosen), &report.Options{Tests: options.Load.Tests, AllRules: true})}
	}

	pending := s.restore(toolchain, roots)
	s.total = len(pending)
	s.each(pending, func(n *node) {
		s.needTypes(n)
		n.linting.Wait()
		s.saveOutcome(n)
	})
	if err := s.ctx.Err(); err != nil {
		return nil, err
	}
	s.saveImports()
	s.trimCache()

	run := &outcome.Run{}
	for _, n := range roots {
		if n.outcome != nil {
			run.Packages = append(run.Packages, n.outcome)
		}
	}
	for _, n := range s.all {
		run.Add(n.trouble)
	}
	return run, nil
}
