package earlyexit

import (
	"fmt"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
	"github.com/reconcilelint/reconcilelint/internal/report/fix"
	"github.com/reconcilelint/reconcilelint/passes/internal/cause"
	"github.com/reconcilelint/reconcilelint/passes/internal/exitfix"
)

// Analyzer is the earlyexit rule.
var Analyzer = report.NewAnalyzer(catalog.EarlyExit, check)

func check(pass *analysis.Pass, pkg *trace.Package) []report.Finding {
	m := fix.New(pass, pkg)
	var findings []report.Finding
	for _, r := range pkg.Reconcilers {
		if r.Ready == "" || !r.WritesStatus {
			continue
		}
		// Several outcomes may share a return. One that is on by default must not hide behind a strict one.
		var strict []report.Finding
		x := excusesOf(pass.Pkg, r, pkg.Program)
		reported := map[trace.Place]int{}
		for _, e := range r.Exits {
			id, message := judge(r, e, x)
			if id == "" {
				continue
			}
			f := report.Finding{ID: id, At: e.ReadyReturn, Exit: true, Subject: e.Step, Message: message, Path: path(r, e, x)}
			f.Cause, f.Strength = e.Cause.Text, cause.Strength(r, e)
			if f.Formerly = cause.Relayed(f, e.ReadyRelay); id == catalog.EarlyExitTransient && (x.latched || x.FailedChore(e)) {
				f.Formerly = append(f.Formerly, report.Former{ID: exitfix.StaleReadyCase(e), At: f.At, Subject: f.Subject})
			}
			if id.Level() == catalog.Error && r.ReadyInferred { // an error rests on no guess
				f.Formerly = append(f.Formerly, report.Former{ID: id, At: f.At, Subject: f.Subject})
				if f.ID = catalog.EarlyExitWaiting; e.Class == trace.Failure {
					f.ID = catalog.EarlyExitFailure
				}
			}
			if id.Level() == catalog.Strict {
				strict = append(strict, f)
			} else {
				f.Fixes = exitfix.For(m, r, f.At)
				reported[f.At], findings = len(findings), append(findings, f)
			}
		}
		for _, f := range strict {
			if i, ok := reported[f.At]; ok {
				findings[i].Formerly = append(findings[i].Formerly, f.Formerly...)
			} else {
				findings = append(findings, f)
			}
		}
	}
	return findings
}

// judge returns the first case that an exit matches, with its message.
func judge(r *trace.Reconciler, e *trace.Exit, x *excuses) (catalog.ID, string) {
	stale := r.Kind + "'s old " + ready(r)
	switch stored := e.Stored.Ready; {
	case !e.Judged() || x.told(e):
	case e.Memory.Ready == trace.ReadyLowered && (stored == trace.ReadyInherited || stored == trace.ReadyRaised):
		if !e.Compared && !x.onlyReset(e) {
			return catalog.EarlyExitUnsaved, fmt.Sprintf("%s exit lowers %s's %s in memory but does not store that, so it still reads as ready", e.Class, r.Kind, r.Ready)
		}
	case stored != trace.ReadyInherited || e.Memory.Ready != stored || e.Class == trace.Done || x.unready(e) || x.decided(e):
	case e.Class == trace.Skip:
		if e.Reason.Ground != trace.Paused {
			return catalog.EarlyExitSkip, fmt.Sprintf("skip exit leaves %s in place, although nothing has checked that it still holds", stale)
		}
	case r.ResetsReady && !x.undoesReset(e):
		return catalog.EarlyExitTransient, fmt.Sprintf("%s exit leaves %s in place for as long as the spec is unchanged", e.Class, stale)
	case x.latched:
		return catalog.EarlyExitTransient, fmt.Sprintf("%s exit leaves %s in place, which to Cluster API only says that it was provisioned", e.Class, stale)
	case x.FailedRead(e) && e.Stored.Generation != trace.GenerationSet:
		return catalog.EarlyExitTransient, fmt.Sprintf("failed read leaves %s in place until a retry succeeds", stale)
	case x.FailedChore(e) && e.Stored.Generation != trace.GenerationSet:
		return catalog.EarlyExitTransient, fmt.Sprintf("failure exit leaves %s in place until a retry succeeds", stale)
	case x.Told(e):
		// Some projects mean this, so it is no error even beside a new generation.
		id := catalog.EarlyExitWaiting
		if e.Class == trace.Failure {
			id = catalog.EarlyExitFailure
		}
		return id, fmt.Sprintf("%s exit lowers one step's condition and leaves %s in place, which nothing ever lowers", e.Class, stale)
	case exitfix.StaleReadyCase(e) == catalog.EarlyExitNewGeneration:
		return catalog.EarlyExitNewGeneration, fmt.Sprintf("%s exit stores the new generation beside %s, so kubectl wait passes for a spec that is not applied", e.Class, stale)
	case exitfix.StaleReadyCase(e) == catalog.EarlyExitFailure:
		return catalog.EarlyExitFailure, fmt.Sprintf("failure exit leaves %s in place, so it reads as healthy while reconciling fails", stale)
	default:
		return catalog.EarlyExitWaiting, fmt.Sprintf("waiting exit leaves %s in place, so it reads as healthy while what it needs is not", stale)
	}
	return "", ""
}

// ready spells the ready condition with the value that says "ready".
func ready(r *trace.Reconciler) string {
	switch {
	case r.Ready == "status.ready":
		return r.Ready + "=true"
	case strings.HasPrefix(r.Ready, "status."):
		return r.Ready + "=Ready"
	}
	return r.Ready + "=True"
}

func path(r *trace.Reconciler, e *trace.Exit, x *excuses) []trace.Note {
	notes := []trace.Note{e.Cause, {At: e.Write, Text: "status is written here"}}
	if e.Lowering.IsValid() {
		return append(notes, trace.Note{At: e.Lowering, Text: r.Ready + " is lowered here"})
	}
	if at := e.Condition(r.Ready).Edited; at != nil && x.undoesReset(e) {
		return append(notes, trace.Note{At: at.PlaceAbout(r.Ready), Text: "this computes " + r.Ready + " again from the last spec's conditions, which undoes its reset"})
	}
	if x.Told(e) {
		return append(notes, trace.Note{At: r.ReadyEvidence.At, Text: "this raises " + r.Ready + ", and nothing lowers it"})
	}
	return append(notes, trace.Note{At: r.ReadyEvidence.At, Text: "an earlier pass set " + ready(r) + " here"})
}
