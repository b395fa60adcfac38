package cli

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/command/driver"
	"github.com/reconcilelint/reconcilelint/internal/command/load"
	"github.com/reconcilelint/reconcilelint/internal/command/outcome"
	"github.com/reconcilelint/reconcilelint/internal/command/unmatched"
	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/report/suite"
	"github.com/reconcilelint/reconcilelint/internal/settings"
)

// analyze runs the driver as the flags say.
func (c *command) analyze(ctx context.Context) (*outcome.Run, error) {
	options, finish, err := c.driverOptions("")
	if err != nil {
		return nil, err
	}
	run, err := driver.Run(ctx, options)
	if finish(); err != nil {
		return nil, err
	}
	run.WholeModule = run.WholeModule || c.namesWholeModules(run, options.Patterns)
	c.unmatched = unmatched.Find(run)
	dropExcluded(run)
	return run, nil
}

// driverOptions starts to show progress, after the given label, until finish is called.
func (c *command) driverOptions(label string) (options driver.Options, finish func(), err error) {
	source, err := c.settingsSource()
	if err != nil {
		return options, nil, err
	}
	options = driver.Options{
		Load:     load.Config{Dir: c.dir, Tags: c.tags, Tests: c.tests},
		Patterns: c.args,
		Settings: source,
		NewSuite: func(source settings.Source, options *report.Options) *suite.Suite {
			options.KeepAccepted = true
			return c.newSuite(source, options)
		},
		CacheDir: c.cacheDir(),
	}
	if len(options.Patterns) == 0 {
		options.Patterns = []string{"./..."}
	}
	if !c.stderr.Terminal {
		return options, func() {}, nil
	}
	p := startProgress(c.stderr)
	options.Progress = func(text string) { p.set(label + text) }
	return options, p.stop, nil
}

// namesWholeModules reports whether the patterns take in all of each module that the run has a package of.
func (c *command) namesWholeModules(run *outcome.Run, patterns []string) bool {
	covers := func(pattern string, p *outcome.Package) bool {
		prefix, wild := strings.CutSuffix(filepath.ToSlash(pattern), "/...")
		rel, err := filepath.Rel(c.path(prefix), p.Root)
		return wild && (err == nil && filepath.IsLocal(rel) || strings.HasPrefix(p.ModulePath()+"/", prefix+"/"))
	}
	return len(run.Packages) > 0 && !slices.ContainsFunc(run.Packages, func(p *outcome.Package) bool {
		return !slices.ContainsFunc(patterns, func(pattern string) bool { return covers(pattern, p) })
	})
}
