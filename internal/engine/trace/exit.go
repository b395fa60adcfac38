package trace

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

// A Generation is the state of the generation field, supposing that the pass began with an old one.
type Generation string

// The states of the generation field.
const (
	GenerationNone    Generation = "none"    // the type has no such field
	GenerationOld     Generation = "old"     // as the pass found it
	GenerationSet     Generation = "bumped"  // assigned from metadata.generation
	GenerationCurrent Generation = "current" // a comparison found it equal
	GenerationUnknown Generation = "unknown"
)

// A ReadyState is the state of what says that the object is ready.
type ReadyState string

// The states of the top.
const (
	ReadyNone      ReadyState = "none"      // the reconciler has no top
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
// write fails are exempt from every rule, and are not listed.
type Exit struct {
	At      Place // the return that decided it, in the package being analyzed
	Return  Place // the reconciler's own return
	Class   Class
	Exempt  Exemption
	Retried bool
	Cause   Note // the failing step, or the deciding branch

	Memory Status // after deferred calls and the framework's epilogue
	Stored Status // on the API server
	Wrote  bool   // a status write was made
	// Unknown is set when the primary escaped on the way, so that nothing above is claimed.
	Unknown bool

	// GenerationReturn and ReadyReturn are the returns that gave up the bump and the raising of the top.
	GenerationReturn, ReadyReturn Place
	// Step names the call that failed, if one did.
	Step string
	// Final is set if the pass is certainly not retried. It may be that neither it nor Retried is.
	Final bool
	// Clean is set if the reconciler certainly returns no error.
	Clean bool
	// Transient is set if the step that failed only read from the API server, and was not NotFound.
	Transient bool
	Paused    bool
	// Guard is the one behind which the failing step lies, or nil.
	Guard *Guard

	// WroteAfter is set if the last write came after GenerationReturn and ReadyReturn: in a deferred call, a
	// caller or the framework's epilogue.
	WroteAfter bool
	// Changed is set if a write stored something new.
	Changed bool
	// Told is set if the failure or the progress is stored in a condition that the top does not sum up.
	Told bool
	// PastTop is set if the pass left after the helper that decides the top, with no other ahead.
	PastTop bool
	// Unready is set if the path has found a condition that this reconciler sets in a state that a ready
	// object would not have.
	Unready bool
	// Unstamped is set if conditions were stored that carry no generation.
	Unstamped bool
	// Compared is set if a comparison that was not followed may have found the status unchanged.
	Compared bool

	// SetGeneration and Lowering are those edits in memory, and Write is the last status write. Base is the
	// base of a patch that already held the bump.
	SetGeneration, Lowering, Write, Base Place
}

// Judged reports whether the rules on exits apply to this one.
func (e *Exit) Judged() bool { return e.Exempt == NotExempt && !e.Unknown }
