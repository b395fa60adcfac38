package explore

import (
	"fmt"
	"slices"
)

// A level is how finely states are told apart.
type level int

const (
	fine   level = iota // by every constant, pointer and error that is still needed
	medium              // by flags and errors
	coarse              // by the ledger, the copies of the primary and whether each error is nil
	levels
)

// How many states that agree at the coarse level may stay apart at each finer one.
const (
	maxFine   = 4
	maxMedium = 8
	// room is shared among the coarse groups: the more there are, the fewer states each keeps.
	room = 96
	// maxCauses is how many states may meet before those that differ only in their cause are joined.
	maxCauses = 24
	// maxSettled is how many may meet in deferred code before they are joined whatever conditions they set.
	maxSettled = 96
)

// merge joins the states that need not stay apart.
func (r *run) merge(at site, states []*state) []*state { return r.mergeFrom(fine, at, states) }

// mergeFrom is merge for states that are not told apart more finely than at a level.
func (r *run) mergeFrom(finest level, at site, states []*state) []*state {
	if len(states) < 2 {
		return states
	}
	r.steps += len(states)
	keys := make([]hash, len(states))
	type variety struct{ fine, medium int }
	groups := map[uint64]variety{}
	seen := map[uint64]struct{}{}
	for i, s := range states {
		k := r.keys(s, len(states) > maxCauses || r.brief)
		keys[i] = k
		g := groups[k[coarse]]
		if _, ok := seen[k[fine]]; !ok {
			seen[k[fine]] = struct{}{}
			g.fine++
		}
		if _, ok := seen[k[medium]+1]; !ok {
			seen[k[medium]+1] = struct{}{}
			g.medium++
		}
		groups[k[coarse]] = g
	}
	share := room / len(groups)
	if r.budget == 0 {
		share /= 4 // this is the last try
	}
	if r.brief {
		finest = max(finest, medium)
	}
	index := map[uint64]int{}
	out := make([]*state, 0, len(states))
	for i, s := range states {
		g, l := groups[keys[i][coarse]], fine
		if g.medium > max(2, min(maxMedium, share)) {
			l = coarse
		} else if g.fine > min(maxFine, share) {
			l = medium
		}
		l = max(l, finest)
		if j, ok := index[keys[i][l]]; ok {
			r.join(out[j], s)
		} else {
			index[keys[i][l]] = len(out)
			out = append(out, s)
		}
	}
	if len(out) > maxSettled && slices.ContainsFunc(out, func(s *state) bool { return s.cause != nil && !s.blended }) && at.ctx.deferred {
		for _, s := range out {
			s.blended = s.cause != nil
		}
		return r.merge(at, out)
	}
	if len(out) > maxStates {
		panic(limit{at, fmt.Sprintf("more than %d kinds of path at one point", maxStates)})
	}
	return out
}
