package model

import "testing"

func TestUseOfList(t *testing.T) {
	for name, want := range map[string]ListUse{
		"containsString": ReadsList, "FinalizerExists": ReadsList, "hasAddress": ReadsList, "isMissing": LacksInList,
		"IndexFunc": IndexesList, "UnsortedList": CopiesList, "appendIfMissing": AddsToList, "EnsureFinalizer": AddsToList,
		"removeFromList": RemovesFromList, "Without": RemovesFromList, "SetFinalizers": SetsList,
	} {
		if got := UseOfList(name); got != want {
			t.Errorf("UseOfList(%q) = %d, want %d", name, got, want)
		}
	}
}
