package trace

import (
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/settings"
)

// A Package is the engine's result for one package.
type Package struct {
	// Program is the package with its imports. It is nil if the package has nothing to do with Kubernetes.
	Program *ir.Program
	Source  *Source

	Reconcilers []*Reconciler
	// Helpers are the runs of functions that use a looked-up condition, and that no reconciler enters.
	Helpers []*Trace
	// Verdicts are the runs of functions that write an object and may return "ready", and that no reconciler enters.
	Verdicts []*Trace
	// Steps are the runs of functions that get an object and write one, and that a reconciler calls without entering them.
	Steps []*Trace
	// Setups are the runs of functions that build a controller or add a handler to an informer.
	Setups []*Setup
	// Workqueue is set if the package declares what may be the sync function of a client-go controller.
	Workqueue bool
	// HandsOver are the calls that give a manager to another module, which may register controllers with it.
	HandsOver []Note
	// Written lists the conditions that this package itself may write.
	Written []ConditionKey
	// Crashes are panics of the engine. Each cost the result of one function.
	Crashes []Crash
}

// A ConditionKey is a condition type on one object type.
type ConditionKey struct {
	Object    string // "import/path.Kind"
	Condition string
}

// A Crash is a bug in reconcilelint.
type Crash struct {
	At           Place // the function being analyzed
	Panic, Stack string
}

// A Framework is what calls a reconciler.
type Framework string

// The frameworks.
const (
	ControllerRuntime Framework = "controller-runtime"
	Knative           Framework = "knative"
	ClientGo          Framework = "client-go"
	LibraryGo         Framework = "library-go"
	OperatorPkg       Framework = "operatorpkg"
	Crossplane        Framework = "crossplane"
	Wrangler          Framework = "wrangler"
)

// A Reconciler is the outermost function that handles one pass for one object, its primary.
type Reconciler struct {
	Name      string // "Type.Method" or "Func"
	At        Place  // the function's name
	Framework Framework

	Trace
	Exits []*Exit // sorted by place; one return may appear with several outcomes
	// FailingWrites is the record of another run, in which a status write fails unless its error is plainly
	// returned or the pass is retried anyway. It is nil if there is no such write, or the reconciler is too large.
	// It shares no site, step or path with the first.
	FailingWrites *Trace
	// Gaps says what was not understood. A reconciler without any is fully understood.
	Gaps []Gap
	// RuledOut lists the returns and status writes that no path comes to, and why.
	RuledOut []RuledOut
	// Escaped is set if the primary escapes on any path, exempt ones too.
	Escaped bool

	Primary         string // "import/path.Kind", or "" if none was found
	Kind            string // the last part of Primary
	Shape           *ir.Shape
	PrimaryEvidence Note

	WritesStatus bool
	// MayWriteStatus is set if anything that it calls writes some status, or is given the primary unseen.
	MayWriteStatus bool
	// Outermost is set if no caller could write the status on its behalf, and Epilogue if the framework does.
	Outermost, Epilogue bool

	GenerationField string // as in Go, "Status.ObservedGeneration", or ""
	GenerationPath  *Path  // the same field
	SetsGeneration  []Place
	// DefersGeneration is set if a deferred call sets it, and so decides for every exit that it covers.
	DefersGeneration bool
	Policy           settings.Policy // never auto
	PolicyEvidence   Note
	Guards           []*Guard

	Ready         string // a condition type, "status.ready", "status.phase" or the like, or ""
	ReadyPath     *Path  // if it is a field
	ReadyEvidence Note
	// ReadyInferred is set if nothing but its use says that Ready is the one.
	ReadyInferred bool
	// Raises and RaiseSites are where it may be made True.
	Raises     []Place
	RaiseSites []Site
	// ResetsReady is set if the framework resets it whenever the generation is new.
	ResetsReady bool
	// ReportsErrors is set if the framework stores each error that is returned in a condition of its own.
	ReportsErrors bool

	Conditions Conditions

	// Finalizers are those of the primary that it adds or removes, by name.
	Finalizers []Finalizer
	// Deletion is a run that follows those, and the test for deletion. It is nil if there are none, or a limit stopped it.
	Deletion *Trace
}

// A Guard is a comparison of observedGeneration with the generation that alone controls work:
//
//	if w.Status.ObservedGeneration == w.Generation {
//		return ctrl.Result{}, nil
//	}
type Guard struct {
	At   Place
	Work Note
}

// A RuledOut is a return or a status write that the code's own constants, or what the engine takes for
// granted, keep every path from.
type RuledOut struct {
	At Place
	// Write is set for a status write, or a call that leads to one.
	Write bool
	By    Note
}

// A GapKind is a reason for silence.
type GapKind string

// The kinds of gap.
const (
	GapNoPrimary GapKind = "no-primary"
	GapEscape    GapKind = "escape"
	GapLimit     GapKind = "limit"
	GapCrash     GapKind = "crash"
	// GapLostValue is for what the pass computes and the engine does not follow.
	GapLostValue GapKind = "lost-value"
	// GapFramework is for a controller whose reconciler is a library's.
	GapFramework GapKind = "framework"
)

// A Gap is something that the engine could not see through.
type Gap struct {
	Kind GapKind
	Note
	// Declare is zero if no entry of the functions setting would close the gap.
	Declare Declaration
}

// A Declaration is a function for the functions setting to describe.
type Declaration struct {
	Func ir.FuncName
	// Indirect is set if it gets the primary only inside another value. An entry can then only say that it does nothing.
	Indirect bool
}
