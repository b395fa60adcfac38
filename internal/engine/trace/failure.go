package trace

import "github.com/reconcilelint/reconcilelint/internal/engine/ir"

// Events that tell what becomes of an error.
type (
	// Recognize is a test that singles an error out, on the paths where that may hold: errors.Is, an
	// assertion, IsNotFound and the like.
	Recognize struct {
		event
		// Reasons are those for which the step may then have failed.
		Reasons ir.Reasons
	}

	// HandError gives an error to code that is not followed, and that may keep it.
	HandError struct{ event }

	// OverwriteError assigns nil to a variable that holds an error. Only variables whose address is taken are
	// seen, such as the results of a function that defers a call.
	OverwriteError struct {
		event
		Old *Error
	}
)

// DryRun comes before a write that the API server only validates.
type DryRun struct{ event }

// TestField compares a field of the primary's status, as the pass found it, with a constant.
type TestField struct {
	event
	Part  *Path
	With  Value
	Equal bool
}

// Before returns the events that match, and those that lead to one of them on a path with no event to avoid.
func (t *Trace) Before(matches, avoid func(*Event) bool) EventSet {
	seen := EventSet{ir.NewBits(len(t.Events))}
	var todo []*Event
	add := func(e *Event) {
		if !seen.Has(e) {
			if seen.bits.Add(e.index); !avoid(e) {
				todo = append(todo, e)
			}
		}
	}
	for _, e := range t.Events {
		if matches(e) {
			add(e)
		}
	}
	for len(todo) > 0 {
		e := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		for before := range e.predecessors {
			add(before)
		}
	}
	return seen
}

// EndsForGood reports whether an event ends a pass that certainly asks for no other.
func EndsForGood(e *Event) bool {
	end, ok := e.What.(End)
	return ok && end.Retry.Never()
}
