package trace

import "github.com/reconcilelint/reconcilelint/internal/engine/ir"

// Successors is the graph of a trace's events, turned round so that it can be searched forwards. Since paths
// share what follows a join, a search finds all that a path can come to, and perhaps more.
type Successors struct {
	events, starts []*Event
	next           [][]int32
}

// An EventSet holds events of one trace.
type EventSet struct{ bits ir.Bits }

// Has reports whether an event is in the set.
func (s EventSet) Has(e *Event) bool { return s.bits.Has(e.index) }

// Successors returns the graph of a finished trace.
func (t *Trace) Successors() *Successors {
	g := &Successors{events: t.Events, next: make([][]int32, len(t.Events))}
	for _, e := range t.Events {
		if e.prev == nil {
			g.starts = append(g.starts, e)
		} else {
			g.next[e.prev.index] = append(g.next[e.prev.index], e.index)
		}
		if e.also != nil {
			for _, other := range *e.also {
				g.next[other.index] = append(g.next[other.index], e.index)
			}
		}
	}
	return g
}

// After returns the given events, and those that follow one of them on a path with no event to avoid.
func (g *Successors) After(from []*Event, avoid func(*Event) bool) EventSet {
	seen := EventSet{ir.NewBits(len(g.next))}
	todo := make([]int32, len(from))
	for i, e := range from {
		todo[i] = e.index
		seen.bits.Add(e.index)
	}
	for len(todo) > 0 {
		last := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		for _, next := range g.next[last] {
			if !seen.bits.Has(next) && !avoid(g.events[next]) {
				seen.bits.Add(next)
				todo = append(todo, next)
			}
		}
	}
	return seen
}

// Avoiding returns the events that a pass can come to without one to avoid.
func (g *Successors) Avoiding(avoid func(*Event) bool) EventSet { return g.After(g.starts, avoid) }
