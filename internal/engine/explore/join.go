package explore

import "slices"

// A joiner makes the state a stand for the paths of b too.
type joiner struct {
	r    *run
	a, b *state
	// grew is set if the result says less than a did.
	grew bool
	// untied holds the conditions that a flag no longer tells of.
	untied []*node
	// joined holds the fields that have been joined.
	joined []joinedField
	// inPrimary is set while a copy of the primary, or of a part of it, is being joined.
	inPrimary bool
}

type joinedField struct{ a, b, out *value }

// join widens a to cover b, and reports whether it did not already.
func (r *run) join(a, b *state) bool {
	j := joiner{r: r, a: a, b: b, joined: r.joinedFields[:0]}
	for i, reg := range a.registers {
		a.registers[i].v = j.value(reg.v, b.get(reg.id))
	}
	j.control(&a.frame, &b.frame)
	j.heap()
	j.ledger()
	if a.ret != nil && b.ret != nil {
		a.ret = j.value(a.ret, b.ret)
	} else {
		a.ret = nil
	}
	// Values are joined by what each side knew, so the facts go last.
	a.facts = joinFacts(a.facts, b.facts)
	for _, element := range j.untied {
		a.learn(fact{node: element, kind: fOpaque})
	}
	a.edits = unionOf(a.edits, b.edits, &j.grew)
	a.written = unionOf(a.written, b.written, &j.grew)
	var ignored bool
	a.statusWrites = unionOf(a.statusWrites, b.statusWrites, &ignored)
	r.joinedFields = j.joined
	return j.grew
}

func unionOf[T comparable](a, b []T, grew *bool) []T {
	if len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0]) {
		return a
	}
	a = slices.Clip(a)
	for i, x := range b {
		// Lists that grew from one another mostly agree in place.
		if (i >= len(a) || a[i] != x) && !slices.Contains(a, x) {
			a, *grew = append(a, x), true
		}
	}
	return a
}

func (j *joiner) ledger() {
	l, b := &j.a.ledger, &j.b.ledger
	if l.stored != nil && b.stored != nil {
		l.stored = j.value(l.stored, b.stored)
	}
	if l.sameGeneration != b.sameGeneration {
		l.sameGeneration = maybe
	}
	if l.deleting != b.deleting {
		l.deleting = maybe
	}
	if l.writeAt == nil {
		l.writeAt = b.writeAt
	}
	if l.cause != nil && b.cause != nil && (l.cause != b.cause || len(b.others) > 0) {
		var grew bool
		l.others = unionOf(unionOf(l.others, []*cause{b.cause}, &grew), b.others, &grew)
	}
	if !l.confirmedAt.valid() {
		l.confirmedAt = b.confirmedAt
	}
	l.stepsSince = max(l.stepsSince, b.stepsSince)
	l.changed = l.changed || b.changed
	l.compared = l.compared || b.compared
	l.singled, l.forgiven = l.singled || b.singled, l.forgiven || b.forgiven
}

// control joins all of a frame but its registers.
func (j *joiner) control(a, b *frame) {
	a.decisions = joinDecisions(a.decisions, b.decisions)
	a.defers = j.defers(a.defers, b.defers)
	if b.wrote == nil {
		a.wrote = nil
	}
	if b.complaint == nil {
		a.complaint = nil
	}
	a.caller = j.caller(a.caller, b.caller)
}

// caller joins two frozen frames. It returns a itself, with its digest, if that covers b.
func (j *joiner) caller(a, b *frame) *frame {
	if a == b || a == nil || b == nil {
		return a
	}
	f, changed := *a, false
	for i, reg := range a.registers {
		if v := j.value(reg.v, b.get(reg.id)); v != reg.v {
			if !changed {
				f.registers, changed = slices.Clone(a.registers), true
			}
			f.registers[i].v = v
		}
	}
	j.control(&f, b)
	if !changed && f.decisions == a.decisions && f.defers == a.defers && f.wrote == a.wrote && f.complaint == a.complaint && f.caller == a.caller {
		return a
	}
	f.digest = nil
	return new(f)
}

// defers keeps the calls that both have deferred. The others have nothing to do with status, or
// the states would not be joined.
func (j *joiner) defers(a, b *deferred) *deferred {
	if a == b || a == nil {
		return a
	}
	for other := b; other != nil; other = other.prev {
		if other.at == a.at {
			return &deferred{j.defers(a.prev, other.prev), a.at, j.values(a.args, other.args)}
		}
	}
	return j.defers(a.prev, b)
}

func joinDecisions(a, b *decision) *decision {
	switch {
	case a == b:
		return a
	case a == nil || b == nil:
		return nil
	case a.target() > b.target():
		return joinDecisions(a.prev, b)
	case a.target() < b.target():
		return joinDecisions(a, b.prev)
	}
	d := *a
	d.prev, d.clues = joinDecisions(a.prev, b.prev), a.clues.join(b.clues)
	if b.complaint == nil {
		d.complaint = nil
	}
	if b.wrote == nil {
		d.wrote = nil
	}
	if d.prev == a.prev && d.complaint == a.complaint && d.wrote == a.wrote && slices.Equal(d.clues, a.clues) {
		return a
	}
	return new(d)
}

func (j *joiner) heap() {
	a, b := j.a.heap, j.b.heap
	if slices.EqualFunc(a, b, func(x, y cell) bool { return x.root == y.root }) {
		for i, c := range a {
			if v := j.value(c.v, b[i].v); v != c.v {
				j.a.writableHeap()[i].v = v
			}
		}
		return
	}
	out := make([]cell, 0, max(len(a), len(b))+2)
	// A variable that only one side has is either out of the other's reach or untouched there.
	alone := func(c cell, first bool) cell {
		switch {
		case c.root.initial == nil:
		case first:
			c.v = j.value(c.v, c.root.initial)
		default:
			c.v = j.value(c.root.initial, c.v)
		}
		return c
	}
	for len(a) > 0 || len(b) > 0 {
		switch {
		case len(b) == 0 || len(a) > 0 && a[0].root.id < b[0].root.id:
			out, a = append(out, alone(a[0], true)), a[1:]
		case len(a) == 0 || b[0].root.id < a[0].root.id:
			out, b = append(out, alone(b[0], false)), b[1:]
		default:
			out = append(out, cell{a[0].root, j.value(a[0].v, b[0].v)})
			a, b = a[1:], b[1:]
		}
	}
	j.a.heap, j.a.ownsHeap = out, true
}
