package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/reconcilelint/reconcilelint/internal/command/display"
	"github.com/reconcilelint/reconcilelint/internal/command/load"
	"github.com/reconcilelint/reconcilelint/internal/command/outcome"
	"github.com/reconcilelint/reconcilelint/internal/command/output"
	"github.com/reconcilelint/reconcilelint/internal/command/revision"
	"github.com/reconcilelint/reconcilelint/internal/report"
)

// An earlier is the commit of -new-from-rev, and what has been learned of it.
type earlier struct {
	name   string
	commit *revision.Revision
	// past is nil until there is a finding to compare. It serves all the rounds of -fix.
	past *revision.Past
	// hidden counts the findings that the last report left out.
	hidden int
}

// resolveRevision comes before the analysis, so that a wrong name fails at once, and also on clean code.
func (c *command) resolveRevision(ctx context.Context) error {
	if c.newFromRev == nil {
		return nil
	}
	commit, err := revision.Resolve(ctx, c.dir, *c.newFromRev)
	if err != nil {
		return revisionError(*c.newFromRev, err)
	}
	c.earlier = &earlier{name: *c.newFromRev, commit: commit}
	return nil
}

func revisionError(name string, err error) error {
	err = fmt.Errorf("-new-from-rev=%s: %w", name, err)
	if errors.As(err, new(revision.NameError)) {
		return usageError{err}
	}
	return err
}

// keepNew leaves in a report only the findings that the earlier commit did not have.
func (c *command) keepNew(ctx context.Context, r *output.Report) error {
	e := c.earlier
	if e.hidden = 0; len(r.Findings) == 0 {
		return nil
	}
	if e.past == nil {
		// The copy of the commit is removed on the way out, so a signal must not end the process.
		ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
		defer stop()
		options, finish, err := c.driverOptions(e.name + ": ")
		if err != nil {
			return err
		}
		e.past, err = e.commit.Analyze(ctx, r.Run, options)
		if finish(); err != nil {
			return revisionError(e.name, err)
		}
	}
	had := e.past.Had(r.Run)
	r.Findings = r.Run.Findings(func(p *outcome.Package, f report.Reported) bool {
		if had[p.Ref(f)] && !r.Baseline.Accepts(p, f) {
			e.hidden++
		}
		return had[p.Ref(f)] || r.Baseline.Accepts(p, f)
	})
	// What could not be analyzed there can only make a finding seem new. So a change may mend a broken commit.
	if len(r.Findings) == 0 || len(e.past.Problems) == 0 {
		return nil
	}
	for _, p := range e.past.Problems {
		// It gets no place, as that would point into the present file.
		p.At.Filename = r.Paths.Name(p.At.Filename)
		r.Run.Problems = append(r.Run.Problems, load.Problem{Message: fmt.Sprintf("at %s: %v", e.name, p)})
	}
	r.Run.Problems = append(r.Run.Problems, load.Problem{
		Message: fmt.Sprintf("%s could not be analyzed in full, so some findings may not be new; give -new-from-rev a commit that builds", e.name),
	})
	return nil
}

func (c *command) tellHidden() {
	if e := c.earlier; e != nil && e.hidden > 0 {
		c.say("left out %s that %s has too", display.Count(e.hidden, "finding"), e.name)
	}
}
