package observedgen

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/reconcilelint/reconcilelint/passes/internal/generation"

	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
	"github.com/reconcilelint/reconcilelint/internal/report/fix"
	"github.com/reconcilelint/reconcilelint/internal/settings"
	"github.com/reconcilelint/reconcilelint/passes/internal/cause"
	"github.com/reconcilelint/reconcilelint/passes/internal/exitfix"
)

// Analyzer is the observedgen rule.
var Analyzer = report.NewAnalyzer(catalog.ObservedGen, check)

func check(pass *analysis.Pass, pkg *trace.Package) []report.Finding {
	m := fix.New(pass, pkg)
	var findings []report.Finding
	for _, r := range pkg.Reconcilers {
		stamps := generation.StampsOf(r)
		findings = slices.Concat(findings, unstampedConditions(m, r, stamps), keptGenerations(m, r), wrongValues(r))
		if r.GenerationField == "" {
			continue
		}
		if r.Ready != "" && r.WritesStatus && generation.IsNeverSet(pkg.Program, r) {
			findings = append(findings, report.Finding{
				ID: catalog.ObservedGenNeverSet, At: r.At, Subject: r.Kind,
				Message: fmt.Sprintf("%s's status declares %s but nothing assigns it, so clients cannot tell which spec %s describes", r.Kind, field(r), r.Ready),
				Path:    []trace.Note{{At: r.ReadyEvidence.At, Text: r.Ready + " is set here"}},
			})
		}
		if len(r.SetsGeneration) == 0 {
			continue
		}
		for _, e := range r.Exits {
			if f, ok := judge(r, e, stamps); ok {
				switch f.ID {
				case catalog.ObservedGenUnsaved:
					f.Fixes = fixUnsaved(m, r, e)
				case catalog.ObservedGenStaleWrite, catalog.ObservedGenUnrecorded:
					f.Fixes = exitfix.For(m, r, f.At)
				}
				findings = append(findings, f)
			}
		}
	}
	return findings
}

// field returns the generation field as it is spelled on the wire.
func field(r *trace.Reconciler) string {
	name := r.GenerationField[strings.LastIndexByte(r.GenerationField, '.')+1:]
	return strings.ToLower(name[:1]) + name[1:]
}

// judge returns the first case that an exit matches.
func judge(r *trace.Reconciler, e *trace.Exit, stamps *generation.Stamps) (report.Finding, bool) {
	old, failed := e.Stored.Generation == trace.GenerationOld, e.Class == trace.Failure
	write := trace.Note{At: e.Write, Text: "status is written here"}
	skipped := trace.Note{At: r.SetsGeneration[0], Text: field(r) + " is assigned here, which this path does not reach"}
	if e.SetGeneration.IsValid() {
		skipped = trace.Note{At: e.SetGeneration, Text: field(r) + " is assigned here, but that is not stored"}
	}
	onExit := func(id catalog.ID, format string) (report.Finding, bool) {
		f := report.Finding{
			ID: id, At: e.GenerationReturn, Exit: true, Subject: e.Step, Cause: e.Cause.Text, Strength: cause.Strength(r, e),
			Message: fmt.Sprintf(format, e.Class, r.Kind, field(r)), Path: []trace.Note{e.Cause, write, skipped},
		}
		switch f.Formerly = cause.Relayed(f, e.GenerationRelay); {
		case id == catalog.ObservedGenUnrecorded:
			f.Reconciler = r.Name // these have one cause wherever they are: no failure is stored
		case e.Class == trace.Skip:
			f.At, f.Path = standsDownAt(e), slices.Insert(f.Path, 1, trace.Note{At: e.Lowering, Text: r.Ready + " is lowered here"})
		}
		return f, true
	}
	switch {
	case !e.Judged():
	case old && e.SetGeneration.IsValid() && !e.Compared && (e.Class == trace.Done || e.Clean && !failed && neverStored(r)):
		return report.Finding{
			ID: catalog.ObservedGenUnsaved, At: e.SetGeneration, Subject: r.Kind,
			Message: fmt.Sprintf("%s's %s is assigned but not stored, so clients keep waiting for a spec that is already applied", r.Kind, field(r)),
			Path:    []trace.Note{{At: e.Base, Text: "the base of the patch already holds it"}, write, {At: e.At, Text: "the pass ends here"}},
		}, true
	case blocksRetry(e):
		return report.Finding{
			ID: catalog.ObservedGenRetryBlocked, At: e.Guard.At, Subject: r.Kind,
			Message: fmt.Sprintf("a failure stores %s's %s, so this check makes its retry skip the work", r.Kind, field(r)),
			Path:    []trace.Note{e.Cause, {At: e.SetGeneration, Text: field(r) + " is assigned here"}, write},
		}, true
	case failed && old && e.Guard != nil && stamps.StoredWithout(e) && !slices.ContainsFunc(r.Exits, blocksRetry):
		return report.Finding{
			ID: catalog.ObservedGenSuccessGate, At: e.Guard.At, Subject: r.Kind,
			Message: fmt.Sprintf("%s's %s only moves on success and failures store conditions with no generation, so nobody can tell which spec they describe", r.Kind, field(r)),
			Path:    []trace.Note{e.Cause, write},
		}, true
	case !old || e.Compared && e.SetGeneration.IsValid():
	case (failed || e.Class == trace.Waiting || standsDown(r, e)) && e.Changed && r.Policy != settings.PolicySuccess:
		return onExit(catalog.ObservedGenStaleWrite, "%s exit stores %s's status with the old %s, so clients take it for an older spec's")
	case failed && !e.Changed && r.Policy == settings.PolicyAlways:
		return onExit(catalog.ObservedGenUnrecorded, "%s exit leaves %s's %s old, so clients cannot tell a failing spec from one not yet seen")
	case failed && e.Final && slices.ContainsFunc(r.Exits, setsOnFinalFailure):
		return onExit(catalog.ObservedGenTerminal, "%s exit is not retried and leaves %s's %s old, unlike another such exit, so clients wait for ever")
	case e.Class == trace.Done && e.Clean && slices.ContainsFunc(r.Exits, setsWhenDone) && (r.Policy != settings.PolicySuccess || leavesReadyTrue(e) && !r.DefersGeneration):
		return onExit(catalog.ObservedGenPartial, "%s exit leaves %s's %s old while another assigns it, so a new spec may never be acknowledged")
	}
	return report.Finding{}, false
}

// standsDown reports whether a skip exit stores that the object is no longer ready, with no generation in the
// condition either. Its spec has then been acted on:
//
//	if w.Spec.Suspend {
//		setCondition(w, "Ready", metav1.ConditionFalse)
//		return ctrl.Result{}, r.Status().Update(ctx, w)
func standsDown(r *trace.Reconciler, e *trace.Exit) bool {
	ready := e.Condition(r.Ready)
	if e.Class != trace.Skip || e.Stored.Ready != trace.ReadyLowered || ready.Set != ir.False || ready.Stamped == trace.Yes {
		return false
	}
	// A pause may take several passes, of which the first records the generation.
	return e.Reason.Ground != trace.Paused || !slices.ContainsFunc(r.Exits, func(first *trace.Exit) bool {
		return setsGeneration(first) && first.Class == trace.Skip && first.Reason.Ground == trace.Paused
	})
}

// standsDownAt returns the exit's return or, if a helper found the pause and lowered the ready condition for it,
// where it did so.
func standsDownAt(e *trace.Exit) trace.Place {
	testsPause := func(b trace.Block) bool { return b.Branch != nil && b.Branch.Edges[0].Always&trace.FromPause != 0 }
	for at := range e.LoweringSite.Stack {
		if place := at.Place(); place.Func != e.GenerationReturn.Func && slices.ContainsFunc(at.Context.Blocks, testsPause) {
			return place
		}
	}
	return e.GenerationReturn
}

func setsGeneration(e *trace.Exit) bool {
	return e.Judged() && e.Stored.Generation == trace.GenerationSet
}

// neverStored reports whether no exit has the generation recorded, so that none is left to do it.
func neverStored(r *trace.Reconciler) bool {
	return !slices.ContainsFunc(r.Exits, func(e *trace.Exit) bool {
		return e.Judged() && (e.Stored.Generation == trace.GenerationSet || e.Stored.Generation == trace.GenerationUnknown || e.Compared)
	})
}

func blocksRetry(e *trace.Exit) bool {
	return setsGeneration(e) && e.Class == trace.Failure && e.Retried && e.Guard != nil
}

func setsOnFinalFailure(e *trace.Exit) bool {
	return setsGeneration(e) && e.Class == trace.Failure && e.Final
}

func setsWhenDone(e *trace.Exit) bool { return setsGeneration(e) && e.Class == trace.Done }

func leavesReadyTrue(e *trace.Exit) bool {
	return e.Stored.Ready == trace.ReadyRaised || e.Stored.Ready == trace.ReadyInherited
}

func unstampedConditions(m *fix.Fixer, r *trace.Reconciler, stamps *generation.Stamps) []report.Finding {
	stamped := stamps.Carried
	if !stamped.IsValid() && r.GenerationField != "" {
		return nil
	}
	var findings []report.Finding
	goesStale := sync.OnceValue(func() bool { return overlooksGeneration(m.Engine.Program, r) })
	for _, literal := range stamps.Missing {
		f := report.Finding{
			ID: catalog.ObservedGenCondition, At: literal.At, Subject: literal.Type,
			Exit: true, Reconciler: r.Name, Noun: "condition", Cause: literal.Type,
			Message: fmt.Sprintf("%s's %s condition is stored without the ObservedGeneration that others carry, so clients cannot tell which spec it describes", r.Kind, literal.Type),
			Path:    []trace.Note{{At: stamped, Text: "this one carries it"}},
			Fixes:   fixCondition(m, stamps, literal, goesStale),
		}
		if literal.Type == r.Ready {
			f.Strength = report.Strongest // clients wait for this one
		}
		if !stamped.IsValid() {
			f.Strict = true
			f.Message = fmt.Sprintf("%s's %s condition is stored without an ObservedGeneration and the status has none, so clients cannot tell which spec it describes", r.Kind, literal.Type)
		}
		findings = append(findings, f)
	}
	return findings
}
