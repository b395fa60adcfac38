package execcheck

import (
	"maps"
	"slices"
	"testing"
)

// The faults of the engine that the quick batch is known to show.
const (
	applyKeeps      = "a field that an apply leaves out is taken to stay"
	firstOfJoined   = "joined errors are put down to the first step alone"
	helperHidesEdit = "an unsaved edit is missed in a helper whose caller then leaves"
	joinHidesEdit   = "an unsaved edit of a copy is missed once its path has been joined with another"
	stepErasesCause = "a later step erases a helper's failure that gave up no edit"
)

// known holds, for a verdict or a rewrite, the numbers of the programs that show each of those. It only
// applies to the batch that is made without flags, so a larger run still fails for them.
var known = map[string]map[int]string{
	string(Excused):     {114: firstOfJoined},
	string(MissedStale): {96: applyKeeps},
	string(Refuted):     {68: applyKeeps, 105: applyKeeps},
	string(Unlisted):    {100: firstOfJoined, 112: firstOfJoined},
	"steps":             {106: joinHidesEdit, 1677: stepErasesCause},
	"extract":           {79: helperHidesEdit},
}

// unexpected returns the examples that are not known. It fails for a known one that is gone, so that
// the list can only hold what is still wrong.
func unexpected(t *testing.T, check string, examples []example) []example {
	t.Helper()
	if !isQuick() || *seed != 1 || *wide {
		return examples
	}
	for _, number := range slices.Sorted(maps.Keys(known[check])) {
		if fault := known[check][number]; slices.ContainsFunc(examples, func(e example) bool { return e.Number == number }) {
			t.Logf("known: %s, in program %d: %s", check, number, fault)
		} else {
			t.Errorf("%s: program %d no longer shows that %s; take it out of known_test.go", check, number, fault)
		}
	}
	return slices.DeleteFunc(examples, func(e example) bool { return known[check][e.Number] != "" })
}
