package earlyexit

import (
	"fmt"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/catalog"
	"github.com/reconcilelint/reconcilelint/internal/mend"
	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/result"
)

// Analyzer is the earlyexit rule.
var Analyzer = report.NewAnalyzer(catalog.EarlyExit, check)

func check(pass *analysis.Pass, pkg *result.Package) []report.Finding {
	m := mend.New(pass, pkg)
	var findings []report.Finding
	for _, r := range pkg.Reconcilers {
		if r.Top == "" || !r.WritesStatus {
			continue
		}
		// Several outcomes may share a return. One that is on by default must not hide behind a strict one.
		var strict []report.Finding
		reported := map[result.Place]bool{}
		for _, e := range r.Exits {
			id, message := judge(r, e)
			if id == "" {
				continue
			}
			f := report.Finding{ID: id, At: e.TopReturn, Exit: true, Subject: e.Step, Message: message, Path: path(r, e)}
			if id.Level() == catalog.Strict {
				strict = append(strict, f)
			} else {
				f.Fixes = m.Exit(r, f.At)
				findings, reported[f.At] = append(findings, f), true
			}
		}
		for _, f := range strict {
			if !reported[f.At] {
				findings = append(findings, f)
			}
		}
	}
	return findings
}

// judge returns the first case that an exit matches, with its message.
func judge(r *result.Reconciler, e *result.Exit) (catalog.ID, string) {
	stale := r.Kind + "'s old " + ready(r)
	bumped := e.Stored.Generation == result.GenerationBumped
	switch top := e.Stored.Top; {
	case !e.Judged() || e.Told:
	case e.Memory.Top == result.TopLowered && (top == result.TopInherited || top == result.TopRaised):
		if !e.Compared {
			return catalog.EarlyExitUnsaved, fmt.Sprintf("%s exit lowers %s's %s in memory but does not store that, so it still reads as ready", e.Class, r.Kind, r.Top)
		}
	case top != result.TopInherited || e.Memory.Top != top || e.Class == result.Done || e.Unready || e.PastTop:
	case e.Class == result.Skip:
		if !e.Paused {
			return catalog.EarlyExitSkip, fmt.Sprintf("skip exit leaves %s in place, although nothing has checked that it still holds", stale)
		}
	case r.ResetsTop:
		return catalog.EarlyExitTransient, fmt.Sprintf("%s exit leaves %s in place for as long as the spec is unchanged", e.Class, stale)
	case e.Transient && !bumped:
		return catalog.EarlyExitTransient, fmt.Sprintf("failed read leaves %s in place until a retry succeeds", stale)
	case bumped:
		return catalog.EarlyExitNewGeneration, fmt.Sprintf("%s exit stores the new generation beside %s, so kubectl wait passes for a spec that is not applied", e.Class, stale)
	case e.Class == result.Failure:
		return catalog.EarlyExitFailure, fmt.Sprintf("failure exit leaves %s in place, so it reads as healthy while reconciling fails", stale)
	default:
		return catalog.EarlyExitWaiting, fmt.Sprintf("waiting exit leaves %s in place, so it reads as healthy while what it needs is not", stale)
	}
	return "", ""
}

// ready spells the top with the value that says "ready".
func ready(r *result.Reconciler) string {
	switch {
	case r.Top == "status.ready":
		return r.Top + "=true"
	case strings.HasPrefix(r.Top, "status."):
		return r.Top + "=Ready"
	}
	return r.Top + "=True"
}

func path(r *result.Reconciler, e *result.Exit) []result.Note {
	notes := []result.Note{e.Cause, {At: e.Write, Text: "status is written here"}}
	if e.Lowering.IsValid() {
		return append(notes, result.Note{At: e.Lowering, Text: r.Top + " is lowered here"})
	}
	return append(notes, result.Note{At: r.TopEvidence.At, Text: "an earlier pass set " + ready(r) + " here"})
}
