package trace

import (
	"slices"
	"sync"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
)

// Successors is the graph of a trace's events, turned round so that it can be searched forwards. Since paths
// share what follows a join, a search finds all that a path can come to, and perhaps more.
type Successors struct {
	events, starts []*Event
	// The events that follow event i are next[first[i]:first[i+1]].
	first, next []int32
}

// An EventSet holds events of one trace.
type EventSet struct{ bits ir.Bits }

// Has reports whether an event is in the set.
func (s EventSet) Has(e *Event) bool { return s.bits.Has(e.index) }

// Close is the engine's. It says that nothing more is recorded, so that the rules can share one graph.
func (t *Trace) Close() {
	events := t.Events
	t.successors = sync.OnceValue(func() *Successors { return newSuccessors(events) })
}

// Successors returns the graph of the events so far.
func (t *Trace) Successors() *Successors {
	if t.successors != nil {
		return t.successors()
	}
	return newSuccessors(t.Events)
}

func newSuccessors(events []*Event) *Successors {
	g := &Successors{events: events, first: make([]int32, len(events)+1)}
	for _, e := range events {
		if e.prev == nil {
			g.starts = append(g.starts, e)
		}
		for before := range e.predecessors {
			g.first[before.index+1]++
		}
	}
	for i := range events {
		g.first[i+1] += g.first[i]
	}
	g.next = make([]int32, g.first[len(events)])
	free := slices.Clone(g.first)
	for _, e := range events {
		for before := range e.predecessors {
			g.next[free[before.index]] = e.index
			free[before.index]++
		}
	}
	return g
}

func (e *Event) predecessors(yield func(*Event) bool) {
	if e.prev != nil && !yield(e.prev) || e.also == nil {
		return
	}
	for _, other := range *e.also {
		if !yield(other) {
			return
		}
	}
}

func (g *Successors) following(event int32) []int32 { return g.next[g.first[event]:g.first[event+1]] }

// Next returns the events that directly follow one.
func (g *Successors) Next(e *Event) []*Event {
	next := make([]*Event, len(g.following(e.index)))
	for i, index := range g.following(e.index) {
		next[i] = g.events[index]
	}
	return next
}

// After returns the given events, and those that follow one of them on a path with no event to avoid.
func (g *Successors) After(from []*Event, avoid func(*Event) bool) EventSet {
	return g.search(from, func(event int32) bool { return avoid(g.events[event]) })
}

// Avoiding returns the events that a pass can come to without one to avoid.
func (g *Successors) Avoiding(avoid func(*Event) bool) EventSet { return g.After(g.starts, avoid) }

// Except is [Successors.Avoiding] for a list of events. It is several times faster, as it looks at none.
func (g *Successors) Except(events []*Event) EventSet {
	avoid := ir.NewBits(len(g.events))
	for _, e := range events {
		avoid.Add(e.index)
	}
	return g.search(g.starts, avoid.Has)
}

func (g *Successors) search(from []*Event, avoid func(int32) bool) EventSet {
	seen := EventSet{ir.NewBits(len(g.events))}
	todo := make([]int32, len(from))
	for i, e := range from {
		todo[i] = e.index
		seen.bits.Add(e.index)
	}
	for len(todo) > 0 {
		last := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		for _, next := range g.following(last) {
			if !seen.bits.Has(next) && !avoid(next) {
				seen.bits.Add(next)
				todo = append(todo, next)
			}
		}
	}
	return seen
}

// ComesTo reports whether a pass can come to one of some events without one to avoid. It searches backwards, and
// stops at the first path.
func (g *Successors) ComesTo(events []*Event, avoid func(*Event) bool) bool {
	seen := ir.NewBits(len(g.events))
	for todo := slices.Clone(events); len(todo) > 0; {
		e := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		if e.prev == nil {
			return true
		} else if seen.Has(e.index) || avoid(e) {
			continue
		}
		seen.Add(e.index)
		if e.also != nil {
			todo = append(todo, *e.also...)
		}
		todo = append(todo, e.prev) // it is recorded first, and so leads out of a loop
	}
	return false
}
