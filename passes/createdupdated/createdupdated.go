package createdupdated

import (
	"fmt"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
)

// Analyzer is the createdupdated rule.
var Analyzer = report.NewAnalyzer(catalog.CreatedUpdated, check)

func check(pass *analysis.Pass, pkg *trace.Package) []report.Finding {
	findings := judgeSetups(pkg)
	for _, r := range pkg.Reconcilers {
		var cosmetic []report.Finding
		for _, s := range signals(r) {
			if f, ok := judgeSignal(r, s); ok && f.ID == catalog.CreatedUpdatedCosmetic {
				cosmetic = append(cosmetic, f)
			} else if ok {
				findings = append(findings, f)
			}
		}
		p := newPasses(&code{pkg, pass}, r)
		// One finding is enough for a branch.
		for _, f := range slices.Concat(p.judgeCreates(), p.judgeMarks(), cosmetic) {
			if !slices.ContainsFunc(findings, func(other report.Finding) bool { return other.At == f.At }) {
				findings = append(findings, f)
			}
		}
	}
	for _, step := range pkg.Steps {
		findings = append(findings, newPasses(&code{pkg, pass}, &trace.Reconciler{Trace: *step}).judgeCreates()...)
	}
	return findings
}

func judgeSignal(r *trace.Reconciler, s signal) (report.Finding, bool) {
	var id catalog.ID
	var when, effect string
	switch s.origin.Kind {
	case trace.FromWrite:
		id, when, effect = catalog.CreatedUpdatedWriteResult, "in the pass in which "+s.origin.Step.Name+" wrote", "a failure or crash in between loses it for good"
	case trace.FromFirstGeneration:
		id, when, effect = catalog.CreatedUpdatedFirstGeneration, "while "+r.Kind+"'s generation is 1", "an edit made before it succeeds skips it for good"
	case trace.FromNeverObserved:
		if !slices.ContainsFunc(r.Exits, setsGenerationOnFailure) {
			return report.Finding{}, false
		}
		id, when, effect = catalog.CreatedUpdatedFirstGeneration, "while "+r.Kind+" has no observed generation", "a failed first pass, which records one, skips it for good"
	case trace.FromEventKind:
		id, when, effect = catalog.CreatedUpdatedEventKind, "for the kind of event that "+s.origin.Text+" records", "a restart, which replays every object as a create, picks the wrong work"
	case trace.FromSeen:
		if !s.branch.WorkOn(1 - s.edge).At.IsValid() {
			return report.Finding{}, false // doing something once more after a restart is safe
		}
		id, when, effect = catalog.CreatedUpdatedEventKind, "by what the in-memory set "+s.origin.Text+" holds", "a restart takes existing objects for new ones"
	}
	work := s.work(r)
	f := report.Finding{
		ID: id, At: s.branch.At.Place(), Subject: work.Text,
		Message: fmt.Sprintf("%s runs only %s, so %s", work.Text, when, effect),
		Path:    []trace.Note{{At: s.origin.At.Place(), Text: "the signal comes from here"}, {At: work.At, Text: "this depends on it"}},
	}
	if !work.At.IsValid() {
		f.ID = catalog.CreatedUpdatedCosmetic
		f.Message = fmt.Sprintf("an event, log line or metric is emitted only %s, so it can be missed or repeated", when)
		return f, s.branch.DidOn(s.edge)&trace.Logs != 0
	}
	return f, true
}

func setsGenerationOnFailure(e *trace.Exit) bool {
	return e.Judged() && e.Class == trace.Failure && e.Stored.Generation == trace.GenerationSet
}
