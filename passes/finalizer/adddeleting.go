package finalizer

import (
	"fmt"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
	"github.com/reconcilelint/reconcilelint/internal/report/fix"
)

// addedWhileDeleting reports the additions that are sent before the test for deletion, or in spite of it.
func (p *paths) addedWhileDeleting(fixer *fix.Fixer) []report.Finding {
	var findings []report.Finding
	judged := map[trace.FinalizerEdit]trace.EventSet{}
	for e, store := range trace.All[trace.StoreFinalizer](p.Trace) {
		removal, removed := p.removalOf(store.Name)
		if !store.Adds || store.Deleting == trace.No || !removed || p.marksUse(store.FinalizerEdit) {
			continue
		}
		sure, ok := judged[store.FinalizerEdit]
		if !ok {
			sure = p.graph.Avoiding(func(e *trace.Event) bool { return mayRuleOutDeletion(e, store.At) })
			judged[store.FinalizerEdit] = sure
		}
		if !sure.Has(e) {
			continue
		}
		when := "before any test for deletion"
		if store.Deleting == trace.Yes {
			when = "although the " + p.reconciler.Kind + " is being deleted"
		}
		findings = append(findings, report.Finding{
			ID: catalog.FinalizerAddDeleting, At: placeOf(store.FinalizerEdit), Subject: store.Name.Text,
			Message: fmt.Sprintf("%s is added %s; the API server refuses a new finalizer during deletion, so each such pass fails", named(store.Name), when),
			Path: []trace.Note{
				{At: e.At.Place(), Text: "it is stored here"},
				{At: placeOf(removal), Text: "it is removed here, and another finalizer can keep the object in deletion"},
			},
			Fixes: addOnlyIfLive(fixer, p.reconciler, placeOf(store.FinalizerEdit).Pos),
		})
	}
	return findings
}

// marksUse reports whether an addition is one arm of a test whose other arm removes the finalizer, deleting or not.
// That test, of use or of what is still wanted, stands in for one of deletion:
//
//	if len(w.Status.Users) == 0 {
//		controllerutil.RemoveFinalizer(w, inUse)
//	} else {
//		controllerutil.AddFinalizer(w, inUse)
func (p *paths) marksUse(addition trace.FinalizerEdit) bool {
	return !slices.ContainsFunc(p.removals, func(removal trace.FinalizerEdit) bool {
		isArm := !removal.At.LeadsTo(addition.At) && !addition.At.LeadsTo(removal.At)
		return removal.Name == addition.Name && (!isArm || where(p, func(e *trace.Event, _ trace.EditFinalizer) bool {
			// A helper that holds both arms may be called from two places. One that only removes tells nothing.
			return !e.Deleting && (e.At == removal.At || removal.At.Context == addition.At.Context && e.At.Instruction() == removal.At.Instruction())
		}) == nil)
	})
}

// mayRuleOutDeletion reports whether an event may keep a deleting object from an addition, in a way that is not followed.
func mayRuleOutDeletion(e *trace.Event, addition trace.Site) bool {
	switch what := e.What.(type) {
	case trace.LoseFinalizers:
		return true
	case trace.Entrust:
		return what.MayTest
	case trace.Took:
		// Deletion raises the generation. A lost value may be the verdict of the code for deletion: if done { return }
		return what.Provenance.Direct(trace.FromFirstGeneration) != nil || e.Deleting && what.IsGuess() && decides(what, addition)
	}
	return false
}

// decides reports whether the edge that a path has passed up may keep it from a site.
func decides(took trace.Took, at trace.Site) bool {
	b := took.Branch
	if b.At.Context.Func.Blocks[b.At.Block].LoopTest {
		return false
	}
	return b.Controls(took.Edge, at) || !at.Within(b.At.Context) && !b.Rejoins()
}
