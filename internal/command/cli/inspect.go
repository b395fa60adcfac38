package cli

import (
	"context"
	"os"
	"regexp"

	"github.com/reconcilelint/reconcilelint/internal/command/inspect"
	"github.com/reconcilelint/reconcilelint/internal/command/output"
)

// typeName matches a type or a method, which the go command would look for in the standard library.
var typeName = regexp.MustCompile(`^(\w+\.)?[A-Z]\w*(\.[A-Z]\w*)?$`)

func (c *command) inspect(ctx context.Context) (exitCode, error) {
	for _, arg := range c.args {
		if _, err := os.Stat(c.path(arg)); err != nil && typeName.MatchString(arg) {
			return 0, usagef("%s is no package; did you mean -reconciler=%[1]s?", arg)
		}
	}
	run, err := c.analyze(ctx)
	if err != nil {
		return 0, err
	}
	paths := c.paths(run)
	if c.reconciler != "" {
		selected, err := inspect.Select(run, c.reconciler)
		if err != nil && run.Failed() { // it may be in a package that did not load
			c.tellTrouble(run)
			return 0, err
		} else if err != nil {
			return 0, usageError{err}
		}
		run = selected
	}
	if c.format == output.JSON {
		err = inspect.WriteJSON(c.stdout, run, paths)
	} else {
		err = inspect.WriteText(c.stdout, run, paths, c.stdout.Screen)
	}
	if err != nil {
		return 0, err
	}
	c.tellTrouble(run)
	understood := c.meetsRequirement(run)
	c.say("%s", output.Reconcilers(run.Census()))
	if run.Failed() || !understood {
		return exitFailed, nil
	}
	return exitClean, nil
}
