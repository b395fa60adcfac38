package trace

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
)

// A Class says why a path left the reconciler.
type Class string

// The classes.
const (
	Failure Class = "failure"
	Waiting Class = "waiting"
	Done    Class = "done"
	Skip    Class = "skip"
)

// An Exemption is a reason why an exit needs no status.
type Exemption string

// The exemptions.
const (
	NotExempt    Exemption = ""
	NotFetched   Exemption = "not-fetched"
	Housekeeping Exemption = "housekeeping"
	Deleting     Exemption = "deleting"
	Race         Exemption = "race"
)

// A Generation is the state of observedGeneration, supposing that the pass began with an old one.
type Generation string

// The states of observedGeneration. The values are published in JSON.
const (
	GenerationNone    Generation = "none"    // the type has no such field
	GenerationOld     Generation = "old"     // as the pass found it
	GenerationSet     Generation = "bumped"  // assigned from metadata.generation
	GenerationCurrent Generation = "current" // a comparison found it equal
	GenerationUnknown Generation = "unknown"
)

// A ReadyState is the state of the condition or field that says that the object is ready.
type ReadyState string

// The states of the ready condition. The values are published in JSON.
const (
	ReadyNone      ReadyState = "none"      // the reconciler has none
	ReadyInherited ReadyState = "inherited" // may be the True of an earlier pass
	ReadyNotTrue   ReadyState = "not-true"  // left alone, and a test found it not True
	ReadyRaised    ReadyState = "true"
	ReadyLowered   ReadyState = "lowered"  // set False or Unknown, or removed
	ReadyComputed  ReadyState = "computed" // set, to either
	ReadyUnknown   ReadyState = "unknown"
)

// A Status is the part of an object's status that exits are judged by.
type Status struct {
	Generation Generation
	Ready      ReadyState `json:"top"`
}

// An Exit is a group of paths that leave the reconciler in the same way. Paths on which a status
// write or a re-fetch fails are not explored.
type Exit struct {
	At     Place // the return that decided it, in the package being analyzed
	Return Place // the reconciler's own return
	// GenerationReturn and ReadyReturn are the returns that gave up setting those.
	GenerationReturn, ReadyReturn Place
	// GenerationRelay and ReadyRelay are the returns of a caller that pass the exit on. They are set if the
	// helper's failed step does not itself lead to what was given up.
	GenerationRelay, ReadyRelay Place
	// Last is the latest event on the way here.
	Last *Event

	Class  Class
	Exempt Exemption
	Cause  Note   // the failing step, or the deciding branch
	Step   string // names the call that failed, if one did
	// Reason is nil if the paths are not Tracked. For those that ran to the end it is nil, or has no ground.
	Reason *Reason
	// Guard is the one behind which the failing step lies, or nil.
	Guard *Guard

	// Retried is set if the pass is retried, and Final if it certainly is not. It may be that neither is.
	Retried, Final bool
	// Recognized is set if the code singled the error out by its type or identity, and then returned none.
	Recognized bool
	// Retry says how. Unlike those two, it knows of work queues and of each framework's results.
	Retry Retry
	// Clean is set if the reconciler certainly returns no error.
	Clean bool
	// Unknown is set if the primary escaped on the way.
	Unknown bool
	// Compared is set if a test that was not followed may have found that there is nothing to store.
	Compared bool
	Wrote    bool // a status write was made
	// Conditions are as stored, once the primary has been fetched: each that the reconciler writes, by type.
	Conditions []Condition

	// Tracked is set if the status was followed all the way. The rest is unknown or zero without that.
	Tracked bool
	Memory  Status // after deferred calls and the framework's epilogue
	Stored  Status // on the API server
	// Changed is set if a write stored something new.
	Changed bool
	// WroteAfter is set if the last write came after GenerationReturn and ReadyReturn: in a deferred
	// call, a caller or the framework's epilogue.
	WroteAfter bool
	// SetGeneration and Lowering are those edits in memory, and Write is the last status write. Base is
	// the base of a patch that already held the new observedGeneration.
	SetGeneration, Lowering, Write, Base Place
	LoweringSite                         Site
	// NotReasons are the reasons that branches have shown the ready condition did not begin with.
	NotReasons []string
	// OldReason is the one that they have shown it did begin with, if any.
	OldReason string
	// Reconfirmed is set if, on the way out for a failure or a wait, a setter found that a condition which
	// does not feed the ready condition holds its bad news already.
	Reconfirmed bool
	// Mixed is set if paths that set different conditions may have been joined.
	Mixed bool
}

// Judged reports whether the rules on exits apply to this one.
func (e *Exit) Judged() bool { return e.Exempt == NotExempt && !e.Unknown }

// Condition returns a stored condition. One that the reconciler never writes may be in any state.
func (e *Exit) Condition(conditionType string) Condition {
	if i := slices.IndexFunc(e.Conditions, func(c Condition) bool { return c.Type == conditionType }); i >= 0 {
		return e.Conditions[i]
	}
	return Condition{Type: conditionType, Old: ir.AnyState}
}

// A Reason is why a path left a function before its end.
type Reason struct {
	Class  Class
	Exempt Exemption
	Ground Ground
	// At is the step that failed, the read of another's status, or the deciding branch.
	At Site
	// Step is the one that failed, if any, and Reasons are those for which it may have.
	Step    *Step
	Reasons ir.Reasons
	// Branch is the deciding one, if any.
	Branch *Branch
	// Child is the type of an object that the path wrote in the branch that leaves.
	Child ir.TypeName
	// GaveUp holds, for each goal, the return of the innermost function that would have gone on to it.
	GaveUp [Goals]Site
	// FailedOf is like GaveUp, and counts only what the failed step's success would have led to.
	FailedOf [Goals]Site
	// First is the innermost return of all, and Last the outermost so far.
	First, Last Site
}

// A Ground is what decided an exit's class.
type Ground uint8

// The grounds.
const (
	NoGround Ground = iota
	StepFailed
	ErrorLogged
	NotFound
	NotReady
	WroteChild
	Paused
	AlreadySo
	Steady
)
