package cli

import (
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/command/display"
	"github.com/reconcilelint/reconcilelint/internal/command/outcome"
)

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
