package report

import (
	"cmp"
	"fmt"

	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
)

// A Result is what the analyzer of a rule yields: what it reported as diagnostics, with the parts
// that a diagnostic has no room for. Whatever concerns the package and not one rule is in the
// result of just one of the rules that ran.
type Result struct {
	Findings []Reported // sorted by place; mistakes in ignore comments too
	Failures []Failure
}

// A Reported is a finding that passed the settings and the ignore comments.
type Reported struct {
	Finding
	Level catalog.Level // of the case, or Strict if the finding was lowered
	// Others are the other exits of the same function, or reconciler, with the same case, in the order of the
	// source. They have no Others.
	Others []Reported
}

// Text returns the diagnostic's line: the message, the count of other exits, and the id.
func (r Reported) Text() string { return fmt.Sprintf("%s [%s]", r.Headline(), r.ID) }

// Headline is [Reported.Text] without the id.
func (r Reported) Headline() string {
	switch len(r.Others) {
	case 0:
		return r.Message
	case 1:
		return fmt.Sprintf("%s (and 1 more %s)", r.Message, r.noun())
	}
	return fmt.Sprintf("%s (and %d more %ss)", r.Message, len(r.Others), r.noun())
}

func (f Finding) noun() string { return cmp.Or(f.Noun, "exit") }

// AsOther is how a group lists a member that it does not lead with.
func (r Reported) AsOther() trace.Note {
	note := trace.Note{At: r.At, Text: "another such " + r.noun()}
	if r.Cause != "" {
		note.Text += ": " + r.Cause
	}
	return note
}

// Related returns the path, then the other exits. A note in another package has no Pos.
func (r Reported) Related() []trace.Note {
	var notes []trace.Note
	for _, note := range r.Path {
		if note.At.IsValid() {
			notes = append(notes, note)
		}
	}
	for _, other := range r.Others {
		notes = append(notes, other.AsOther())
	}
	return notes
}

// A FailureKind says why a package was not fully checked. It stands where a finding has its id, but
// is no case: it cannot be ignored or disabled.
type FailureKind string

// The kinds of failure.
const (
	BadSettings FailureKind = "reconcilelint/settings"
	Crashed     FailureKind = "reconcilelint/crash" // the engine or a rule
)

// A Failure is a reason why findings may be missing.
type Failure struct {
	Kind    FailureKind
	At      trace.Place
	Message string // one line, without the kind
	Stack   string // of a crash
}

// Text returns the diagnostic's line.
func (f Failure) Text() string { return fmt.Sprintf("%s [%s]", f.Message, f.Kind) }
