package statusvalue

import (
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// definition returns the instruction that gives a register its value. A parameter, a phi and a constant have none.
func definition(ctx *trace.Context, op ir.Operand) (trace.Site, bool) {
	for b := 0; op > ir.Operand(ctx.Func.Params) && b < len(ctx.Func.Blocks); b++ {
		for i, in := range ctx.Func.Blocks[b].Instrs {
			if in.Dst == op {
				return trace.Site{Context: ctx, Block: int32(b), Index: int32(i)}, true
			}
		}
	}
	return trace.Site{}, false
}

// constantText returns an operand that is a constant string.
func constantText(fn *ir.Func, op ir.Operand) (string, bool) {
	if op >= 0 {
		return "", false
	}
	c := fn.Consts[-op-1]
	return c.Text, c.Kind == ir.ConstString
}

// passer returns the outermost call in the package that passes on an argument of an instruction, or the instruction.
//
//	setReady(w, metav1.ConditionFalse, reason) // here, and not where setReady uses it
func passer(at trace.Site, arg int) trace.Site {
	for {
		op := at.Instruction().Args[arg]
		if op <= 0 || op > ir.Operand(at.Context.Func.Params) {
			return at
		}
		next, ok := at.Context.Argument(int(op) - 1)
		if !ok {
			return at
		}
		at, arg = at.Context.Caller, next
	}
}

// instructions yields those of a function.
func instructions(fn *ir.Func) func(func(*ir.Instr) bool) {
	return func(yield func(*ir.Instr) bool) {
		for b := range fn.Blocks {
			for i := range fn.Blocks[b].Instrs {
				if !yield(&fn.Blocks[b].Instrs[i]) {
					return
				}
			}
		}
	}
}
