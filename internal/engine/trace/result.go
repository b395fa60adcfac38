// Package trace holds what the engine found out about a package. Rules decide from it, and
// inspect prints it.
package trace

import (
	"go/token"

	"github.com/reconcilelint/reconcilelint/internal/settings"
)

// A Package is the engine's result for one package.
type Package struct {
	Reconcilers []*Reconciler
	// Crashes are panics of the engine. Each cost the result of one function.
	Crashes []Crash
	// Written lists the conditions that this package itself may write.
	Written []ConditionKey

	Dereferences []Dereference
	Watches      []Watch
}

// A ConditionKey is a condition type on one object type.
type ConditionKey struct {
	Object    string // "import/path.Kind"
	Condition string
}

// A Crash is a bug in reconcilelint.
type Crash struct {
	At    Place // the function being analyzed
	Panic string
	Stack string
}

// A Place is a position in the source of this package or of one that it imports.
type Place struct {
	Pos      token.Pos // valid only in the package being analyzed
	Position token.Position
	Func     string // the enclosing function, as "Type.Method" or "Func"
	// Beyond is set for a call that stands for a return in another package, and says which.
	Beyond token.Position
}

// IsValid reports whether there is a place at all.
func (p Place) IsValid() bool { return p.Position.IsValid() }

// A Note is one step of an explanation.
type Note struct {
	At   Place
	Text string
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
)

// A Reconciler is the outermost function that handles one pass for one object.
type Reconciler struct {
	Name      string // "Type.Method" or "Func"
	At        Place  // the function's name
	Framework Framework

	Primary         string // "import/path.Kind", or "" if none was found
	Kind            string // the last part of Primary
	PrimaryEvidence Note

	GenerationField string // as in Go, "Status.ObservedGeneration", or ""
	Ready           string // a condition type, "status.ready", "status.phase" or the like, or ""
	ReadyEvidence   Note
	Policy          settings.Policy // never auto
	PolicyEvidence  Note

	WritesStatus bool
	Exits        []*Exit // sorted by place; one return may appear with several outcomes
	// Gaps says what was not understood. A reconciler without any is fully understood.
	Gaps []Gap

	// SetsGeneration and Raises are where the generation field is assigned and the top may be made True.
	SetsGeneration, Raises []Place
	// DefersGeneration is set if a deferred call bumps, and so decides for every exit that it covers.
	DefersGeneration bool
	// NeverSetsGeneration is set if the status type itself declares the generation field, and nothing in the
	// package or its imports assigns it.
	NeverSetsGeneration bool
	// ResetsReady is set if the framework resets the top whenever the generation is new.
	ResetsReady bool
	Guards      []*Guard

	Conditions Conditions
	Signals    []Signal
	Losses     []Loss
	Trusts     []Trust
}

// A Guard is a comparison of the generation field with the generation that alone controls work.
type Guard struct {
	At   Place
	Work Note
}

// A GapKind is a reason for silence.
type GapKind string

// The kinds of gap.
const (
	GapNoPrimary GapKind = "no-primary"
	GapEscape    GapKind = "escape"
	GapLimit     GapKind = "limit"
	GapCrash     GapKind = "crash"
)

// A Gap is something that the engine could not see through.
type Gap struct {
	Kind GapKind
	Note
}
