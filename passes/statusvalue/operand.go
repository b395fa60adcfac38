package statusvalue

import (
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// definition returns the instruction that gives a register its value. A parameter, a phi and a constant have none.
func definition(ctx *trace.Context, op ir.Operand) (trace.Site, bool) {
	at := ctx.Definition(op)
	return at, at.IsValid()
}

// constantText returns an operand that is a constant string.
func constantText(fn *ir.Func, op ir.Operand) (string, bool) {
	if op >= 0 {
		return "", false
	}
	c := fn.Consts[-op-1]
	return c.Text, c.Kind == ir.ConstString
}

// passed returns the outermost call that passes on an argument of an instruction, or else the instruction, with
// the position of the value there.
//
//	setReady(w, metav1.ConditionFalse, reason) // here, and not where setReady uses it
func passed(at trace.Site, arg int) (trace.Site, int) {
	for {
		op := at.Instruction().Args[arg]
		if op <= 0 || op > ir.Operand(at.Context.Func.Params) {
			return at, arg
		}
		next, ok := at.Context.Argument(int(op) - 1)
		if !ok {
			return at, arg
		}
		at, arg = at.Context.Caller, next
	}
}

// calls reports whether a function that the pass has entered has a call that passes a test.
func (s *survey) calls(matches func(*trace.Context, *ir.Instr) bool) bool {
	return s.has(func(ctx *trace.Context, in *ir.Instr) bool { return in.Call != nil && matches(ctx, in) })
}

// has is calls for any instruction.
func (s *survey) has(matches func(*trace.Context, *ir.Instr) bool) bool {
	seen := map[*ir.Func]bool{}
	for _, ctx := range s.Contexts {
		if seen[ctx.Func] {
			continue
		}
		seen[ctx.Func] = true
		for in := range ctx.Func.Instrs {
			if matches(ctx, in) {
				return true
			}
		}
	}
	return false
}

// isReadFromField reports whether what an assignment stores may have been read from a field or an element. Code that
// is not entered may have assigned that, so it is not known to be as empty as it was made.
func isReadFromField(store trace.Site) bool {
	at, arg := passed(store, 1)
	todo := []ir.Operand{at.Instruction().Args[arg]}
	for i := 0; i < len(todo); i++ {
		if phi := at.Context.Func.Definition(todo[i]).Phi; phi != nil {
			todo = trace.Union(todo, phi.Edges)
		}
		if def, ok := definition(at.Context, todo[i]); ok {
			switch in := def.Instruction(); in.Op {
			case ir.OpField, ir.OpFieldAddr, ir.OpIndex, ir.OpIndexAddr:
				return true
			case ir.OpLoad, ir.OpExtract, ir.OpCall:
				todo = trace.Union(todo, in.Args)
			}
		}
	}
	return false
}
