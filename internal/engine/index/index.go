// Package index lists what a package does outside any one path: the conditions and statuses that it writes, and the
// owner references that it makes.
package index

import "github.com/reconcilelint/reconcilelint/internal/engine/lower"

// An indexer goes through one package.
type indexer struct{ *lower.Lowerer }

// Add is a [lower.Survey].
func Add(l *lower.Lowerer) {
	x := &indexer{l}
	x.indexWrites()
	x.indexOwners()
	x.findWrapper()
}
