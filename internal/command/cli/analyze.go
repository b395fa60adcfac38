package cli

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/command/display"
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

func (c *command) cacheDir() string {
	switch dir := os.Getenv("RECONCILELINT_CACHE"); dir {
	case "off":
		return ""
	case "":
		if base, err := os.UserCacheDir(); err == nil {
			return filepath.Join(base, "reconcilelint")
		}
		return ""
	default:
		return dir
	}
}

func (c *command) paths(run *outcome.Run) display.Paths {
	paths := display.Paths{Base: c.dir}
	for _, p := range run.Packages {
		if p.Root != "" && !slices.Contains(paths.Roots, p.Root) {
			paths.Roots = append(paths.Roots, p.Root)
		}
	}
	return paths
}

// tellTrouble prints problems as the compiler would, and warns of settings that do nothing.
func (c *command) tellTrouble(run *outcome.Run) {
	paths := c.paths(run)
	for _, w := range c.unmatched {
		c.say("warning: %s:%d: %s", paths.Name(w.File), w.Line, w.Message)
	}
	for _, p := range run.Problems {
		if p.At.IsValid() {
			c.note("%s: %s", paths.Position(p.At), p.Message)
		} else {
			c.say("%s", p.Message)
		}
	}
	for _, crash := range run.Crashes {
		c.note("%s: %s", paths.Position(crash.At), crash.Message)
		if stack := strings.TrimSpace(crash.Stack); stack != "" {
			c.note("\t%s", strings.ReplaceAll(stack, "\n", "\n\t"))
		}
	}
}

// meetsRequirement applies -require-understood, and says why if the run falls short of it.
func (c *command) meetsRequirement(run *outcome.Run) bool {
	if !c.requireUnderstood {
		return true
	}
	census := run.Census()
	if census.Reconcilers == 0 && len(census.Frameworks) > 0 {
		c.say("-require-understood: no reconciler was found outside %s", strings.Join(census.Frameworks, " and "))
		return false
	} else if census.Reconcilers == 0 {
		c.say("-require-understood: no reconciler was found; check the packages named and -tags")
		return false
	}
	paths := c.paths(run)
	for _, p := range run.Packages {
		for _, r := range p.Reconcilers {
			if !r.Understood() {
				c.note("%s: %s is not fully understood: %s", paths.Position(r.At.Position), r.Name, display.Printable(r.Gaps[0].Text))
			}
		}
	}
	return census.NotUnderstood == 0
}
