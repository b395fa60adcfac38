// Package accept tells which findings are among those that a project had before, as a baseline file or an earlier
// commit lists them. It works from positions and source text alone, so every driver gets the same answer.
package accept

import (
	"cmp"
	"maps"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
)

// A Key describes a finding without a line number, a file name or a message, all of which change
// while the finding stays.
type Key struct {
	Package  string     `json:"package"`
	Function string     `json:"function"`
	ID       catalog.ID `json:"id"`
	Subject  string     `json:"subject"`
	// Code is the finding's line without comments and with single spaces.
	Code string `json:"code"`
	// Branch stands for the test that the line is under. Files of version 1 have none.
	Branch Branch `json:"branch,omitempty"`
	// Objects lists the types of the objects that the test is about, sorted, with spaces between them.
	Objects string `json:"objects,omitempty"`
}

// An Entry accepts Count findings with one key.
type Entry struct {
	Key
	Count int `json:"count"`
}

// A List counts the accepted findings by key.
type List map[Key]int

// Entries returns the entries in order.
func (l List) Entries() []Entry {
	entries := []Entry{}
	for _, key := range slices.SortedFunc(maps.Keys(l), compareKeys) {
		entries = append(entries, Entry{key, l[key]})
	}
	return entries
}

func compareKeys(a, b Key) int {
	return cmp.Or(cmp.Compare(a.Package, b.Package), cmp.Compare(a.Function, b.Function), cmp.Compare(a.ID, b.ID),
		cmp.Compare(a.Subject, b.Subject), cmp.Compare(a.Code, b.Code), cmp.Compare(a.Branch, b.Branch), cmp.Compare(a.Objects, b.Objects))
}
