package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/reconcilelint/reconcilelint/internal/command/atomicfile"
	"github.com/reconcilelint/reconcilelint/internal/command/baseline"
	"github.com/reconcilelint/reconcilelint/internal/command/display"
)

// readBaseline returns nil if no baseline was asked for.
func (c *command) readBaseline() (baseline.Baseline, error) {
	if c.baseline == "" {
		return nil, nil
	}
	data, err := os.ReadFile(c.path(c.baseline))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, usagef("the baseline %s does not exist; create it with -write-baseline=%[1]s", c.baseline)
	} else if err != nil {
		return nil, usagef("reading the baseline: %w", err)
	}
	accepted, err := baseline.Decode(c.baseline, data)
	if err != nil {
		return nil, usageError{err}
	}
	return accepted, nil
}

func (c *command) recordBaseline(ctx context.Context) (exitCode, error) {
	run, err := c.analyze(ctx)
	if err != nil {
		return 0, err
	}
	c.tellTrouble(run)
	if understood := c.meetsRequirement(run); run.Failed() || !understood {
		return 0, fmt.Errorf("%s was not written, because it could lack findings; mend the errors above first", c.writeBaseline)
	}
	accepted := baseline.Of(run)
	if err := atomicfile.Write(c.path(c.writeBaseline), accepted.Encode()); err != nil {
		return 0, fmt.Errorf("writing the baseline %s: %w", c.writeBaseline, err)
	}
	total := 0
	for _, n := range accepted {
		total += n
	}
	c.say("wrote %s to %s; from now on, run with -baseline=%[2]s", display.Count(total, "finding"), c.writeBaseline)
	return exitClean, nil
}

func (c *command) tellMended(m *baseline.Match) {
	if m == nil || len(m.Mended) == 0 {
		return
	}
	c.say("mended since the baseline was written; drop them with -write-baseline=%s:", c.baseline)
	for _, e := range m.Mended {
		what := e.Package
		if e.Function != "" {
			what += "." + e.Function
		}
		if e.Subject != "" {
			what += ": " + e.Subject
		}
		if e.Count > 1 {
			what += fmt.Sprintf(" (%d times)", e.Count)
		}
		c.note("\t%s", display.Printable(fmt.Sprintf("%s in %s", e.ID, what)))
	}
}
