package cli

import (
	"context"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/command/baseline"
	"github.com/reconcilelint/reconcilelint/internal/command/buildid"
	"github.com/reconcilelint/reconcilelint/internal/command/outcome"
	"github.com/reconcilelint/reconcilelint/internal/command/output"
	"github.com/reconcilelint/reconcilelint/internal/report"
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

// report analyzes the packages, and leaves out what the baseline accepts, if there is one.
func (c *command) report(ctx context.Context, accepted baseline.Baseline) (*output.Report, error) {
	run, err := c.analyze(ctx)
	if err != nil {
		return nil, err
	}
	r := &output.Report{Run: run, Version: buildid.Version(), Paths: c.paths(run), Repository: repository(c.dir), Screen: c.stdout.Screen}
	accepts := func(*outcome.Package, report.Reported) bool { return false }
	if accepted != nil {
		r.Baseline = accepted.Match(run)
		accepts = r.Baseline.Accepts
	}
	r.Findings = run.Findings(accepts)
	return r, nil
}
