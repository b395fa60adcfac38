package explore

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
)

// writeStatus stores a status.
func (r *run) writeStatus(s *state, status *value, at site) {
	before := r.storedStatus(s)
	if status.base() != r.status {
		// A status built from nothing was not seen being edited.
		r.noteEdits(s, r.status, before, status, at)
	}
	r.writesStatus, r.writes = true, appendNew(r.writes, at)
	r.reach(s, at, mWrite)
	s.writeAt, s.statusWrites = &at, appendNew(slices.Clip(s.statusWrites), at)
	s.changed = s.changed || !r.same(before, status)
	s.stored = r.withField(s.stored, "Status", status)

	var left []*edit
	for _, e := range s.edits {
		switch {
		case e.loss == overwritten || e.loss == inBase && r.holds(status, before, e.part):
			left = append(left, e)
		case (e.loss == refetched || e.loss == replaced || e.loss == sentPlain) && r.holds(status, before, e.part):
			lost := *e
			lost.loss = overwritten
			left = append(left, r.internEdit(lost))
		case e.loss == pending && r.holds(status, before, e.part):
			left = append(left, e) // this is another copy
		default:
			r.save(e, at)
		}
	}
	s.edits = left
}

func (r *run) save(e *edit, by site) {
	r.saved[e.at], r.saves[e.at] = true, appendNew(r.saves[e.at], by)
}

// patchStatus stores what differs between a base and a status. A JSON merge patch replaces a list
// whole; patch helpers and server-side apply merge conditions by type.
func (r *run) patchStatus(s *state, base, status *value, byType bool, baseAt, at site) {
	stored := r.storedStatus(s)
	patched := r.patched(stored, base, status, r.status, byType)
	r.reviseEdits(s, func(e edit) edit {
		if e.loss == pending && base.kind != kZero && r.holds(base, status, e.part) && !r.holds(patched, status, e.part) && r.holds(patched, stored, e.part) {
			e.loss, e.by = inBase, baseAt
		}
		return e
	})
	if r.observed != nil && s.bumpAt != nil && r.part(base, r.observed).is(r.generation) {
		r.lateBases[*s.bumpAt] = baseAt
	}
	if status.base() != r.status && structLike(patched) {
		// A patch that is built from nothing was not seen being edited.
		r.noteParts(s, r.status, stored, patched, at)
	}
	// Whether a patch holds a field is only known of what has not been joined.
	s.edits = slices.DeleteFunc(slices.Clone(s.edits), func(e *edit) bool {
		if e.loss == pending {
			r.save(e, at)
		}
		return e.loss == pending
	})
	r.writeStatus(s, patched, at)
}

func (r *run) patched(stored, base, status *value, part *node, byType bool) *value {
	switch {
	case r.same(base, status):
		return stored
	case part == r.conditions && r.asList(base).mayBeSame(r.asList(status)) && !r.same(base, stored):
		return listValue(r.asList(stored).blur())
	case part == r.conditions && byType:
		from, to, out := r.asList(base), r.asList(status), r.asList(stored)
		if to.blurred || from.base != to.base {
			return status
		}
		for _, name := range entryNames(from, to) {
			if e := to.entry(name); !e.same(from.entry(name)) {
				out = out.with(e)
			}
		}
		return listValue(out)
	case status.kind == kStruct && structLike(base) && (base.base() == status.base() || status.node == nil && base.kind == kZero) && structLike(stored):
		for _, name := range fieldNames(base, status) {
			v := r.patched(r.selectField(stored, name, nil), r.selectField(base, name, nil), r.selectField(status, name, nil), r.child(part, name, nil), byType)
			stored = r.withField(stored, name, v)
		}
		return stored
	}
	return status
}

// deepEqual splits a state by whether two values are equal. Where they are, and one is the stored
// status, the other is as good as stored: that is "write unless unchanged".
func (r *run) deepEqual(s *state, x, y *value, at site) outcomes {
	part := r.comparedPart(x)
	if part == nil {
		part = r.comparedPart(y)
	}
	if r.same(x, y) {
		return certainly(s, true).with(0, clue{kind: cUnchanged, node: part, at: at})
	}
	if part == nil || s.stored == nil {
		if x.kind != kStruct && y.kind != kStruct && x.kind != kList && y.kind != kList {
			return r.equal(s, x, y, false, at).withBoth(flowingClues(x, y))
		}
		if s.stored != nil && r.derives(x) && r.derives(y) {
			return either(s).withBoth(clues{{kind: cCompared, at: at}})
		}
		return either(s).withBoth(flowingClues(x, y))
	}
	if part == r.object {
		part, x, y = r.status, r.selectField(x, "Status", statusField), r.selectField(y, "Status", statusField)
	}
	o := either(s)
	if !r.assumeEqual(o[0].s, part, x, y) {
		o[0].s = nil
	}
	return o.with(0, clue{kind: cUnchanged, node: part, at: at})
}

// derives reports whether a struct holds some part of the primary's status.
func (r *run) derives(v *value) bool {
	return r.comparedPart(v) != nil || v.kind == kStruct && slices.ContainsFunc(v.fields, func(f field) bool { return r.derives(f.v) })
}

// comparedPart returns the part of the primary that a value is a version of, or nil.
func (r *run) comparedPart(v *value) *node {
	if v.kind == kList && v.list.own {
		return r.conditions
	}
	if v.kind == kStruct {
		if state, ok := v.find("Status"); ok && v.fields[state].v.kind == kState && v.fields[state].v.items[0].list.own {
			return r.child(r.conditions, elementName(v.fields[state].v.text), nil)
		}
	}
	if base := v.base(); base != nil && base.root == r.object && (base == r.object || base.inStatus) {
		return base
	}
	return nil
}

// assumeEqual learns from two versions of a part being equal, and reports whether they can be.
func (r *run) assumeEqual(s *state, part *node, x, y *value) bool {
	if r.same(x, y) {
		return true
	}
	switch {
	case isElement(part.name):
		return r.assumeSameCondition(s, elementType(part.name), x, y)
	case part == r.conditions:
		a, b := r.asList(x), r.asList(y)
		if a.blurred != b.blurred {
			r.replaceStored(s, part, listValue(r.asList(r.part(r.storedStatus(s), part)).blur()))
		}
		names := entryNames(a, b)
		if a.base != b.base && r.top != "" {
			names = append(names, r.top)
		}
		for _, name := range names {
			if e, f := r.settle(s, a, name), r.settle(s, b, name); !e.same(f) && (e.flipped != f.flipped || !r.assumeSameEntry(s, e, f)) {
				return false
			}
		}
		return true
	case (x.kind == kStruct || y.kind == kStruct) && structLike(x) && structLike(y):
		names := fieldNames(x, y)
		if x.base() != y.base() && r.conditions != part && r.conditions.under(part) {
			names = append(names, r.conditions.pathFrom(part, nil)[0].name)
		}
		for _, name := range names {
			if !r.assumeEqual(s, r.child(part, name, nil), r.selectField(x, name, nil), r.selectField(y, name, nil)) {
				return false
			}
		}
		return true
	}
	r.markSaved(s, part)
	if y.is(part) {
		x, y = y, x
	}
	if part == r.observed && x.is(part) && r.deref(s, y).is(r.generation) {
		if s.sameGeneration == no {
			return false
		}
		s.sameGeneration = yes
		return true
	}
	if a, b := s.resolve(x), s.resolve(y); a.isConstant() && b.isConstant() && !sameConstant(a, b) {
		return false
	}
	if x.is(part) && r.part(r.storedStatus(s), part).is(part) {
		r.replaceStored(s, part, y)
	}
	return true
}

// assumeSameCondition is assumeEqual for a condition that a setter compares with its new value.
func (r *run) assumeSameCondition(s *state, name string, x, y *value) bool {
	if !isConstantType(name) {
		return true
	}
	a, b := r.selectField(x, "Status", nil), r.selectField(y, "Status", nil)
	if a.kind != kState {
		a, b = b, a
	}
	want := r.statesOf(s, b)
	if a.kind != kState {
		return true
	}
	if r.elementStates(s, a)&want == 0 {
		return false
	}
	r.narrow(s, a.items[0], name, want)
	r.reaffirm(s, name, want)
	r.markSaved(s, r.child(r.conditions, elementName(name), nil))
	return true
}

// assumeSameEntry is assumeEqual for two versions of one condition, of which the stored list may
// hold either.
func (r *run) assumeSameEntry(s *state, a, b entry) bool {
	both := (a.set | a.old) & (b.set | b.old)
	if both == 0 {
		return false
	}
	r.markSaved(s, r.child(r.conditions, elementName(a.name), nil))
	stored := r.asList(r.part(r.storedStatus(s), r.conditions))
	if stored.entry(a.name).same(b) {
		a, b = b, a
	} else if !stored.entry(a.name).same(a) {
		return true
	}
	if a.set == 0 {
		r.narrow(s, listValue(stored), a.name, both)
		// An earlier pass has stamped it with this generation.
		if b.stamp == yes && s.sameGeneration == maybe {
			s.sameGeneration = yes
		}
	}
	if b.set&both != 0 {
		b.set, b.old = b.set&both, b.old&both
		r.replaceStored(s, r.conditions, listValue(stored.with(b)))
	}
	return true
}

// reaffirm notes that a condition was about to be given the status that it has.
func (r *run) reaffirm(s *state, name string, states ir.States) {
	bad := states&ir.True == 0
	if isAbnormal(name) {
		bad = states == ir.True
	}
	if bad && r.top != "" && name != r.top && !r.topInputs[name] && !r.topInputs[anyType] && s.failing() {
		s.reaffirmed = true
	}
}

// markSaved notes that the edits of a part are what is stored already.
func (r *run) markSaved(s *state, part *node) {
	for _, e := range s.edits {
		if e.part.under(part) {
			r.needless[e.at] = true
		}
	}
	s.dropEdits(part)
}

func (r *run) replaceStored(s *state, part *node, v *value) {
	s.stored = r.replaced(s, s.stored, part.pathFrom(r.object, nil), v)
}

// unchangedBySet is the state in which a setter reports that it changed nothing, or nil.
func (r *run) unchangedBySet(s *state, before, after entry, own bool) *state {
	if (before.set|before.old)&after.set&ir.Present == 0 {
		return nil
	}
	s = s.fork()
	if own && s.stored != nil && !r.assumeSameEntry(s, before, after) {
		return nil
	}
	return s
}
