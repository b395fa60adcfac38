package driver

import (
	"context"
	"go/types"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/command/load"
	"github.com/reconcilelint/reconcilelint/internal/command/outcome"
)

// TypeCheck returns the errors that the named packages would have if some files, by name, had a new text.
// It checks only the packages with such a file, so the edits must leave declarations as they are.
func TypeCheck(ctx context.Context, config load.Config, patterns []string, edited map[string][]byte) ([]load.Problem, error) {
	graph, err := load.List(ctx, config, patterns)
	if err != nil {
		return nil, err
	}
	s := newSession(ctx, graph, &Options{Load: config})
	for _, n := range s.all {
		n.mayMatter = false // no analyzer runs, so the declarations of an import are enough
	}
	var trouble outcome.Trouble
	for _, p := range graph.Named {
		if !slices.ContainsFunc(p.Files, func(name string) bool { return edited[name] != nil }) {
			continue
		}
		s.each(s.nodes[p].deps, s.needTypes)
		checked := p.ParseEdited(ctx, s.fset, edited).Check(func(dep *load.Package) *types.Package { return s.nodes[dep].types })
		trouble.Add(outcome.Trouble{Problems: checked.Problems})
	}
	return trouble.Problems, ctx.Err()
}
