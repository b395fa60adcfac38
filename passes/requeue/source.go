package requeue

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

const resultType ir.TypeName = "sigs.k8s.io/controller-runtime/pkg/reconcile.Result"

const delayField = "RequeueAfter"

// A source says where a function may have got a result from. Recorded values have no identity, so this is
// read from its instructions, without regard to which path was taken.
type source struct {
	calls  []trace.Site // those whose result it may be
	handed bool         // it may be a parameter
	// given is set if the function itself may have given it a delay, and not only a call that it defers.
	given bool
	// pointer is set if it may be a *Result.
	pointer bool
	// relayed is set if its delay may be one that other code chose, often zero beside an error:
	//
	//	wait, err := r.Step.Run(ctx)
	//	...
	//	return ctrl.Result{RequeueAfter: wait}, err
	relayed bool

	ctx  *trace.Context
	seen map[ir.Operand]bool
}

// sourceOf returns the source of result i of a return.
func sourceOf(ret trace.Site, i int) *source {
	s := &source{ctx: ret.Context, seen: map[ir.Operand]bool{}}
	s.value(ret.Instruction().Args[i])
	return s
}

func (s *source) value(v ir.Operand) {
	if v <= 0 || s.seen[v] {
		return
	}
	s.seen[v] = true
	at := s.ctx.Definition(v)
	if !at.IsValid() {
		s.handed = s.handed || int32(v) <= s.ctx.Func.Params+s.ctx.Func.FreeVars
		if phi := s.ctx.Func.Definition(v).Phi; phi != nil {
			for _, edge := range phi.Edges {
				s.value(edge)
			}
		}
		return
	}
	switch in := at.Instruction(); in.Op {
	case ir.OpCall:
		s.calls, s.pointer = append(s.calls, at), s.pointer || in.Call.Result == ir.Type{Name: resultType, Pointer: true}
	case ir.OpAlloc:
		s.pointer = s.pointer || in.Type.Name == resultType
	case ir.OpExtract, ir.OpConvert:
		s.value(in.Args[0])
	case ir.OpLoad:
		s.stored(in.Args[0], at.Block, at.Index, map[int32]bool{})
	}
}

// stored follows what was last put at an address before an instruction.
func (s *source) stored(addr ir.Operand, block, before int32, visited map[int32]bool) {
	blocks := s.ctx.Func.Blocks
	for _, in := range slices.Backward(blocks[block].Instrs[:before]) {
		switch {
		case in.Dst == addr && in.Op == ir.OpAlloc:
			return
		case in.Op != ir.OpStore:
		case in.Args[0] == addr:
			s.value(in.Args[1])
			return
		default:
			if to := instruction(s.ctx, in.Args[0]); selectsDelay(to) && to.Args[0] == addr {
				s.given, s.relayed = true, s.relayed || isRelayed(s.ctx, in.Args[1])
				return
			}
		}
	}
	if block == 0 {
		s.value(addr) // a pointer that came from elsewhere
	}
	for _, pred := range blocks[block].Preds {
		if !visited[pred] {
			visited[pred] = true
			s.stored(addr, pred, int32(len(blocks[pred].Instrs)), visited)
		}
	}
}

// isRelayed reports whether a delay is one of several results of a call, or is copied from another Result.
func isRelayed(ctx *trace.Context, v ir.Operand) bool {
	in := instruction(ctx, v)
	if in.Op == ir.OpLoad {
		in = instruction(ctx, in.Args[0])
	}
	return in.Op == ir.OpExtract || selectsDelay(in)
}

func selectsDelay(in *ir.Instr) bool {
	return (in.Op == ir.OpFieldAddr || in.Op == ir.OpField) && in.Field != nil && in.Field.Owner == resultType && in.Field.Name == delayField
}

// forwards reports whether a return gives back the two results of a call, and nothing but a test for nil has
// looked at them. It then passes on every pair, also if joining different delays has left the value unknown.
//
//	if result, err := r.finalize(ctx, w); err != nil {
//		return result, err
//	}
func forwards(ret, call trace.Site) bool {
	ctx, args := ret.Context, ret.Instruction().Args
	if call.Context != ctx || len(args) != 2 {
		return false
	}
	for _, arg := range args {
		if in := instruction(ctx, arg); in.Op != ir.OpExtract || in.Args[0] != call.Instruction().Dst {
			return false
		}
	}
	returned := func(v ir.Operand) bool { return slices.Contains(args, v) }
	for _, block := range ctx.Func.Blocks {
		for _, in := range block.Instrs {
			testsNil := in.Op == ir.OpCompare && in.Sort == ir.SortError && slices.Min(in.Args) < 0
			if in.Op != ir.OpReturn && !testsNil && slices.ContainsFunc(in.Args, returned) {
				return false
			}
		}
	}
	return true
}

// runsDefers reports whether deferred calls may have changed what a return gives.
func runsDefers(ret trace.Site) bool {
	return slices.ContainsFunc(ret.Context.Func.Blocks[ret.Block].Instrs, func(in ir.Instr) bool { return in.Op == ir.OpRunDefers })
}

// instruction is like [trace.Context.Definition], and gives an OpUnknown where there is none.
func instruction(ctx *trace.Context, v ir.Operand) *ir.Instr {
	if at := ctx.Definition(v); at.IsValid() {
		return at.Instruction()
	}
	return &ir.Instr{}
}
