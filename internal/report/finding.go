// Package report is the one door through which findings leave a rule: it applies levels, settings,
// ignore comments and grouping.
package report

import (
	"go/token"

	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
)

// A Finding is one mistake at one place.
type Finding struct {
	ID      catalog.ID
	At      trace.Place // always in the package being analyzed
	Message string      // one line, without the id
	// Subject tells findings of one case in one function apart without a line number, for
	// baselines and fingerprints: the failing step, the condition, the field.
	Subject string
	// Formerly lists what earlier releases made of this finding, so that their baselines and ignore comments hold.
	Formerly []Former
	// Exit marks a finding on an exit, or on something that is grouped as exits are. Those of one case in one
	// function make one group.
	Exit bool
	// Noun is what a group calls such a member, if not "exit".
	Noun string
	// Cause says in a few words what leads here. A group lists it for each member but the first.
	Cause string
	// Strength chooses the member that a group leads with.
	Strength Strength
	// Reconciler, if set, groups an exit with the others that name it, in whichever function they are.
	Reconciler string
	// Strict lowers this one finding to the strict level.
	Strict bool
	// Path is the short way that leads here.
	Path []trace.Note
	// Unwritten is set when the finding rests on nothing writing this condition. The stand-alone
	// command drops it if a sibling package does.
	Unwritten *trace.ConditionKey
	Fixes     []analysis.SuggestedFix
	// AlsoFixed lists the places like this one that have no finding, and that the fix changes too. Its title counts them.
	AlsoFixed []token.Pos

	// within is the declared function that holds the finding, and edited lists those that its fix changes.
	within string
	edited []string
}

// A Former is the case, place and subject under which a finding was once reported.
type Former struct {
	ID      catalog.ID
	At      trace.Place
	Subject string
}

// Names returns the finding's own case, place and subject, and then its former ones.
func (f Finding) Names() []Former {
	return append([]Former{{f.ID, f.At, f.Subject}}, f.Formerly...)
}

// A Strength says how much the cause of an exit matters to the object's user.
type Strength uint8

// The strengths, weakest first. What no retry mends is stronger than what one does.
const (
	Unranked Strength = iota
	ReadFails
	WriteFails
	RemoteFails
	ChildUnhealthy // or gone
	InputRefused   // or missing

	Strongest = InputRefused
)
