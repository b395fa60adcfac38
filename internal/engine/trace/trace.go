package trace

import (
	"iter"
	"reflect"
	"slices"
)

// A Trace is the record of one run from one function. Its events form a graph: paths share the events
// from before they forked, and those from after they were joined.
type Trace struct {
	// Events are in the order of recording, so each comes after those that lead to it, loops aside.
	Events   []*Event
	Branches []*Branch
	Steps    []*Step
	// Contexts are the calls that were entered, in order.
	Contexts []*Context
	Excepted []Excepted

	byKind     map[reflect.Type][]*Event
	successors func() *Successors
}

// All yields the events of one kind on any path, also on those that reach no exit.
func All[W What](t *Trace) iter.Seq2[*Event, W] {
	return func(yield func(*Event, W) bool) {
		for _, e := range t.byKind[reflect.TypeFor[W]()] {
			if !yield(e, e.What.(W)) {
				return
			}
		}
	}
}

// Is reports whether an event is of one kind.
func Is[W What](e *Event) bool {
	_, ok := e.What.(W)
	return ok
}

// Has reports whether any path has an event of one kind.
func Has[W What](t *Trace) bool { return len(t.byKind[reflect.TypeFor[W]()]) > 0 }

// Fold carries a set of facts along every path, and returns those that reach each exit. Where paths
// meet their sets are united, so a fact that arrives holds on some path. For one that must hold on all,
// carry its opposite from the start.
//
// step returns the facts after an event, and must not change the slice that it is given. It is also
// called for paths that reach no exit, and in a loop again whenever more facts arrive.
func Fold[F comparable](r *Reconciler, start []F, step func([]F, *Event) []F) iter.Seq2[*Exit, []F] {
	after := make([][]F, len(r.Events))
	// A round computes the events whose predecessors changed in it or, around a loop, in the round before.
	changedIn := make([]int32, len(r.Events))
	for round, again := int32(1), true; again; round++ {
		again = false
		for i, e := range r.Events {
			facts, stale := start, round == 1
			if e.prev != nil {
				facts, stale = after[e.prev.index], stale || changedIn[e.prev.index] == round
			}
			if e.also != nil {
				for _, other := range *e.also {
					facts, stale = Union(facts, after[other.index]), stale || changedIn[other.index] >= round-1
					again = again || round == 1 && other.index >= e.index
				}
			}
			if !stale {
				continue
			}
			if e.What != nil {
				facts = step(facts, e)
			}
			if round == 1 {
				after[i], changedIn[i] = facts, round
			} else if all := Union(after[i], facts); len(all) > len(after[i]) {
				after[i], changedIn[i], again = all, round, true
			}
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

// Behind reports whether every path to an event has one that matches. It serves a run that is still going on;
// afterwards [Fold] answers for all exits at once.
func (e *Event) Behind(matches func(*Event) bool) bool {
	seen := map[*Event]bool{e: true}
	for todo := []*Event{e}; len(todo) > 0; {
		e, todo = todo[len(todo)-1], todo[:len(todo)-1]
		if matches(e) {
			continue
		} else if e.prev == nil {
			return false
		}
		for p := range e.predecessors {
			if !seen[p] {
				seen[p], todo = true, append(todo, p)
			}
		}
	}
	return true
}

// Union returns a followed by the elements of b that it lacks. It changes neither.
func Union[T comparable](a, b []T) []T {
	if len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0]) {
		return a
	}
	a = slices.Clip(a)
	if len(b) > longSet {
		return unionOfLong(a, b)
	}
	for i, x := range b {
		// Lists that grew from one another mostly agree in place.
		if (i >= len(a) || a[i] != x) && !slices.Contains(a, x) {
			a = append(a, x)
		}
	}
	return a
}

// longSet is the length past which a search for each element costs more than a map.
const longSet = 32

func unionOfLong[T comparable](a, b []T) []T {
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	if same == len(b) {
		return a
	}
	has := make(map[T]bool, len(a)-same)
	for _, x := range a[same:] {
		has[x] = true
	}
	for _, x := range b[same:] {
		if !has[x] { // nor is it among those that they share, as b is a set
			a, has[x] = append(a, x), true
		}
	}
	return a
}

// With returns a set with one more element, unless it has that. It does not change the set.
func With[T comparable](set []T, x T) []T {
	if slices.Contains(set, x) {
		return set
	}
	return append(slices.Clip(set), x)
}

// Without returns a set less some of its elements. It does not change the set.
func Without[T comparable](set []T, drop func(T) bool) []T {
	if !slices.ContainsFunc(set, drop) {
		return set
	}
	return slices.DeleteFunc(slices.Clone(set), drop)
}

// Record is the engine's. It adds an event after prev, which is nil at the start of a path.
func (t *Trace) Record(prev *Event, e Event) *Event {
	e.index, e.prev = int32(len(t.Events)), prev
	if t.Events = append(t.Events, &e); t.byKind == nil {
		t.byKind = map[reflect.Type][]*Event{}
	}
	if kind := reflect.TypeOf(e.What); kind != nil {
		t.byKind[kind] = append(t.byKind[kind], &e)
	}
	return &e
}

// Join is the engine's. It returns an event that the paths through either of two lead to.
func (t *Trace) Join(a, b *Event) *Event {
	if a == b {
		return a
	}
	join := t.Record(a, Event{})
	join.Admit(b)
	return join
}

// Admit is the engine's. It makes other lead to a join too, as the end of a loop leads to its head.
func (e *Event) Admit(other *Event) {
	if e.also == nil {
		e.also = new([]*Event)
	}
	*e.also = append(*e.also, other)
}
