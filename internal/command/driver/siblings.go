package driver

import (
	"context"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/command/load"
	"github.com/reconcilelint/reconcilelint/internal/command/outcome"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/settings"
)

// dropWrittenBySiblings drops the findings that rest on nothing writing a condition, where another
// package of the module does. Facts flow only from imports, so no analyzer can see that. The answer
// must not depend on which packages were named, so the rest of the module is read if one is at stake.
func dropWrittenBySiblings(ctx context.Context, run *outcome.Run, options *Options) error {
	modules := map[string][]*outcome.Package{}
	for _, p := range run.Packages {
		modules[p.Root] = append(modules[p.Root], p)
	}
	for root, named := range modules {
		if !dropWritten(named, named) || root == "" {
			continue
		}
		if run.WholeModule && root == options.Load.Dir {
			continue
		}
		rest, err := analyzeRest(ctx, root, named, options)
		if err != nil {
			return err
		}
		dropWritten(named, rest)
	}
	return nil
}

// dropWritten reports whether any finding of that kind is left.
func dropWritten(packages, writers []*outcome.Package) (left bool) {
	written := map[trace.ConditionKey]bool{}
	for _, p := range writers {
		for _, key := range p.Written {
			written[key] = true
		}
	}
	for _, p := range packages {
		p.Findings = slices.DeleteFunc(p.Findings, func(f report.Reported) bool {
			if f.Unwritten == nil {
				return false
			}
			left = left || !written[*f.Unwritten]
			return written[*f.Unwritten]
		})
	}
	return left
}

// analyzeRest analyzes the other packages of a module. They were not asked for, so nothing that is
// wrong with them or with their settings fails the run.
func analyzeRest(ctx context.Context, root string, named []*outcome.Package, options *Options) ([]*outcome.Package, error) {
	lenient := *options
	lenient.Patterns = []string{root + "/..."}
	graph, err := load.List(ctx, options.Load, lenient.Patterns)
	if err != nil {
		return nil, err
	}
	rest := slices.DeleteFunc(slices.Clone(graph.Named), func(p *load.Package) bool {
		return p.Root != root || slices.ContainsFunc(named, func(done *outcome.Package) bool { return done.Path == p.Path })
	})
	lenient.Settings = func(dir string) (*settings.Settings, error) {
		if chosen, err := options.Settings(dir); err == nil {
			return chosen, nil
		}
		return &settings.Settings{}, nil
	}
	run, err := analyze(ctx, graph, rest, &lenient)
	if err != nil {
		return nil, err
	}
	return run.Packages, nil
}
