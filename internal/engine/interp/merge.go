package interp

import (
	"fmt"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// How many states that agree at the coarse level may stay apart at each finer one.
const (
	maxFine   = 4
	maxMedium = 8
	// room is shared among the coarse groups: the more there are, the fewer states each keeps.
	room = 96
	// crowd is how many states may meet before the [Pass] is asked for a less particular key.
	crowd = 24
	// maxErrors is how many errors a state is told apart by, once there is no room.
	maxErrors = 2
)

// merge joins the states that need not stay apart.
func (m *Machine) merge(at trace.Site, states []*State) []*State {
	return m.mergeFrom(sym.Fine, at, states)
}

// loosen joins, in a crowd, the states that differ only in which optional parts a list has, or in which of
// many independent steps have failed after the first.
func (m *Machine) loosen(by sym.Looseness, at trace.Site, states []*State) []*State {
	m.Steps += len(states)
	index, out := map[uint64]*State{}, states[:0]
	for _, s := range states {
		k := s.Keyer(s.Exempt())
		k.Looseness = by
		key := s.keyWith(k, true)
		if k.Errors > maxErrors {
			k = s.Keyer(s.Exempt())
			k.Looseness, k.FirstError = by, true
			key = s.keyWith(k, true)
		}
		if like := index[key[sym.Coarse]]; like != nil {
			j := like.Joiner(&s.Memory)
			j.Loose = by == sym.WithoutVariables && !like.Exempt()
			if like.joinWith(j, s); j.Dropped {
				like.escape(at, trace.Escape{How: "is held in too many ways to tell them apart", AtLimit: true})
			}
		} else {
			index[key[sym.Coarse]], out = s, append(out, s)
		}
	}
	return out
}

// mergeFrom is merge for states that are not told apart more finely than at a level.
func (m *Machine) mergeFrom(finest sym.Level, at trace.Site, states []*State) []*State {
	if len(states) < 2 {
		return states
	}
	m.Steps += len(states)
	keys := make([]sym.Hash, len(states))
	// variety counts, for each coarse group, its distinct keys at the finer levels.
	variety, seen := map[uint64][sym.Coarse]int{}, map[uint64]bool{}
	for i, s := range states {
		keys[i] = s.key(len(states) > crowd || m.Brief)
		counts := variety[keys[i][sym.Coarse]]
		for level := range sym.Coarse {
			if k := keys[i][level] + uint64(level); !seen[k] {
				seen[k] = true
				counts[level]++
			}
		}
		variety[keys[i][sym.Coarse]] = counts
	}
	share := room / len(variety)
	if m.Budget == 0 {
		share /= 4 // this is the last try
	}
	if m.Brief {
		finest = max(finest, sym.Medium)
	}
	index, out := map[uint64]*State{}, make([]*State, 0, len(states))
	for i, s := range states {
		level := finest
		if counts := variety[keys[i][sym.Coarse]]; counts[sym.Medium] > max(2, min(maxMedium, share)) {
			level = sym.Coarse
		} else if counts[sym.Fine] > min(maxFine, share) {
			level = max(level, sym.Medium)
		}
		if like := index[keys[i][level]]; like != nil {
			like.join(s)
		} else {
			index[keys[i][level]], out = s, append(out, s)
		}
	}
	if len(out) > room && m.Semantics.Coarsen(at, out) {
		return m.merge(at, out)
	}
	if len(variety) > room {
		out = m.loosen(sym.WithoutElements, at, out)
	}
	if len(out) > maxStates/4 && m.Budget == 0 && at.IsValid() {
		out = m.loosen(sym.WithoutVariables, at, out)
	}
	if len(out) > maxStates && m.Budget == 0 && at.IsValid() {
		// Nothing is claimed of paths on which the primary has escaped, so they can be joined.
		for _, s := range out {
			s.escape(at, trace.Escape{How: fmt.Sprintf("is not followed past a point that more than %d kinds of path come to", maxStates), AtLimit: true})
		}
		out = m.loosen(sym.WithoutVariables, at, out)
	}
	if len(out) > maxStates {
		panic(&Limit{at, fmt.Sprintf("more than %d kinds of path at one point", maxStates)})
	}
	return out
}

// key hashes a state, and drops the variables that it can no longer reach.
func (s *State) key(crowded bool) sym.Hash { return s.keyWith(s.Keyer(s.Exempt()), crowded) }

func (s *State) keyWith(k *sym.Keyer, crowded bool) sym.Hash {
	var h sym.Hash
	h.Add(1<<32, s.hashFrame(k, &s.Frame))
	for f, depth := s.Caller, uint64(2); f != nil; f, depth = f.Caller, depth+1 {
		h.Add(depth<<32, k.Frozen(&f.digest, func(k *sym.Keyer) sym.Hash { return s.hashFrame(k, f) }))
	}
	if s.Result != nil {
		h.Add(1, k.Value(s.Result))
	}
	h.Add(2, k.Heap())
	if s.machine.BySpec && !k.Exempt {
		h.Add(3, s.HashSpec())
	}
	h.Add(4, sym.UpTo(sym.Coarse, sym.Bits(s.Escaped, s.Terminal && !k.Exempt)))
	if h.Add(5, s.Pass.Key(s, k, crowded)); !s.initializing {
		k.Collect() // last, as the stored object may point to a variable too
	}
	return h
}

func (s *State) hashFrame(k *sym.Keyer, f *Frame) sym.Hash {
	var h sym.Hash
	for _, r := range f.registers {
		h.Add(uint64(r.id), k.Value(r.value))
	}
	for d := f.defers; d != nil; d = d.prev {
		// Code that only may reach the status keeps paths apart for as long as there is room.
		var part sym.Hash
		level := s.machine.matters(d)
		for i, arg := range d.args {
			part.Add(uint64(i), k.Value(arg))
		}
		clear(part[level+1:])
		part.Add(1<<10, sym.UpTo(level, uint64(d.at.Block)<<16+uint64(d.at.Index)))
		h.Add(0, part)
	}
	if f.Caught && !k.Exempt && k.Looseness == sym.Tight {
		h.Add(1<<33, sym.UpTo(sym.Coarse, 1))
	}
	for d := f.Decisions; d != nil && !k.Exempt; d = d.Prev {
		if step := d.Failed(); step != nil && !d.Weak {
			h.Add(1<<31, sym.UpTo(sym.Medium, uint64(step.Error.ID)))
			h.Add(1<<32, sym.UpTo(sym.Coarse, uint64(d.Target())))
		}
	}
	return h
}

// matters returns the coarsest level at which a deferred call tells states apart.
func (m *Machine) matters(d *deferred) sym.Level {
	call := d.at.Instruction().Call
	traits := call.Model.Effect.Traits()
	if fn := m.Code.Func(call.Name); fn != nil {
		traits |= fn.Traits
	}
	for _, arg := range d.args {
		if arg.Kind == sym.KindClosure && arg.Func != nil {
			traits |= arg.Func.Traits
		}
	}
	switch {
	case traits&touchesStatus != 0:
		return sym.Coarse
	case traits&ir.Forwards != 0:
		return sym.Medium
	}
	return sym.Fine
}

// DefersStatus reports whether a call that edits or writes a status has been deferred, in any frame.
func (s *State) DefersStatus() bool {
	for f := range s.Frames {
		for d := f.defers; d != nil; d = d.prev {
			if s.machine.matters(d) == sym.Coarse {
				return true
			}
		}
	}
	return false
}

// join widens a state to cover another, and reports whether it did not already.
func (s *State) join(other *State) bool { return s.joinWith(s.Joiner(&other.Memory), other) }

func (s *State) joinWith(j *sym.Joiner, other *State) bool {
	for i, r := range s.registers {
		s.registers[i].value = j.Value(r.value, other.Register(r.id))
	}
	s.joinControl(j, &other.Frame)
	j.Heap()
	s.Pass.Join(j, other.Pass)
	if s.Result != nil && other.Result != nil {
		s.Result = j.Value(s.Result, other.Result)
	} else {
		s.Result = nil
	}
	j.Finish()
	s.Compared, s.Matched, s.MatchedLate = s.Compared || other.Compared, s.Matched || other.Matched, s.MatchedLate || other.MatchedLate
	s.Last = s.machine.Trace.Join(s.Last, other.Last)
	return j.Grew
}

// joinControl joins all of a frame but its registers.
func (f *Frame) joinControl(j *sym.Joiner, other *Frame) {
	f.Decisions, f.defers = joinDecisions(f.Decisions, other.Decisions), joinDefers(j, f.defers, other.defers)
	f.wrote, f.logged = ifBoth(f.wrote, other.wrote), ifBoth(f.logged, other.logged)
	f.Caller = joinCallers(j, f.Caller, other.Caller)
}

// ifBoth keeps a witness of something only if the other paths have one too.
func ifBoth[T any](mine, other *T) *T {
	if other == nil {
		return nil
	}
	return mine
}

// joinCallers joins two frozen frames. It returns a itself, with its digest, if that covers b.
func joinCallers(j *sym.Joiner, a, b *Frame) *Frame {
	if a == b || a == nil || b == nil {
		return a
	}
	f, changed := *a, false
	for i, r := range a.registers {
		if v := j.Value(r.value, b.Register(r.id)); v != r.value {
			if !changed {
				f.registers, changed = slices.Clone(a.registers), true
			}
			f.registers[i].value = v
		}
	}
	f.joinControl(j, b)
	if !changed && f.Decisions == a.Decisions && f.defers == a.defers && f.wrote == a.wrote && f.logged == a.logged && f.Caller == a.Caller {
		return a
	}
	f.digest = nil
	return new(f)
}

// joinDefers keeps the calls that both have deferred. The others have nothing to do with status, or the
// states would not be joined.
func joinDefers(j *sym.Joiner, a, b *deferred) *deferred {
	if a == b || a == nil {
		return a
	}
	for other := b; other != nil; other = other.prev {
		if other.at == a.at {
			return &deferred{joinDefers(j, a.prev, other.prev), a.at, j.Values(a.args, other.args)}
		}
	}
	return joinDefers(j, a.prev, b)
}

func joinDecisions(a, b *Decision) *Decision {
	switch {
	case a == b || a == nil || b == nil:
		return ifBoth(a, b)
	case a.Target() > b.Target():
		return joinDecisions(a.Prev, b)
	case a.Target() < b.Target():
		return joinDecisions(a, b.Prev)
	}
	d := *a
	d.Prev, d.Provenance = joinDecisions(a.Prev, b.Prev), a.Provenance.Join(b.Provenance)
	d.Logged, d.Wrote = ifBoth(a.Logged, b.Logged), ifBoth(a.Wrote, b.Wrote)
	if d.Prev == a.Prev && d.Logged == a.Logged && d.Wrote == a.Wrote && slices.Equal(d.Provenance, a.Provenance) {
		return a
	}
	return new(d)
}
