package statuslost

import (
	"cmp"

	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/passes/internal/statusedit"
)

// An edit is a change to a part of the primary's status that a path has not stored.
type edit struct {
	part *trace.Path
	at   trace.Site
	fate fate
	by   trace.Site // what decided that
	// beside is another part that the path has since found unchanged, which may be why it skips the write.
	beside *trace.Path
	// passed is set if the path has since dealt with that part without storing anything new: a status write left it
	// as it was, a comparison found it unchanged, or the object was created.
	passed bool
	// failed is set if a step has since failed.
	failed bool
	// guessed is set if the path has since branched on a value that is not followed, which may be a flag that the
	// edit came with.
	guessed bool
	// lowered is set if it was an edit of the ready condition, which the path has since lowered.
	lowered bool
	// history is that of its site, once it is interned.
	history *history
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

// A tracker follows edits along the paths of a reconciler.
type tracker struct {
	r        *trace.Reconciler
	interned map[edit]*edit
	// history holds what any path does with the edit at a site.
	history map[trace.Site]*history
	// writes are the status writes, and changes the assignments of each part, on any path.
	writes  []trace.Site
	changes map[*trace.Path][]trace.Site
	// fail and guess note of all edits that a step has failed, or that a branch was guessed.
	fail, guess func([]*edit) []*edit
}

type history struct {
	// saved is set if it is stored, or may be unseen, and savedBy holds the writes that are seen to.
	saved   bool
	savedBy []trace.Site
	// needless is set if it is found to be stored already.
	needless  bool
	sentPlain bool
}

func newTracker(r *trace.Reconciler) *tracker {
	t := &tracker{r: r, interned: map[edit]*edit{}, history: map[trace.Site]*history{}, changes: map[*trace.Path][]trace.Site{}}
	t.fail = t.marking(func(e *edit) { e.failed = e.fate == pending })
	t.guess = t.marking(func(e *edit) { e.guessed = true })
	for _, e := range r.Events {
		var part *trace.Path
		switch what := e.What.(type) {
		case trace.WriteStatus:
			t.writes = trace.With(t.writes, e.At)
		case trace.Store:
			part = what.Part
		case trace.SetCondition:
			part = what.Part
		case trace.Restore:
			part = what.Part
		}
		if part != nil {
			t.changes[part] = trace.With(t.changes[part], e.At)
		}
	}
	return t
}

// remakes returns the sites that assign a part, alone or with what holds it.
func (t *tracker) remakes(part *trace.Path) []trace.Site {
	var sites []trace.Site
	for ; part != nil; part = part.Parent {
		sites = append(sites, t.changes[part]...)
	}
	return sites
}

func (t *tracker) intern(e edit) *edit {
	if e.history == nil {
		e.history = cmp.Or(t.history[e.at], &history{})
		t.history[e.at] = e.history
	}
	known := t.interned[e]
	if known == nil {
		known = new(e)
		t.interned[e] = known
	}
	return known
}

// revise lets a function change each edit, and drops those for which it reports false.
func (t *tracker) revise(edits []*edit, change func(*edit, *history) (keep bool)) []*edit {
	var out []*edit
	var e edit // it escapes, so one serves for all
	same := true
	for i, old := range edits {
		e = *old
		keep := change(&e, e.history)
		if same && (!keep || e != *old) {
			same, out = false, append(make([]*edit, 0, len(edits)), edits[:i]...)
		}
		switch {
		case same || !keep:
		case e == *old:
			out = append(out, old)
		default:
			out = append(out, t.intern(e))
		}
	}
	if same {
		return edits
	}
	return out
}

// excuse drops the edits that may be stored, or made again, by something that is not followed.
func (t *tracker) excuse(edits []*edit, unseen func(*edit) bool) []*edit {
	return trace.Without(edits, func(e *edit) bool {
		drop := unseen(e)
		e.history.saved = e.history.saved || drop
		return drop
	})
}

// pass notes that some edits have been dealt with.
func (t *tracker) pass(edits []*edit, covers func(*edit) bool) []*edit {
	return t.revise(edits, func(e *edit, _ *history) bool {
		e.passed = e.passed || covers(e)
		return true
	})
}

func (t *tracker) marking(mark func(*edit)) func([]*edit) []*edit {
	return trace.Memoize(func(edits []*edit) []*edit {
		return t.revise(edits, func(e *edit, _ *history) bool { mark(e); return true })
	})
}

// step returns the edits that are not stored after an event.
func (t *tracker) step(edits []*edit, event *trace.Event) []*edit {
	if part := statusedit.Part(t.r, event); part != nil {
		return trace.With(trace.Without(edits, func(e *edit) bool { return e.part.Under(part) }), t.intern(edit{part: part, at: event.At}))
	}
	if part := statusedit.Lowered(t.r, event); part != nil {
		return t.revise(edits, func(e *edit, _ *history) bool {
			e.lowered = e.lowered || e.part.Under(part)
			return !e.part.Under(part) || e.fate == pending // one that was lost no longer matters
		})
	}
	switch what := event.What.(type) {
	case trace.WriteStatus:
		w := &statusWrite{WriteStatus: what, at: event.At, outcomes: map[*trace.Path]outcome{}}
		return t.revise(edits, w.survives)
	case trace.Refresh:
		return t.revise(edits, func(e *edit, h *history) bool {
			if (e.fate == pending || e.fate == sentPlain) && !what.Copy.SameAt(what.Stored, e.part) {
				*e = edit{part: e.part, at: e.at, fate: fateAfter[what.By], by: event.At, guessed: e.guessed}
				h.sentPlain = h.sentPlain || what.By != trace.ByGet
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
		return t.revise(edits, func(e *edit, h *history) bool {
			if e.part.Under(what.Part) {
				h.needless = h.needless || what.Stored
				return false
			}
			if e.fate == pending {
				e.beside = what.Part
			}
			return true
		})
	case trace.Fail:
		return t.fail(edits)
	case trace.Write:
		if string(what.Step.Object) == t.r.Primary {
			return t.pass(edits, func(*edit) bool { return true })
		}
	case trace.Took:
		// An edit that repeats what the pass has stored is no difference, so no Unchanged names it.
		for _, o := range what.Provenance.Only(trace.FromUnchanged) {
			edits = t.pass(edits, func(e *edit) bool { return o.Path != nil && e.part.Under(o.Path) })
		}
		if what.Provenance.Kinds()&trace.FromFailure != 0 {
			edits = t.fail(edits)
		}
		// The program may never take this edge after the edit:
		//
		//	if changes > 0 {
		//		err = r.Status().Update(ctx, w)
		if what.Provenance.Kinds()&trace.FromLost != 0 && len(edits) > 0 {
			if guessesRound(what, t.writes) && (what.Branch.Rejoins() || what.Branch.DidOn(1-what.Edge)&trace.Works == 0) {
				edits = t.excuse(edits, func(e *edit) bool { return e.fate != overwritten })
			}
			return t.guess(edits)
		}
	case trace.Escape, trace.Lend:
		return t.excuse(edits, func(e *edit) bool { return e.fate != overwritten })
	case trace.SetUnknownCondition:
		return t.excuse(edits, func(e *edit) bool { return e.fate != pending && e.part.IsCondition() })
	case trace.FillMap:
		// Keys are not followed, so a copy from before this would seem to hold the same as one from after:
		//
		//	w.Status.Counts = map[string]int{}
		//	base := w.DeepCopy()
		//	w.Status.Counts[name]++
		return t.excuse(edits, func(e *edit) bool { return e.part.Name == what.Field.Name })
	}
	return edits
}

// A statusWrite is that of one event. Many edits are of the same few parts, so it keeps what it does to each.
type statusWrite struct {
	trace.WriteStatus
	at       trace.Site
	outcomes map[*trace.Path]outcome
}

type outcome struct{ inBase, changes bool }

func (w *statusWrite) outcomeOf(part *trace.Path) outcome {
	o, known := w.outcomes[part]
	if !known {
		o = outcome{inBase: statusedit.InBase(w.WriteStatus, part), changes: !w.After.SameAt(w.Before, part)}
		w.outcomes[part] = o
	}
	return o
}

// survives takes an edit through a status write, and reports whether it is still not stored.
func (w *statusWrite) survives(e *edit, h *history) bool {
	switch {
	case e.fate == overwritten:
		return true
	case e.fate == pending && w.outcomeOf(e.part).inBase:
		e.fate, e.by = inBase, w.Patch.BaseAt
		return true
	case e.fate == pending && w.Patch != nil, w.outcomeOf(e.part).changes:
		// Whether a patch holds a field is only known of what has not been joined, so it is taken to.
		if h.saved = true; len(h.savedBy) == 0 || h.savedBy[len(h.savedBy)-1] != w.at {
			h.savedBy = append(h.savedBy, w.at) // a repeat does no harm, and a search for one would be cubic in all
		}
		return false
	case e.fate != pending && e.fate != inBase:
		e.fate = overwritten
	}
	// A pending one is in another copy, or these paths were joined with some on which it was stored already.
	e.passed = true
	return true
}
