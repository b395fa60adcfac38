package finalizer

import (
	"fmt"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
)

// drops words each way of passing over an edit, for the message and for its place.
var drops = map[trace.DropKind]struct{ cause, note string }{
	trace.DroppedByGet:         {"a re-fetch replaces it", "the object is fetched again here"},
	trace.DroppedByStatusWrite: {"a status write ignores metadata", "only the status is written here"},
	trace.DroppedByPatchBase:   {"the base of the patch already holds it", "this patch is computed from a base that was taken after the edit"},
}

// unsaved reports the edits that do not get to the API server.
func (p *paths) unsaved() []report.Finding {
	if !p.reconciler.Outermost || where(p, isKept) != nil {
		return nil
	}
	var edits []trace.FinalizerEdit
	for e, edit := range trace.All[trace.EditFinalizer](p.Trace) {
		if p.followed.Has(e) {
			edits = trace.With(edits, edit.FinalizerEdit)
		}
	}
	var findings []report.Finding
	for _, edit := range edits {
		drop, lost := p.lossOf(edit)
		if !lost {
			continue
		}
		what, harm := "removal", "the "+p.reconciler.Kind+" stays in deletion"
		if edit.Adds {
			what, harm = "addition", "the "+p.reconciler.Kind+" can be deleted without its cleanup"
		} else if !slices.Contains(p.removals, edit) {
			harm = "it stays on the " + p.reconciler.Kind
		}
		f, cause := report.Finding{ID: catalog.FinalizerUnsaved, At: placeOf(edit), Subject: edit.Name.Text}, "no Update or Patch sends it"
		if drop != nil {
			words := drops[drop.What.(trace.DropFinalizer).By]
			cause, f.Path = words.cause, []trace.Note{{At: drop.At.Place(), Text: words.note}}
		}
		f.Message = fmt.Sprintf("the %s of %s is not stored, since %s, so %s", what, named(edit.Name), cause, harm)
		findings = append(findings, f)
	}
	return findings
}

// isKept reports whether the primary escapes to a goroutine, a map or a queue, from where anything may store it.
// The calls that it escapes to are in [trace.Entrust], if they can.
func isKept(e *trace.Event, _ trace.Escape) bool {
	in := e.At.Instruction()
	return in.Op != ir.OpCall && in.Op != ir.OpDefer || in.Call.Model.Effect != ir.NoEffect
}

// lossOf reports whether an edit is lost for good, and returns the event that passes it over, if one does.
//
// One that most paths store is only lost if a path overwrites it and then sends the object without it. A path that
// just leaves before the write has other work to wait for, and a later pass makes the edit again.
func (p *paths) lossOf(edit trace.FinalizerEdit) (drop *trace.Event, lost bool) {
	isUnsure := func(e *trace.Event) bool { return mayStore(e) || trace.Is[trace.LoseFinalizers](e) }
	leavesIt := func(set trace.EventSet) bool {
		return slices.ContainsFunc(p.endsIn(set), func(end ending) bool {
			return end.Final && slices.Contains(end.Edits, edit) && (end.Stored[edit.Name] == trace.Yes) != edit.Adds
		})
	}
	made := where(p, func(e *trace.Event, what trace.EditFinalizer) bool {
		return what.FinalizerEdit == edit && p.followed.Has(e)
	})
	ahead, sure := p.after(made), p.graph.After(made, isUnsure)
	dropped := where(p, func(e *trace.Event, what trace.DropFinalizer) bool { return what.FinalizerEdit == edit && sure.Has(e) })
	for _, drop := range dropped {
		written := among[trace.WriteMetadata](p, p.graph.After([]*trace.Event{drop}, isUnsure))
		if len(written) > 0 && leavesIt(p.graph.After(written, isUnsure)) && !p.storesAfter(written, edit) {
			return drop, true
		}
	}
	if p.storesAfter(made, edit) || slices.ContainsFunc(p.Events, func(e *trace.Event) bool { return ahead.Has(e) && isUnsure(e) }) || !leavesIt(ahead) {
		return nil, false
	} else if len(dropped) > 0 {
		return dropped[0], true
	}
	// A copy is emptied to be compared, hashed or printed: scratch.Finalizers = nil
	return nil, !edit.Clears
}

// storesAfter reports whether any path from some events stores an edit, or another that does the same.
func (p *paths) storesAfter(events []*trace.Event, edit trace.FinalizerEdit) bool {
	ahead := p.after(events)
	return where(p, func(e *trace.Event, store trace.StoreFinalizer) bool {
		return ahead.Has(e) && store.Name == edit.Name && store.Adds == edit.Adds
	}) != nil
}
