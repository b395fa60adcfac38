package cli

import (
	"context"

	"github.com/reconcilelint/reconcilelint/internal/command/inspect"
	"github.com/reconcilelint/reconcilelint/internal/command/output"
)

func (c *command) inspect(ctx context.Context) (exitCode, error) {
	run, err := c.analyze(ctx)
	if err != nil {
		return 0, err
	}
	if c.format == output.JSON {
		err = inspect.WriteJSON(c.stdout, run, c.paths(run))
	} else {
		err = inspect.WriteText(c.stdout, run, c.paths(run), c.stdout.Screen)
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
