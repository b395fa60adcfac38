package trace

// An Exception is a guess about what code means, which the engine makes in place of following it to the
// letter. Each can hide a finding, so inspect says where one was made. docs/architecture.md says when to add one.
type Exception string

// The exceptions. Their names are published in JSON.
const (
	BeforePauseCheck Exception = "before-pause-check"
	DeferredFailure  Exception = "deferred-failure"
	FeatureGate      Exception = "feature-gate"
	FinalizerError   Exception = "finalizer-error"
	FixedInput       Exception = "fixed-input"
	Getter           Exception = "getter"
	HarmlessCallees  Exception = "harmless-callees"
	Initialization   Exception = "initialization"
	LargeReconciler  Exception = "large-reconciler"
	RecognizedError  Exception = "recognized-error"
	RecordingFails   Exception = "recording-fails"
	RunsCallback     Exception = "runs-callback"
	TestHook         Exception = "test-hook"
	TrailingStep     Exception = "trailing-step"
	UnderPause       Exception = "under-pause"
	VisibleCallees   Exception = "visible-callees"
)

// Exceptions says what each takes for granted.
var Exceptions = map[Exception]string{
	BeforePauseCheck: "a step that fails before the test for a pause needs no status",
	DeferredFailure:  "a deferred call that fails on its way to the status write is that write failing",
	FeatureGate:      "a global's test of a constant gives one answer throughout a pass",
	FinalizerError:   "an error that is made under a test of the finalizers needs no status",
	FixedInput:       "a computation on nothing but the key and the reconciler's fields has failed from the first pass",
	Getter:           "a method that is named as a question, and has no implementation in sight, only reads the object",
	HarmlessCallees:  "a dynamic call is to one of the functions in sight, none of which touches the conditions",
	Initialization:   "a pass that has just set a missing condition to Unknown may leave",
	LargeReconciler:  "in so large a reconciler, a helper that does not touch the status is one step that may fail, more paths are joined, and finalizers and failing status writes may go unjudged",
	RecognizedError:  "an error that the code recognizes and then drops is no failure",
	RecordingFails:   "a step that fails in a helper that only stores bad news is the status write failing",
	RunsCallback:     "a library's function that takes a fallible one runs it, and returns its error",
	TestHook:         "a function field that is tested for nil, and that nothing in sight but tests assigns, is nil",
	TrailingStep:     "a step after the last edit and write of the status adds no exit",
	UnderPause:       "a step that fails in the branch for a pause needs no status",
	VisibleCallees:   "a dynamic call is to one of the functions in sight, each of which was run",
}

// An Excepted is an exception, with where it was made.
type Excepted struct {
	Exception Exception
	At        Site
}

// Except is the engine's. It notes that an exception is made, and returns true, so that it can end a condition.
func (t *Trace) Except(e Exception, at Site) bool {
	t.Excepted = With(t.Excepted, Excepted{e, at})
	return true
}
