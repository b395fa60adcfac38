package trace

import (
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
)

// A StampSource says where a value for an observed generation came from, if that is not the generation that the
// pass began with.
type StampSource uint8

// The sources.
const (
	Refetched       StampSource = iota + 1 // the generation of a copy that was fetched again
	OtherGeneration                        // the generation of another object, or one that it has observed
	OldGeneration                          // observedGeneration as the pass found it
	Counted                                // that plus a constant, or a constant
)

// Events of the observed generation.
type (
	// Stamp gives observedGeneration, or that of a condition, a value from one of those sources.
	Stamp struct {
		event
		Source StampSource
		// Condition is the type of the condition, or "" for the status.
		Condition string
		// Fetch is where a Refetched copy was fetched, and Kind the type of the other object.
		Fetch Site
		Kind  ir.TypeName
	}

	// Refetch reads the primary again, into any copy.
	Refetch struct{ event }

	// CompareCopies compares the generations of two copies of the primary, of which one was fetched again.
	CompareCopies struct{ event }
)

// A StampAt is a [Stamp] with the site of the assignment.
type StampAt struct {
	Stamp
	At Site
}
