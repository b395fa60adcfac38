package trace

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
)

// Inputs returns the instructions of its own function from which the one at a site gets its operands, directly
// or not, nearest first. It does not look through variables.
func (at Site) Inputs() []Site {
	const most = 32
	blocks := at.Context.Func.Blocks
	var found []Site
	wanted := slices.Clone(at.Instruction().Args)
	for i := 0; i < len(wanted) && len(found) < most; i++ {
		for b := 0; b < len(blocks) && wanted[i] > 0; b++ {
			for _, phi := range blocks[b].Phis {
				if phi.Dst == wanted[i] {
					wanted = Union(wanted, phi.Edges)
				}
			}
			if n := slices.IndexFunc(blocks[b].Instrs, func(in ir.Instr) bool { return in.Dst == wanted[i] }); n >= 0 {
				found, wanted = append(found, Site{at.Context, int32(b), int32(n)}), Union(wanted, blocks[b].Instrs[n].Args)
			}
		}
	}
	return found
}
