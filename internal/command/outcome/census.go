package outcome

import (
	"maps"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// A Census counts what a run looked at.
type Census struct {
	Packages      int `json:"packages"`
	Reconcilers   int `json:"reconcilers"`
	NotUnderstood int `json:"notUnderstood"`
	WithoutReady  int `json:"withoutTop"`
	// Gaps counts the reconcilers that have a gap of each kind.
	Gaps map[trace.GapKind]int `json:"-"`
	// Frameworks are the packages of other modules that are given a manager.
	Frameworks []string `json:"-"`
}

// Census counts the packages and reconcilers of the run.
func (r *Run) Census() Census {
	c := Census{Packages: len(r.Packages), Gaps: map[trace.GapKind]int{}}
	for _, p := range r.Packages {
		for _, call := range p.HandsOver {
			c.Frameworks = trace.With(c.Frameworks, call.Text)
		}
		for _, reconciler := range p.Reconcilers {
			c.Reconcilers++
			if !reconciler.Understood() {
				c.NotUnderstood++
			} else if reconciler.LacksReady() {
				c.WithoutReady++
			}
			kinds := map[trace.GapKind]bool{}
			for _, gap := range reconciler.Gaps {
				kinds[gap.Kind] = true
			}
			for kind := range kinds {
				c.Gaps[kind]++
			}
		}
	}
	return c
}

// GapKinds returns the keys of c.Gaps in order.
func (c Census) GapKinds() []trace.GapKind { return slices.Sorted(maps.Keys(c.Gaps)) }
