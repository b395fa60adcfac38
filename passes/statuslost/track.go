package statuslost

import (
	"cmp"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/passes/internal/statusedit"
)

// An edit is a change to a part of the primary's status that a path has not stored.
type edit struct {
	part *trace.Path
	at   trace.Site
	fate fate
	by   trace.Site // what decided that
	// uncovered is set if the path has skipped a write for a comparison of something else.
	uncovered bool
	// lowered is set if it was an edit of the ready condition, which the path has since lowered.
	lowered bool
}

// A fate is what has become of an edit so far.
type fate uint8

const (
	pending     fate = iota
	refetched        // a Get replaced it
	replaced         // the reply to a plain Update or Patch replaced it
	sentPlain        // it was sent with a plain Update, and is still in memory
	overwritten      // it was replaced, and a status write then went without it
	inBase           // a patch's base already had it
)

var fateAfter = map[trace.RefreshKind]fate{trace.ByGet: refetched, trace.ByUpdate: replaced, trace.ByUpdateCopy: sentPlain}

func (e *edit) isUndone() bool { return e.fate == refetched || e.fate == replaced }

// A tracker follows edits along the paths of a reconciler.
type tracker struct {
	r        *trace.Reconciler
	interned map[edit]*edit
	// history holds what any path does with the edit at a site.
	history map[trace.Site]*history
}

type history struct {
	// saved is set if it is stored, or may be unseen, and savedBy holds the writes that are seen to.
	saved   bool
	savedBy []trace.Site
	// needless is set if it is found to be stored already, and redone if it is made again after it was replaced.
	needless, redone bool
	sentPlain        bool
}

func newTracker(r *trace.Reconciler) *tracker {
	return &tracker{r: r, interned: map[edit]*edit{}, history: map[trace.Site]*history{}}
}

func (t *tracker) intern(e edit) *edit {
	if t.interned[e] == nil {
		t.interned[e], t.history[e.at] = new(e), cmp.Or(t.history[e.at], &history{})
	}
	return t.interned[e]
}

// revise lets a function change each edit, and drops those for which it reports false.
func (t *tracker) revise(edits []*edit, change func(*edit, *history) (keep bool)) []*edit {
	var out []*edit
	var e edit // it escapes, so one serves for all
	for _, old := range edits {
		if e = *old; change(&e, t.history[e.at]) {
			out = append(out, t.intern(e))
		}
	}
	if slices.Equal(out, edits) {
		return edits
	}
	return out
}

// excuse takes some edits to be stored by something that is not followed.
func (t *tracker) excuse(edits []*edit) {
	for _, e := range edits {
		t.history[e.at].saved = true
	}
}

// step returns the edits that are not stored after an event.
func (t *tracker) step(edits []*edit, event *trace.Event) []*edit {
	if part := statusedit.Part(t.r, event); part != nil {
		others := trace.Without(edits, func(e *edit) bool {
			if e.part.Under(part) && e.isUndone() {
				t.history[e.at].redone = true
			}
			return e.part.Under(part)
		})
		return trace.With(others, t.intern(edit{part: part, at: event.At}))
	}
	if part := statusedit.Lowered(t.r, event); part != nil {
		return t.revise(edits, func(e *edit, _ *history) bool {
			e.lowered = e.lowered || e.part.Under(part)
			return true
		})
	}
	switch what := event.What.(type) {
	case trace.WriteStatus:
		return t.revise(edits, func(e *edit, h *history) bool { return survives(e, h, what, event.At) })
	case trace.Refresh:
		return t.revise(edits, func(e *edit, h *history) bool {
			if (e.fate == pending || e.fate == sentPlain) && !what.Copy.SameAt(what.Stored, e.part) {
				e.fate, e.by, h.sentPlain = fateAfter[what.By], event.At, h.sentPlain || what.By != trace.ByGet
			}
			return true
		})
	case trace.Restore:
		return t.revise(edits, func(e *edit, _ *history) bool {
			if e.part.Under(what.Part) && e.fate != pending && e.fate != overwritten {
				*e = edit{part: e.part, at: e.at}
			}
			return true
		})
	case trace.Unchanged:
		return trace.Without(edits, func(e *edit) bool {
			if e.part.Under(what.Part) && what.Stored {
				t.history[e.at].needless = true
			}
			return e.part.Under(what.Part)
		})
	case trace.NoChange:
		if decidesAlone(event.At) {
			return t.revise(edits, func(e *edit, _ *history) bool {
				e.uncovered = !e.part.IsCondition()
				return true
			})
		}
	case trace.Escape, trace.Lend:
		t.excuse(edits)
	case trace.FillMap:
		// Keys are not followed, so a copy from before this would seem to hold the same as one from after:
		//
		//	w.Status.Counts = map[string]int{}
		//	base := w.DeepCopy()
		//	w.Status.Counts[name]++
		t.excuse(trace.Without(edits, func(e *edit) bool { return e.part.Name != what.Field.Name }))
	}
	return edits
}

// survives takes an edit through a status write, and reports whether it is still not stored.
func survives(e *edit, h *history, w trace.WriteStatus, at trace.Site) bool {
	switch {
	case e.fate == overwritten:
		return true
	case e.fate == pending && statusedit.InBase(w, e.part):
		e.fate, e.by = inBase, w.Patch.BaseAt
		return true
	case e.fate == pending && w.Patch != nil, !w.After.SameAt(w.Before, e.part):
		// Whether a patch holds a field is only known of what has not been joined, so it is taken to.
		if h.saved = true; len(h.savedBy) == 0 || h.savedBy[len(h.savedBy)-1] != at {
			h.savedBy = append(h.savedBy, at) // a repeat does no harm, and a search for one would be cubic in all
		}
		return false
	case e.fate != pending && e.fate != inBase:
		e.fate = overwritten
	}
	return true // a pending one is in another copy
}

// decidesAlone reports whether a call is the whole condition of an if, so that no other edit brings on the write:
//
//	w.Status.Endpoint = endpoint
//	if meta.SetStatusCondition(&w.Status.Conditions, ready) {
//		return r.Status().Update(ctx, w)
func decidesAlone(call trace.Site) bool {
	blocks := call.Context.Func.Blocks
	instrs := blocks[call.Block].Instrs
	return int(call.Index) == len(instrs)-2 && instrs[len(instrs)-1].Op == ir.OpIf &&
		!slices.ContainsFunc(blocks[call.Block].Succs, func(next int32) bool {
			b := &blocks[next]
			return len(b.Succs) == 2 && !b.Body && len(b.Preds) == 1 || b.Body && len(b.Preds) > 1
		})
}
