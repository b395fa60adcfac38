// Package entry finds, by their types, the functions of a package that may be reconcilers, with the places that
// register and construct them. Where a framework calls several of the project's methods, it writes the graph of that.
package entry

import "github.com/reconcilelint/reconcilelint/internal/engine/lower"

// A finder searches one package.
type finder struct{ *lower.Lowerer }

// Find is a [lower.Survey] of the user's own packages. It comes after the index, which knows Knative's generated reconcilers.
func Find(l *lower.Lowerer) {
	if f := (&finder{l}); l.Own {
		f.findEntries()
		f.findRegistrations()
		f.findConstructions()
	}
}
