package interp

import (
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// FinalizerSemantics are [Semantics] that follow lists of finalizers through hand-written code. Any others
// leave those lists as unknown as other slices of strings.
type FinalizerSemantics interface {
	Semantics
	// AssignFinalizers returns what to store for a value that is assigned to the finalizers at an address.
	AssignFinalizers(s *State, at trace.Site, addr *sym.Node, v *sym.Value) *sym.Value
	// SearchFinalizers is told the bound of a loop that starts, and reports whether that counts finalizers.
	// Such a loop runs at least once.
	SearchFinalizers(s *State, bound *sym.Value) bool
	// Unentered is told of a call whose body is not run. It makes the call itself, or reports false.
	Unentered(c *Call) ([]*State, bool)
}

// finalizers returns the semantics, if they are of that kind.
func (s *State) finalizers() (FinalizerSemantics, bool) {
	f, ok := s.machine.Semantics.(FinalizerSemantics)
	return f, ok
}
