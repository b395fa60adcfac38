package interp

import (
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
)

// Variable returns what a package-level variable holds.
func (s *State) Variable(name string) *sym.Value {
	return s.Load(s.machine.constant(ir.Const{Kind: ir.ConstGlobal, Text: name}).Node)
}

// Ambient returns the address of something that a library keeps for the whole run, and that any function can reach.
func (s *State) Ambient(name string) *sym.Node {
	return memo(s.machine.globals, name, func(string) *sym.Node {
		n := s.NewRoot()
		n.Lasting = true
		return n
	})
}
