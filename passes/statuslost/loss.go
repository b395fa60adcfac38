package statuslost

import (
	"fmt"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
	"github.com/reconcilelint/reconcilelint/internal/report/fix"
)

// A loss is an edit that does not reach the API server.
type loss struct {
	id catalog.ID
	// part is what was edited: "Status.Phase", or "condition Ready".
	part string
	edit trace.Place
	// by is the call that lost it, and its name; for an edit that is never sent, the return.
	by trace.Note
}

// A jury decides which of the edits that reach an exit are mistakes.
type jury struct {
	*tracker
	*guards
	fixer *fix.Fixer
	// saved holds the statements whose edit some path stores, and savedThrough the instructions in setters
	// that lead to one.
	saved        map[statement]bool
	savedThrough map[*ir.Instr]bool
	// writesBefore holds, for each refresh and base of a patch, the status writes from which some path goes on to it. It is lazy.
	writesBefore map[trace.Site][]trace.Site
	// loaded holds the names of the fields that the pass reads. It is lazy too.
	loaded map[string]bool
}

func losses(f *fix.Fixer, r *trace.Reconciler) []loss {
	if !trace.Has[trace.Store](&r.Trace) && !trace.Has[trace.SetCondition](&r.Trace) {
		return nil
	}
	j := &jury{tracker: newTracker(r), guards: newGuards(), fixer: f, saved: map[statement]bool{}, savedThrough: map[*ir.Instr]bool{}}
	exits := trace.Fold(r, nil, j.step)
	for exit, edits := range exits {
		if exit.Compared && !exit.Unknown { // an escape has excused the edits that came before it
			j.excuse(edits, func(*edit) bool { return true })
		}
	}
	j.collectSaved()
	var found []loss
	for exit, edits := range exits {
		if why := exit.Reason; !exit.Tracked || why != nil && why.Exempt != trace.NotExempt && why.Step != nil {
			continue
		}
		for _, e := range edits {
			if id := j.verdict(exit, e); id != "" {
				found = trace.With(found, j.describe(id, exit, e))
			}
		}
	}
	return found
}

func (j *jury) collectSaved() {
	for at, h := range j.history {
		if h.saved || h.needless && (j.r.Epilogue || slices.ContainsFunc(j.writes, at.LeadsTo)) {
			j.saved[statementOf(at)] = true
		}
		for ; h.saved && inSetter(at); at = at.Context.Caller {
			j.savedThrough[at.Instruction()] = true
		}
	}
}

// verdict returns the case for an edit that reaches an exit, or "" if it is no mistake.
func (j *jury) verdict(exit *trace.Exit, e *edit) catalog.ID {
	switch h, r := j.history[e.at], j.r; {
	case e.fate != pending && j.mayBeTied(e):
	case e.fate == pending && e.lowered:
		// The path took it back itself:
		//
		//	setReady(w, metav1.ConditionTrue)
		//	setReady(w, metav1.ConditionFalse)
	case e.fate == pending && exit.LoweringSite == e.at && exit.Stored.Ready == trace.ReadyInherited:
		// It is what lowered the ready condition, and earlyexit tells of that.
	case e.fate == overwritten:
		if !j.storedOnTheWay(e) && !j.madeUpFor(e) {
			return catalog.StatusLostOverwritten
		}
	case exit.Compared:
	case e.fate == inBase:
		if !j.storedOnTheWay(e) {
			return catalog.StatusLostLateBase
		}
	case e.fate == sentPlain || e.fate == replaced:
		// A plain write that changes the object brings on another pass, which goes on to the status write:
		//
		//	w.Status.Phase = "Pending"
		//	if controllerutil.AddFinalizer(w, finalizer) {
		//		return r.Update(ctx, w)
		if !j.saved[statementOf(e.at)] || !followsEdit(j.fixer, r, e.by) {
			return catalog.StatusLostWrongEndpoint
		}
	case j.saved[statementOf(e.at)] && !j.skipsWrite(exit, e):
	case e.passed && e.guessed: // it may only repeat what an earlier write has stored
	case h.sentPlain: // which another path reports
	case !r.WritesStatus && (r.Escaped || !r.Outermost): // the status may be written elsewhere
	case abandons(exit.Reason, e):
		return catalog.StatusLostUnsaved
	}
	return ""
}

// mayBeTied reports whether the path that loses an edit may not exist. Its branches may be tied so that the call
// which loses it never follows it, or so that it is always made again or stored when that call does. After a guess,
// that is so of any site which could make up for the loss.
func (j *jury) mayBeTied(e *edit) bool {
	remakes, writes := j.remakes(e.part), j.history[e.at].savedBy
	// A write that stores the edit only where nothing has replaced it does not make up for that.
	if e.guessed && (slices.ContainsFunc(remakes, e.by.LeadsTo) || e.fate != overwritten && len(writes) > 0) {
		return true
	}
	return j.tied(e.at, e.by) || slices.ContainsFunc(slices.Concat(remakes, writes), func(at trace.Site) bool {
		return at != e.at && e.at.LeadsTo(at) && (j.tied(e.at, at) || j.tied(e.by, at))
	})
}

func (j *jury) describe(id catalog.ID, exit *trace.Exit, e *edit) loss {
	at := e.at
	for j.savedThrough[at.Instruction()] && inSetter(at) {
		at = at.Context.Caller // the setter is not at fault, as another call of it is stored
	}
	l := loss{id: id, part: e.part.Describe(), edit: at.PlaceAbout(e.part.ConditionType()), by: trace.Note{At: exit.At}}
	if id != catalog.StatusLostUnsaved {
		l.by = trace.Note{At: e.by.Place(), Text: e.by.Callee()}
	}
	return l
}

// storedOnTheWay reports whether some path stores an edit, and goes on to the call that lost it here. The
// write that was to store it then came earlier, and was found needless:
//
//	if changed { r.Status().Update(ctx, w) }
//	r.Get(ctx, req.NamespacedName, w)
func (j *jury) storedOnTheWay(e *edit) bool {
	if j.writesBefore == nil {
		j.writesBefore = map[trace.Site][]trace.Site{}
		trace.Fold(j.r, nil, func(writes []trace.Site, event *trace.Event) []trace.Site {
			switch what := event.What.(type) {
			case trace.WriteStatus:
				if what.Patch != nil {
					j.writesBefore[what.Patch.BaseAt] = trace.Union(j.writesBefore[what.Patch.BaseAt], writes)
				}
				return trace.With(writes, event.At)
			case trace.Refresh:
				j.writesBefore[event.At] = trace.Union(j.writesBefore[event.At], writes)
			}
			return writes
		})
	}
	return slices.ContainsFunc(j.history[e.at].savedBy, func(write trace.Site) bool {
		return write.LeadsTo(e.by) && slices.Contains(j.writesBefore[e.by], write)
	})
}

// A statement names an edit whichever calls led to it, and whichever package it is in. Each call of a setter
// is a statement of its own.
type statement string

func statementOf(at trace.Site) statement {
	s := statement(fmt.Sprint(at.Context.Func.Name, " ", at.Block, " ", at.Index, ";"))
	if inSetter(at) {
		s += statementOf(at.Context.Caller)
	}
	return s
}

// inSetter reports whether a site is in a function that only edits memory. A callback does not count: it says
// what to edit where it is written, and not where it is run.
func inSetter(at trace.Site) bool {
	if !at.Context.IsSetter() {
		return false
	}
	call := at.Context.Caller.Instruction().Call
	return call != nil && call.Name != "" && call.Model.Effect == ir.NoEffect
}

// abandons reports whether a path is done, or made an edit in the very branch that leaves early. An edit
// from before the branch was meant for the paths that go on.
//
//	if err != nil {
//		w.Status.Message = err.Error()
//		return ctrl.Result{}, err
func abandons(why *trace.Reason, e *edit) bool {
	if why == nil || why.Class == trace.Done {
		return true
	}
	return slices.ContainsFunc(append([]trace.Site{why.First, why.Last}, why.GaveUp[:]...), func(ret trace.Site) bool {
		if !ret.IsValid() || !e.at.Within(ret.Context) {
			return false
		}
		from := e.at.In(ret.Context).Block
		for b, block := range ret.Context.Blocks {
			if block.Returned && int32(b) != ret.Block && ret.Context.Flow.Reaches(from, int32(b)) {
				return false
			}
		}
		return true
	})
}
