package trace

import (
	"iter"
	"reflect"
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
