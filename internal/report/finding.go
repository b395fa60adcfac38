// Package report is the one door through which findings leave a rule: it applies levels, settings,
// ignore comments and grouping.
package report

import (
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
	// Exit marks a finding on an exit. Those of one case in one function are grouped.
	Exit bool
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
}
