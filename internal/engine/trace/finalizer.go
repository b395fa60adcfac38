package trace

import "github.com/reconcilelint/reconcilelint/internal/engine/ir"

// A Finalizer is one that a reconciler adds to its primary, or removes from it.
type Finalizer struct {
	Name FinalizerName
	// Added and Removed are the edits, in order of position.
	Added, Removed []Place
	// OnDeletion is set if it is removed where the primary was found to be deleting.
	OnDeletion bool
}

// A FinalizerName tells one finalizer from another. The zero name stands for all that are computed.
type FinalizerName struct {
	// Text is the finalizer itself or, with Variable, the field or variable that holds it.
	Text     string
	Variable bool
}

// String returns the name for a message.
func (n FinalizerName) String() string {
	switch {
	case n.Text == "":
		return "(computed)"
	case n.Variable:
		return "(" + n.Text + ")"
	}
	return n.Text
}

// A FinalizerEdit puts a finalizer in a copy of the primary that lacked it, or takes it from one that had it.
type FinalizerEdit struct {
	Name FinalizerName
	Adds bool
	// Clears is set if it empties the list, whatever that held.
	Clears bool
	At     Site
}

// Events of [Reconciler.Deletion]. In that run writes of the primary always succeed, and paths are joined only if they
// agree on whether it is deleting, and on the finalizers of each copy and of the API server.
type (
	// EditFinalizer makes an edit in memory.
	EditFinalizer struct {
		event
		FinalizerEdit
	}

	// WriteMetadata is an Update or Patch of the primary itself, whether or not that changes its finalizers.
	WriteMetadata struct{ event }

	// SendStatus is a write of the primary's status, of which this run follows nothing.
	SendStatus struct{ event }

	// StoreFinalizer follows the [WriteMetadata] that takes an edit to the API server.
	StoreFinalizer struct {
		event
		FinalizerEdit
		// Deleting is Maybe if nothing has tested that yet.
		Deleting Truth
		// Alone is set unless the primary is known to have another finalizer.
		Alone bool
	}

	// DropFinalizer passes over an edit that is not stored.
	DropFinalizer struct {
		event
		FinalizerEdit
		By DropKind
	}

	// HoldOther adds a finalizer to another object, in memory.
	HoldOther struct {
		event
		Kind ir.TypeName // empty if not known
	}

	// CallOut is a call that is not entered, and that may leave the process other than for the API server.
	CallOut struct {
		event
		Func *ir.Func // nil if it has no graph
	}

	// Entrust hands the primary to code that is not followed.
	Entrust struct {
		event
		// MayStore is set if an edit is waiting to be stored, and that code may do so. MayTest is set if its
		// result may say whether the primary is deleting.
		MayStore, MayTest bool
	}

	// LoseFinalizers ends what is known of the finalizers on these paths.
	LoseFinalizers struct{ event }

	// EndPass leaves the reconciler.
	EndPass struct {
		event
		Deleting Truth
		// Retried is set if the pass is retried, and Final if it certainly is not. It may be that neither is.
		Retried, Final bool
		// Failure is the step whose error is returned, or for which a requeue is. It may have failed for Reasons.
		Failure *Step
		Reasons ir.Reasons
		// Stored says whether the API server has each finalizer that any path names.
		Stored map[FinalizerName]Truth
		// Edits holds the latest edit of each finalizer, in any copy.
		Edits []FinalizerEdit
	}
)

// A DropKind is the call that makes a [DropFinalizer].
type DropKind uint8

// The kinds of drop.
const (
	DroppedByGet         DropKind = iota // overwrites the copy
	DroppedByStatusWrite                 // the status endpoint ignores metadata
	DroppedByPatchBase                   // the base has the edit too
)
