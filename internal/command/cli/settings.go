package cli

import (
	"os"
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/command/outcome"
	"github.com/reconcilelint/reconcilelint/internal/settings"
)

// settingsSource gives the settings that the flags ask for. The file of -config is read once, as it may be a pipe.
func (c *command) settingsSource() (settings.Source, error) {
	if c.config == "" {
		return settings.Source(settings.Nearest).With(&c.overrides), nil
	}
	if c.configured == nil {
		chosen, err := settings.Load(c.path(c.config))
		if err != nil {
			return nil, err
		}
		if info, err := os.Stat(chosen.File); err != nil || !info.Mode().IsRegular() || strings.HasPrefix(chosen.File, "/dev/") {
			chosen.Dir = c.dir // a stream is in no directory of the project
		}
		c.configured = chosen
	}
	return settings.Fixed(c.configured).With(&c.overrides), nil
}

// dropExcluded takes the reconcilers in excluded files out of the summary, inspect and -require-understood.
func dropExcluded(run *outcome.Run) {
	for _, p := range run.Packages {
		p.Reconcilers = slices.DeleteFunc(p.Reconcilers, func(r outcome.Reconciler) bool { return p.Settings.Excludes(r.At.Position.Filename) })
	}
}
