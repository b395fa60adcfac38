package output

import (
	"fmt"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/command/display"
	"github.com/reconcilelint/reconcilelint/internal/command/outcome"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
)

// Summary returns the line that closes a run. It counts what could not be judged as well as what was
// found, so that "no findings" does not overstate.
func (r *Report) Summary() string {
	if len(r.Run.Packages) == 0 && r.Run.Failed() {
		return "nothing was analyzed, because of the errors above"
	}
	errors, warnings := r.severities()
	findings := "no findings"
	if len(r.Findings) > 0 {
		findings = fmt.Sprintf("%s (%s)", display.Count(len(r.Findings), "finding"), counts(part{errors, "error"}, part{warnings, "warning"}))
	}
	if r.Baseline != nil {
		findings += fmt.Sprintf(", %d in the baseline", r.Baseline.Accepted)
	}

	census := r.Run.Census()
	line := findings + "; " + Reconcilers(census)
	if census.NotUnderstood+census.WithoutReady > 0 {
		line += "; see reconcilelint inspect"
	}
	if r.Run.Failed() {
		line += "; incomplete because of the errors above"
	}
	return line
}

// Reconcilers tells how many reconcilers there are, and how many a rule could not judge.
func Reconcilers(c outcome.Census) string {
	if c.Reconcilers == 0 && len(c.Frameworks) > 0 {
		return fmt.Sprintf("nothing was checked in %s: controllers may be registered through %s, which is not followed",
			display.Count(c.Packages, "package"), strings.Join(c.Frameworks, " or "))
	} else if c.Reconcilers == 0 {
		return "no reconcilers in " + display.Count(c.Packages, "package")
	}
	text := display.Count(c.Reconcilers, "reconciler") + " in " + display.Count(c.Packages, "package")
	if c.NotUnderstood > 0 {
		var reasons []string
		for _, kind := range c.GapKinds() {
			reasons = append(reasons, fmt.Sprintf("%s: %d", gapName(kind), c.Gaps[kind]))
		}
		text += fmt.Sprintf(", %d not fully understood (%s)", c.NotUnderstood, strings.Join(reasons, ", "))
	}
	if c.WithoutReady > 0 {
		text += fmt.Sprintf(", %d with no ready condition", c.WithoutReady)
	}
	return text
}

func gapName(kind trace.GapKind) string { return strings.ReplaceAll(string(kind), "-", " ") }

func (r *Report) severities() (errors, warnings int) {
	for _, f := range r.Findings {
		if f.Severity() == catalog.Error {
			errors++
		}
	}
	return errors, len(r.Findings) - errors
}

type part struct {
	n    int
	noun string
}

func counts(parts ...part) string {
	var texts []string
	for _, p := range parts {
		if p.n > 0 {
			texts = append(texts, display.Count(p.n, p.noun))
		}
	}
	return strings.Join(texts, ", ")
}
