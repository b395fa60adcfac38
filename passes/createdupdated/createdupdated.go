package createdupdated

import (
	"cmp"
	"fmt"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
)

// Analyzer is the createdupdated rule.
var Analyzer = report.NewAnalyzer(catalog.CreatedUpdated, check)

func check(_ *analysis.Pass, pkg *trace.Package) []report.Finding {
	var findings []report.Finding
	for _, w := range pkg.Watches {
		findings = append(findings, judgeWatch(w))
	}
	for _, r := range pkg.Reconcilers {
		var cosmetic []report.Finding
		for _, s := range r.Signals {
			if f, ok := judgeSignal(r, s); ok && f.ID == catalog.CreatedUpdatedCosmetic {
				cosmetic = append(cosmetic, f)
			} else if ok {
				findings = append(findings, f)
			}
		}
		for _, f := range cosmetic {
			if !slices.ContainsFunc(findings, func(other report.Finding) bool { return other.At == f.At }) {
				findings = append(findings, f)
			}
		}
	}
	return findings
}

func judgeWatch(w trace.Watch) report.Finding {
	f := report.Finding{ID: catalog.CreatedUpdatedDroppedCreate, At: w.At, Subject: w.Kind, Path: w.Path}
	kind := cmp.Or(w.Kind, "the reconciled objects")
	switch w.Fault {
	case trace.RejectsCreates:
		f.Message = fmt.Sprintf("the watch on %s rejects every create event, so after a restart existing objects are not reconciled", kind)
	case trace.IgnoresCreates:
		f.Message = fmt.Sprintf("the watch on %s has no handler for create events, so after a restart existing objects are not reconciled", kind)
	case trace.SplitHandlers:
		f.ID = catalog.CreatedUpdatedEventKind
		f.Message = "the Add and Update handlers make different API writes, so an edit made while the controller is down, replayed as an Add, is never applied"
	}
	return f
}

func judgeSignal(r *trace.Reconciler, s trace.Signal) (report.Finding, bool) {
	var id catalog.ID
	var when, effect string
	switch s.Kind {
	case trace.Wrote:
		id, when, effect = catalog.CreatedUpdatedWriteResult, "in the pass in which "+s.Origin.Text+" wrote", "a failure or crash in between loses it for good"
	case trace.FirstGeneration:
		id, when, effect = catalog.CreatedUpdatedFirstGeneration, "while "+r.Kind+"'s generation is 1", "an edit made before it succeeds skips it for good"
	case trace.NeverObserved:
		if !slices.ContainsFunc(r.Exits, bumpsOnFailure) {
			return report.Finding{}, false
		}
		id, when, effect = catalog.CreatedUpdatedFirstGeneration, "while "+r.Kind+" has no observed generation", "a failed first pass, which records one, skips it for good"
	case trace.EventKind:
		id, when, effect = catalog.CreatedUpdatedEventKind, "for the kind of event that "+s.Origin.Text+" records", "a restart, which replays every object as a create, picks the wrong work"
	case trace.Seen:
		if !s.Otherwise.At.IsValid() {
			return report.Finding{}, false // doing something once more after a restart is safe
		}
		id, when, effect = catalog.CreatedUpdatedEventKind, "by what the in-memory set "+s.Origin.Text+" holds", "a restart takes existing objects for new ones"
	}
	f := report.Finding{
		ID: id, At: s.At, Subject: s.Work.Text,
		Message: fmt.Sprintf("%s runs only %s, so %s", s.Work.Text, when, effect),
		Path:    []trace.Note{{At: s.Origin.At, Text: "the signal comes from here"}, {At: s.Work.At, Text: "this depends on it"}},
	}
	if !s.Work.At.IsValid() {
		f.ID = catalog.CreatedUpdatedCosmetic
		f.Message = fmt.Sprintf("an event, log line or metric is emitted only %s, so it can be missed or repeated", when)
		return f, s.Cosmetic
	}
	return f, true
}

func bumpsOnFailure(e *trace.Exit) bool {
	return e.Judged() && e.Class == trace.Failure && e.Stored.Generation == trace.GenerationSet
}
