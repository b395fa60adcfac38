package interp

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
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

// OnlyMethod returns the callee of a call through an interface with so many arguments, or nil unless just one is in sight.
func (c *Code) OnlyMethod(call *ir.Call, args int) *ir.Func {
	if call.Method == "" || call.Harmless || call.Model.Effect != ir.NoEffect {
		return nil
	}
	callees := c.possibleCallees(&Call{Callee: call, Args: slices.Repeat([]*sym.Value{sym.Unknown}, args)})
	if len(callees) != 1 || callees[0].Blocks == nil {
		return nil
	}
	return callees[0]
}

// EnterMethod makes a call through an interface by running the given method.
func (c *Call) EnterMethod(fn *ir.Func) []*State {
	if c.Func = fn; fn.ValueReceiver {
		c.Args = append([]*sym.Value{c.State.Deref(c.Args[0])}, c.Args[1:]...)
	}
	return c.State.machine.enter(c)
}

func (e evaluator) assignFinalizers(addr *sym.Node, v *sym.Value) *sym.Value {
	if f, ok := e.finalizers(); ok {
		return f.AssignFinalizers(e.State, e.at, addr, v)
	}
	return v
}
