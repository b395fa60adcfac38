package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/reconcilelint/reconcilelint/internal/command/baseline"
	"github.com/reconcilelint/reconcilelint/internal/command/display"
	"github.com/reconcilelint/reconcilelint/internal/command/driver"
	"github.com/reconcilelint/reconcilelint/internal/command/edit"
	"github.com/reconcilelint/reconcilelint/internal/command/load"
	"github.com/reconcilelint/reconcilelint/internal/command/output"
)

// maxFixRounds ends the run should two fixes keep undoing each other.
const maxFixRounds = 5

// applyFixes fixes and analyzes again until nothing changes, and returns the last report. So what is
// left has the right line numbers, a fix that overlapped another is made afresh on the new text, and
// a second run has nothing to do.
func (c *command) applyFixes(ctx context.Context, r *output.Report, accepted baseline.Baseline) (*output.Report, error) {
	fixed, files := 0, map[string]bool{}
	for round := 0; ; round++ {
		plan := edit.NewPlan(r.Findings)
		last := len(plan.Changes) == 0
		for _, skip := range plan.Skipped {
			if last || errors.Is(skip.Reason, edit.ErrOverlap) { // any other reason comes up in every round
				c.tellSkipped(r, skip)
			}
		}
		if last {
			break
		}
		if round == maxFixRounds {
			return nil, fmt.Errorf("the fixes did not come to an end in %d rounds; this is a bug in reconcilelint: please review the changes and report it", maxFixRounds)
		}
		if err := c.typeCheck(ctx, r, plan); err != nil {
			if fixed > 0 {
				c.say("fixed %s in %s before that", display.Count(fixed, "finding"), display.Count(len(files), "file"))
			}
			return nil, err
		}
		for _, change := range plan.Changes {
			if err := change.Write(); err != nil {
				return nil, fmt.Errorf("writing the fixes to %s: %w", r.Paths.Name(change.File), err)
			}
			files[change.File] = true
		}
		fixed += plan.Fixed

		var err error
		if r, err = c.report(ctx, accepted); err != nil {
			return nil, err
		}
	}
	c.say("fixed %s in %s", display.Count(fixed, "finding"), display.Count(len(files), "file"))
	return r, nil
}

// typeCheck fails, after printing the errors, unless the packages compile with a plan's changes. Each fix
// has been checked alone by its rule, but two may clash.
func (c *command) typeCheck(ctx context.Context, r *output.Report, plan *edit.Plan) error {
	if len(plan.Changes) == 0 {
		return nil
	}
	edited := map[string][]byte{}
	for _, change := range plan.Changes {
		edited[change.File] = change.After
	}
	patterns := c.args
	if len(patterns) == 0 {
		patterns = []string{"./..."}
	}
	problems, err := driver.TypeCheck(ctx, load.Config{Dir: c.dir, Tags: c.tags, Tests: c.tests}, patterns, edited)
	if err != nil || len(problems) == 0 {
		return err
	}
	for _, p := range problems {
		if p.At.IsValid() {
			c.note("%s: with the fixes: %s", r.Paths.Position(p.At), p.Message)
		} else {
			c.say("with the fixes: %s", p.Message)
		}
	}
	return errors.New("the fixes would not compile, so the files are left as they are; this is a bug in reconcilelint: please report it, and use -disable to apply the other fixes")
}

func (c *command) printDiff(ctx context.Context, r *output.Report) error {
	plan, diff := edit.NewDiff(r.Findings, func(file string) string { return filepath.ToSlash(r.Paths.Name(file)) })
	if err := c.typeCheck(ctx, r, plan); err != nil {
		return err
	}
	if err := c.print(diff); err != nil {
		return err
	}
	for _, skip := range plan.Skipped {
		c.tellSkipped(r, skip)
	}
	c.say("the diff fixes %s in %s", display.Count(plan.Fixed, "finding"), display.Count(len(plan.Changes), "file"))
	return nil
}

func (c *command) tellSkipped(r *output.Report, skip edit.Skip) {
	c.note("%s: skipped the fix for %s: %v", r.Paths.Position(skip.Finding.At.Position), skip.Finding.ID, skip.Reason)
}
