package trace

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
)

// Inputs returns the instructions of its own function from which the one at a site gets its operands, directly
// or not, nearest first. It does not look through variables.
func (at Site) Inputs() []Site {
	const most = 32
	fn := at.Context.Func
	var found []Site
	wanted := slices.Clone(at.Instruction().Args)
	for i := 0; i < len(wanted) && len(found) < most; i++ {
		switch def := fn.Definition(wanted[i]); {
		case def.Phi != nil:
			wanted = Union(wanted, def.Phi.Edges)
		case def.Instr != nil:
			found, wanted = append(found, Site{at.Context, def.Block, def.Index}), Union(wanted, def.Instr.Args)
		}
	}
	return found
}

// Definition returns the instruction that sets a register, or the zero site for a phi, a parameter or a constant.
func (ctx *Context) Definition(op ir.Operand) Site {
	if def := ctx.Func.Definition(op); def.Instr != nil {
		return Site{ctx, def.Block, def.Index}
	}
	return Site{}
}
