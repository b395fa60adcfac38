package interp

import (
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
)

// Variable returns what a package-level variable holds.
func (s *State) Variable(name string) *sym.Value {
	return s.Load(s.machine.constant(ir.Const{Kind: ir.ConstGlobal, Text: name}).Node)
}
