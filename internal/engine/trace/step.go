package trace

import "github.com/reconcilelint/reconcilelint/internal/engine/ir"

// A StepKind is what a fallible step does.
type StepKind uint8

// The kinds of step.
const (
	LocalStep        StepKind = iota // computes
	BuiltStep                        // is no call: the code makes an error
	ReadStep                         // only reads from the API server
	WriteStep                        // writes to it
	RemoteStep                       // leaves the process, or cannot be resolved
	HousekeepingStep                 // adds a finalizer, makes a patch helper, checks for a pause
)

// InProcess reports whether a step of this kind computes, or makes an error.
func (k StepKind) InProcess() bool { return k == LocalStep || k == BuiltStep }

// A StepClass is a kind of step, with the reasons for which it can fail.
type StepClass struct {
	Kind    StepKind
	Reasons ir.Reasons
}

// A Step is a call that can fail, or a place that builds an error.
type Step struct {
	StepClass
	At   Site
	Name string
	// Object is the type of what a write wrote.
	Object ir.TypeName
	// Error names its error, about whose reason branches learn.
	Error *Path
	// Parts are the things that may have gone wrong in the call. A call of a helper is one step, and
	// may have several. They are known once the run has ended.
	Parts ir.Failures
}

// Failure says in words that the step fails.
func (s *Step) Failure() string {
	if s.Name == "" {
		return "an error is made"
	}
	return s.Name + " fails"
}

// An Error is an error that is not nil.
type Error struct {
	Step *Step
	// Terminal is set for one that is not retried.
	Terminal bool
	// Signal is set for one that only steers the framework, and Requeue if it asks for another pass.
	Signal, Requeue bool
	// Type is its dynamic type, if known.
	Type ir.TypeName
	// Sentinel is the package-level error that it is, or wraps.
	Sentinel string
	// Library is set if the API server or a library made it, so that it is none of the project's sentinels.
	Library bool
	// Imported is set if a call into another package made it, so that it is none of the caller's unexported sentinels.
	Imported bool
}
