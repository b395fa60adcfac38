package trace

import (
	"iter"
	"slices"
)

// Fold carries a set of facts along every path, and returns those that reach each exit. Where paths
// meet their sets are united, so a fact that arrives holds on some path. For one that must hold on all,
// carry its opposite from the start.
//
// step returns the facts after an event, and must not change the slice that it is given. It is also
// called for paths that reach no exit, and in a loop again whenever more facts arrive.
func Fold[F comparable](r *Reconciler, start []F, step func([]F, *Event) []F) iter.Seq2[*Exit, []F] {
	graph := r.Successors()
	after := make([][]F, len(r.Events))
	visited, settled := make([]bool, len(r.Events)), make([]bool, len(r.Events))
	unions := unions[F]{}
	// The earliest event that is not settled goes next, so a loop is done with before what follows it.
	for i := int32(0); int(i) < len(r.Events); i++ {
		if settled[i] {
			continue
		}
		settled[i] = true
		e, facts := r.Events[i], start
		if e.prev != nil {
			facts = after[e.prev.index]
		}
		if e.also != nil {
			for _, other := range *e.also {
				facts = unions.of(facts, after[other.index])
			}
		}
		if e.What != nil {
			facts = step(facts, e)
		}
		if visited[i] {
			if facts = unions.of(after[i], facts); len(facts) == len(after[i]) {
				continue
			}
		}
		after[i], visited[i] = facts, true
		for _, next := range graph.following(e.index) {
			settled[next], i = false, min(i, next-1)
		}
	}
	return func(yield func(*Exit, []F) bool) {
		for _, e := range r.Exits {
			if !yield(e, after[e.Last.index]) {
				return
			}
		}
	}
}

// unions remembers the unions of long sets. Most events pass their facts on as they are, so the same two meet
// again and again.
type unions[F comparable] map[[2]identity[F]][]F

func (u unions[F]) of(a, b []F) []F {
	if len(a) == 0 {
		return b
	} else if len(b) <= shortSet || len(a) == len(b) && &a[0] == &b[0] {
		return Union(a, b)
	}
	key := [2]identity[F]{{&a[0], len(a)}, {&b[0], len(b)}}
	all, ok := u[key]
	if !ok {
		if all = Union(a, b); len(all) > len(a) && slices.Equal(all, b) {
			all = b // whose unions may be known already
		}
		u[key] = all
	}
	return all
}

// An identity tells one slice from another without reading them.
type identity[F comparable] struct {
	first *F
	len   int
}

// Memoize returns a function that calls change once for each slice. It suits a step of a [Fold] that reads every
// fact, and does the same at many events.
func Memoize[F comparable](change func([]F) []F) func([]F) []F {
	known := map[identity[F]][]F{}
	return func(facts []F) []F {
		if len(facts) <= shortSet {
			return change(facts)
		}
		key := identity[F]{&facts[0], len(facts)}
		changed, ok := known[key]
		if !ok {
			changed = change(facts)
			known[key] = changed
		}
		return changed
	}
}

// shortSet is the length up to which a set is made faster than it is looked up.
const shortSet = 4
