package cli

import (
	"context"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/command/baseline"
	"github.com/reconcilelint/reconcilelint/internal/command/buildid"
	"github.com/reconcilelint/reconcilelint/internal/command/outcome"
	"github.com/reconcilelint/reconcilelint/internal/command/output"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
)

func (c *command) lint(ctx context.Context) (exitCode, error) {
	if c.writeBaseline != "" {
		return c.recordBaseline(ctx)
	}
	accepted, err := c.readBaseline()
	if err != nil {
		return 0, err
	}
	if err := c.resolveRevision(ctx); err != nil {
		return 0, err
	}
	r, err := c.report(ctx, accepted)
	if err == nil && c.fix && !c.diff {
		r, err = c.applyFixes(ctx, r, accepted)
	}
	if err != nil {
		return 0, err
	}
	if c.diff {
		err = c.printDiff(ctx, r)
	} else {
		err = r.Write(c.stdout, c.format)
	}
	if err != nil {
		return 0, err
	}

	c.tellTrouble(r.Run)
	c.tellMended(r.Baseline)
	c.tellHidden()
	understood := c.meetsRequirement(r.Run)
	c.say("%s", r.Summary())
	switch {
	case r.Run.Failed(), !understood:
		return exitFailed, nil
	case slices.ContainsFunc(r.Findings, func(f outcome.Finding) bool { return c.failOn == catalog.Warning || f.Level == catalog.Error }):
		return exitFindings, nil
	}
	return exitClean, nil
}

// report analyzes the packages, and leaves out what a baseline accepts or the earlier commit had.
func (c *command) report(ctx context.Context, accepted baseline.Baseline) (*output.Report, error) {
	run, err := c.analyze(ctx)
	if err != nil {
		return nil, err
	}
	r := &output.Report{Run: run, Version: buildid.Version(), Paths: c.paths(run), Repository: repository(c.dir), Screen: c.stdout.Screen}
	if r.Baseline, err = accepted.Match(run); err != nil {
		return nil, err
	}
	r.Findings = run.Findings(r.Baseline.Accepts)
	if c.earlier != nil {
		err = c.keepNew(ctx, r)
	}
	return r, err
}
