package trace

import "github.com/reconcilelint/reconcilelint/internal/engine/ir"

// An Event is something that a group of paths did at one site.
type Event struct {
	At Site
	Knowledge
	// What is one of the types below. It is nil where paths start or meet.
	What What

	index int32
	prev  *Event
	also  *[]*Event // the other predecessors of a join
}

// Knowledge is what was known of the pass when an event happened.
type Knowledge struct {
	// Exempt is set if no status is asked of these paths, or the primary has escaped on them.
	Exempt bool
	// Deleting is set if the primary was found to have a deletionTimestamp.
	Deleting bool
	// Observed is set if the pass was found to have begun with observedGeneration current.
	Observed bool
	// Unsaved is set if the status in memory may have edits that are not stored.
	Unsaved bool
}

// What is the kind of an event, with its particulars.
type What interface{ isEvent() }

type event struct{}

func (event) isEvent() {}

// Events of control flow.
type (
	// Took is an edge of a branch, if anything is known of what its condition means.
	Took struct {
		event
		Branch     *Branch
		Edge       int // 0 for true
		Provenance Provenance
		// Reasons are those for which the failed steps in the provenance may have failed.
		Reasons ir.Reasons
	}

	// Fail is the failure of a call that is not entered.
	Fail struct {
		event
		Step *Step
	}

	// Return leaves any function but a predicate with some results, after its deferred calls.
	Return struct {
		event
		Results []Value
	}

	// Escape hands the primary to code that is not followed, which may then change or write its status.
	Escape struct {
		event
		How string // completes "the object ..."
		// Callee is set if the reason is a call that is not followed.
		Callee Declaration
		// AtLimit is set if it is the number of paths, and not the code at this place.
		AtLimit bool
	}

	// Work is a call that is not entered, and that writes to the API server, leaves the process or queues something.
	Work struct{ event }

	// Lend hands the primary to code that is not followed, and that leaves observedGeneration and the
	// conditions alone. It may edit other fields of the status, or send them somewhere.
	Lend struct{ event }
)

// IsGuess reports whether the edge was taken on a lost value, so that these paths may not exist. What was
// computed from another object's status is as free as that.
func (t Took) IsGuess() bool {
	return t.Provenance.Kinds()&(FromLost|FromOtherStatus) == FromLost
}

// Events of the primary on the API server. Those of other objects are in other.go.
type (
	// Refresh brings the stored primary back from the API server, for a copy that the pass holds.
	Refresh struct {
		event
		By RefreshKind
		// Copy is the status in that copy, and Stored the one on the server.
		Copy, Stored Value
	}

	// WriteStatus stores the primary's status.
	WriteStatus struct {
		event
		Before, After Value // as stored
		// Patch is nil for a write of the whole status.
		Patch *Patch
	}

	// OutdatedUpdate is an Update, plain or of the status, from a copy that an [Outdate] has left behind on some of
	// these paths. If that write changed anything, this one is refused with a Conflict and stores nothing. The
	// paths that go on are those on which it did not.
	OutdatedUpdate struct {
		event
		// By is that write.
		By Site
	}
)

// A RefreshKind is the call that makes a [Refresh].
type RefreshKind uint8

// The kinds of refresh.
const (
	ByGet        RefreshKind = iota // overwrites the copy
	ByUpdate                        // a plain write, whose reply overwrites the copy
	ByUpdateCopy                    // a plain write that returns its reply, and leaves the copy alone
)

// A Patch is the difference between two statuses.
type Patch struct {
	// Base is nil for a patch that is built from nothing.
	Base, Status Value
	BaseAt       Site
}

// Events of the primary's status in memory.
type (
	// Store assigns a field of the status, other than the conditions.
	Store struct {
		event
		Part *Path
		// Ready is what the field then says, if it is the one that stands in for a ready condition.
		Ready ReadyState
		// MeansReady is set if the value may be true, or "Ready".
		MeansReady bool
		// Stored is set if the server has that value already, through another copy.
		Stored bool
	}

	// SetGeneration is a [Store] of metadata.generation in observedGeneration.
	SetGeneration struct {
		event
		// Under lists the branches that the assignment is under, innermost first, up to any failure handler.
		Under []Control
	}

	// SetCondition writes or removes a condition.
	SetCondition struct {
		event
		Part          *Path
		Before, After Condition
		// Carried is set if it comes with a whole status, whose edits were made and recorded elsewhere.
		Carried bool
		// Failing is set if the path is handling a failure or a wait.
		Failing bool
		// Alone is set if the list may hold no other condition.
		Alone bool
	}

	// SetNestedCondition writes a condition in another list of the status, such as that of a route's parent.
	SetNestedCondition struct {
		event
		After Condition
	}

	// RuleOut finds that a field of a status does not hold one of the constants of its type.
	RuleOut struct {
		event
		Field ir.FieldKey
		// Index says which, and Of how many there are.
		Index, Of int
	}

	// SetUnknownCondition writes a condition whose type is not a constant.
	SetUnknownCondition struct{ event }

	// AppendCondition adds to any list of conditions, which may later be assigned to the status.
	AppendCondition struct{ event }

	// StampAll assigns the ObservedGeneration of every condition, in a loop.
	StampAll struct{ event }

	// FillMap puts a key in a map that a field holds. Keys are not followed.
	FillMap struct {
		event
		Field *ir.Field
	}

	// Restore assigns a part whole from another copy, with whatever edits that has:
	//
	//	latest.Status = w.Status
	Restore struct {
		event
		Part *Path
	}

	// Unchanged finds that a part has the value that it began with, or is given that again.
	Unchanged struct {
		event
		Part *Path
		// Stored is set if it was a comparison of two copies that found so.
		Stored bool
	}

	// NoChange is a library's setter returning false:
	//
	//	if meta.SetStatusCondition(&w.Status.Conditions, c) {
	NoChange struct{ event }
)

// Events of reading conditions.
type (
	// ReadCondition looks up or compares one of the primary's conditions, whose type is a constant.
	ReadCondition struct {
		event
		Type string
	}

	// NilCondition dereferences the nil that a lookup returned for an absent condition.
	NilCondition struct {
		event
		Lookup *Origin
	}

	// AssertCondition hands such a nil, as an empty interface, to code that is not followed. That may test it by
	// reflection, and then say so or never return.
	AssertCondition struct {
		event
		Lookup *Origin
	}
)

// A Value is what the engine knew of a value when an event happened.
type Value interface {
	// Constant returns the value if it is one. Nil, false, 0 and "" are all [ir.ConstZero].
	Constant() (ir.Const, bool)
	// Unknown reports whether nothing can be said of the value, not even where it came from.
	Unknown() bool
	// Field returns a field of a struct, if the pass has assigned it.
	Field(name string) (Value, bool)
	// Err describes an error that is certainly not nil, and returns nil for anything else.
	Err() *Error
	// SameAt reports whether two versions of the primary's status certainly agree on a part.
	SameAt(other Value, part *Path) bool
}
