package explore

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// An edit is a change to a part of the primary's status that has not been stored.
type edit struct {
	part *node
	at   site
	loss loss
	by   site // what lost it
	// uncovered is set if the path has skipped a write for a comparison of something else.
	uncovered bool
}

// A loss is how an edit came to nothing.
type loss uint8

const (
	pending     loss = iota
	refetched        // a Get replaced it
	replaced         // the reply to a plain Update or Patch replaced it
	sentPlain        // it was sent with a plain Update, and is still in memory
	overwritten      // it was replaced, and a status write then went without it
	inBase           // a patch's base already had it
)

// noteEdits compares a part of the primary before and after a store.
func (r *run) noteEdits(s *state, part *node, before, after *value, at site) {
	switch {
	case r.same(before, after):
	case part == r.object:
		r.noteEdits(s, r.status, r.selectField(before, "Status", statusField), r.selectField(after, "Status", statusField), at)
	case part == r.conditions:
		r.noteConditionEdits(s, r.asList(before), r.asList(after), at)
	case r.tracksBelow(part) && structLike(after) || after.kind == kStruct && after.node == part:
		// A status that is put back, or carried over to a fresh copy, was edited where it came from.
		carried := after.base() == part
		if carried {
			r.restoreEdits(s, part)
			outer := r.carrying
			r.carrying = true
			defer func() { r.carrying = outer }()
		}
		r.noteParts(s, part, before, after, at)
	default:
		if r.tracksBelow(part) {
			r.escape(s, at, "is given a status that is not followed")
		}
		r.noteFieldEdit(s, part, r.deref(s, after), at)
	}
}

// noteParts is noteEdits for each field of a struct.
func (r *run) noteParts(s *state, part *node, before, after *value, at site) {
	names := fieldNames(before, after)
	for _, tracked := range []*node{r.conditions, r.observed, r.topField} {
		if tracked != nil && tracked != part && tracked.under(part) {
			names = append(names, tracked.pathFrom(part, nil)[0].name)
		}
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		r.noteEdits(s, r.child(part, name, nil), r.selectField(before, name, nil), r.selectField(after, name, nil), at)
	}
}

func (r *run) tracksBelow(part *node) bool {
	return part == r.status || part != r.conditions && r.conditions.under(part) && r.shape.Conditions != nil ||
		r.observed != nil && r.observed != part && r.observed.under(part)
}

func (r *run) noteFieldEdit(s *state, part *node, v *value, at site) {
	if v.is(part) {
		// The old value is put back.
		s.dropEdits(part)
		if part == r.observed && s.bumpAt != nil && !r.carrying {
			s.bumpAt = nil
			r.noteIntent(at, "the old generation is put back")
		}
		return
	}
	if v.is(r.generation) && r.observed == nil && r.otherGenerationField == nil {
		r.otherGenerationField = part
	}
	if !r.carrying {
		r.noteFieldWrite(part, s.resolve(v), at)
	}
	switch part {
	case r.observed:
		if v.is(r.generation) {
			r.noteBump(s, v, at)
		}
	case r.topField:
		state := r.fieldState(s, v)
		r.noteTopEdit(s, state, at)
		if state == lowered {
			return
		}
		fallthrough
	default:
		// Memory may only be catching up with what has been stored through another copy.
		if s.stored == nil || !r.same(r.deref(s, r.part(r.storedStatus(s), part)), v) {
			r.addEdit(s, part, at)
		}
	}
}

// bump assigns the generation field, given the address of a copy of a part that contains it.
func (r *run) bump(s *state, addr, whole *node, at site) {
	for _, step := range r.observed.pathFrom(whole, nil) {
		addr = r.child(addr, step.name, step.field)
	}
	v := symbol(r.generation).clone()
	v.at = &at
	r.store(s, addr, v, at)
}

func (r *run) noteBump(s *state, v *value, at site) {
	s.bumpAt = &at
	if v.at != nil {
		s.bumpAt = v.at
	}
	if r.carrying {
		return
	}
	r.reach(s, at, mBump)
	r.observeBump(s, *s.bumpAt)
}

func (r *run) noteTopEdit(s *state, state trace.ReadyState, at site) {
	s.memoryTop = state
	if state != lowered {
		s.loweredAt = nil
	} else if s.loweredAt == nil || !r.carrying {
		s.loweredAt = new(at)
	}
	if r.carrying {
		return
	}
	states := ir.False | ir.Unknown
	if state == raised || state == trace.ReadyComputed {
		states = ir.True
		r.reach(s, at, mRaise)
		r.raises = appendNew(r.raises, at)
	}
	r.mark(at, mEdit)
	for ; at.ctx != nil; at = at.ctx.call {
		at.ctx.topSet |= states
	}
}

func (r *run) noteConditionEdits(s *state, before, after *list, at site) {
	if after.blurred && !before.blurred || after.base != nil && after.base != r.conditions && after.base != before.base {
		r.unknownWrite = true
		r.mark(at, mEdit)
		if !s.silent() {
			r.addGap(trace.GapEscape, at, "a condition is written whose type is not a constant")
		}
	}
	reset := after.base == nil && before.base != nil
	names := entryNames(before, after)
	if reset && r.top != "" && !slices.Contains(names, r.top) {
		names = append(names, r.top)
	}
	for _, name := range names {
		e := after.entry(name)
		if old := before.entry(name); e.same(old) && (!reset || name != r.top) || !isConstantType(name) {
			continue
		}
		part := r.child(r.conditions, elementName(name), nil)
		if e.set == 0 {
			s.dropEdits(part)
			continue
		}
		if !r.carrying {
			r.observeConditionWrite(s, r.settle(s, before, name), e, reset, at)
		}
		if name == r.top {
			r.observeSummary(s, before, e, at)
			if r.noteTopEdit(s, entryState(e), at); entryState(e) == lowered {
				r.markEdited(at, part)
				continue
			}
		}
		if e.set != ir.Absent || e.edited != nil {
			r.addEdit(s, part, at)
		}
	}
}

func (r *run) addEdit(s *state, part *node, at site) {
	if r.carrying {
		return
	}
	r.mark(at, mEdit)
	r.markEdited(at, part)
	for _, e := range s.edits {
		if e.part.under(part) && (e.loss == refetched || e.loss == replaced) {
			r.putBack[e.at] = true
		}
	}
	s.dropEdits(part)
	s.edits = append(slices.Clip(s.edits), r.internEdit(edit{part: part, at: at}))
}

func (r *run) internEdit(e edit) *edit { return memo(r.edits, e, func(e edit) *edit { return &e }) }

// reviseEdits replaces each edit by what a function makes of it.
func (r *run) reviseEdits(s *state, revise func(edit) edit) {
	shared := true
	for i, e := range s.edits {
		if revised := revise(*e); revised != *e {
			if shared {
				s.edits, shared = slices.Clone(s.edits), false
			}
			s.edits[i] = r.internEdit(revised)
		}
	}
}

// dropEdits forgets the edits of a part that turned out to hold that value already.
func (s *state) dropEdits(part *node) {
	if slices.ContainsFunc(s.edits, func(e *edit) bool { return e.part.under(part) }) {
		s.edits = slices.DeleteFunc(slices.Clone(s.edits), func(e *edit) bool { return e.part.under(part) })
	}
}

func (r *run) restoreEdits(s *state, part *node) {
	r.reviseEdits(s, func(e edit) edit {
		if e.part.under(part) && e.loss != pending && e.loss != overwritten {
			return edit{part: e.part, at: e.at}
		}
		return e
	})
}

// holds reports whether two statuses certainly have the same value at a part.
func (r *run) holds(a, b *value, part *node) bool {
	if isElement(part.name) {
		x, y := r.asList(r.part(a, part.parent)), r.asList(r.part(b, part.parent))
		return !x.blurred && !y.blurred && x.base == y.base && x.entry(elementType(part.name)).same(y.entry(elementType(part.name)))
	}
	return r.same(r.part(a, part), r.part(b, part))
}

// loseEdits marks the edits that a copy's status has and the stored one lacks.
func (r *run) loseEdits(s *state, status *value, by site, how loss) {
	for _, write := range s.statusWrites {
		r.writesBefore[by] = appendNew(r.writesBefore[by], write)
	}
	stored := r.storedStatus(s)
	r.reviseEdits(s, func(e edit) edit {
		if (e.loss == pending || e.loss == sentPlain) && !r.holds(status, stored, e.part) {
			e.loss, e.by = how, by
			r.sentPlain[e.at] = r.sentPlain[e.at] || how != refetched
		}
		return e
	})
}

// refresh replaces a copy of the primary with what is stored.
func (r *run) refresh(s *state, addr *node, at site, update bool) {
	if r.load(s, addr).base() == r.object {
		how := refetched
		if update {
			how = replaced
		}
		r.loseEdits(s, r.statusAt(s, addr), at, how)
	}
	r.put(s, addr, s.stored)
}
