package engine

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/exit"
	"github.com/reconcilelint/reconcilelint/internal/engine/interp"
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/kube"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// maxFailingSteps bounds the run in which status writes fail, and the run that it repeats.
const maxFailingSteps = interp.MaxSteps / 2

// runFailingWrites runs a reconciler once more, and lets those status writes fail whose error may not be returned.
// It returns nil if there are none, as in most reconcilers. Failing in the run that exits are judged by would
// double its paths at each write, for exits of which nothing can be asked.
func (c *candidate) runFailingWrites(first *exit.Run) *trace.Trace {
	plan, detail := first.Plan, first.Machine.Detail
	if plan.Failing = doubtfulWrites(c.code.Program, &c.found.Trace); plan.Failing == nil {
		return nil
	} else if detail.Budget == 0 || first.Machine.Steps > maxFailingSteps {
		c.noteLarge(first)
		return nil
	}
	detail.MaxSteps = 2 * maxFailingSteps
	k := exit.New(kube.New(interp.New(c.code, detail), plan))
	if c.isImported() {
		c.anchor(k.Machine)
	}
	var ends []*interp.State
	if interp.Within(func() { ends = c.run(k) }) != nil {
		c.noteLarge(first)
		return nil
	}
	k.Finish(ends).RecordEnds(c.entry)
	return new(k.Machine.Finish())
}

// doubtfulWrites returns the status writes whose failure may end a pass that is not retried.
func doubtfulWrites(program *ir.Program, t *trace.Trace) map[*ir.Instr]bool {
	if !trace.Has[trace.WriteStatus](t) {
		return nil
	}
	last := t.Before(trace.EndsForGood, func(e *trace.Event) bool {
		_, writes := e.What.(trace.WriteStatus)
		return writes
	})
	var doubtful map[*ir.Instr]bool
	fates := map[trace.Site]fate{}
	for e := range trace.All[trace.WriteStatus](t) {
		if e.Deleting {
			continue
		}
		f, ok := fates[e.At]
		if !ok {
			f = fateOf(program, e.At)
			fates[e.At] = f
		}
		if f == strays || f == rejoins && last.Has(e) {
			if doubtful == nil {
				doubtful = map[*ir.Instr]bool{}
			}
			doubtful[e.At.Instruction()] = true
		}
	}
	return doubtful
}

// A fate is what the instructions alone say becomes of a call's error. It only decides whether a run is worth
// making, so a mistake costs time or a miss.
type fate uint8

const (
	returned fate = iota // by the reconciler, on every path
	rejoins              // the paths of success, which tell how the pass ends
	strays               // to a return of its own
)

func fateOf(program *ir.Program, call trace.Site) fate {
	for at := range call.Stack {
		in := at.Instruction()
		switch {
		case in.Op == ir.OpDefer:
			return rejoins
		case in.Call == nil || in.Call == interp.CallbackCallee:
			return returned // the framework writes
		}
		w := errorWalk{program: program, ctx: at.Context, holds: map[ir.Operand]bool{}, tests: map[ir.Operand]bool{}, seen: map[int32]bool{at.Block: true}}
		w.hold(in.Dst)
		if w.block(at.Block, at.Index+1); w.fate != returned || w.shared {
			return w.fate
		}
	}
	return returned
}

// An errorWalk follows one function from a call that has failed, for a reason that no helper of apimachinery names.
type errorWalk struct {
	program *ir.Program
	ctx     *trace.Context
	// holds has the registers that hold the error, or point to it, and tests the outcomes of tests of those.
	holds, tests map[ir.Operand]bool
	seen         map[int32]bool
	fate         fate
	// shared is set once the error is put in another function's variable, as a deferred call does to return it.
	shared bool
}

func (w *errorWalk) hold(v ir.Operand) {
	if v > 0 {
		w.holds[v] = true
	}
}

func (w *errorWalk) block(b, from int32) {
	fn, holds := w.ctx.Func, func(v ir.Operand) bool { return w.holds[v] }
	block := &fn.Blocks[b]
	succs := block.Succs
	for _, in := range block.Instrs[from:] {
		switch uses := slices.ContainsFunc(in.Args, holds); {
		case in.Op == ir.OpIf:
			if outcome, known := w.tests[in.Args[0]]; known && outcome {
				succs = succs[:1]
			} else if known {
				succs = succs[1:]
			}
		case in.Op == ir.OpReturn && (len(in.Args) == 0 || !holds(in.Args[len(in.Args)-1])):
			if !w.ctx.Blocks[b].Returned && len(in.Args) > 0 {
				w.fate = strays
			}
			w.fate = max(w.fate, rejoins)
		case !uses:
		case in.Op == ir.OpCompare && slices.Min(in.Args) < 0:
			w.tests[in.Dst] = in.Relation == ir.NotEqual
		case in.Op == ir.OpCall && in.Call.Model.Effect == ir.ErrorIs:
			w.tests[in.Dst] = false
		case in.Op == ir.OpCall && w.isInfallible(in.Call):
		case in.Op == ir.OpStore && holds(in.Args[1]):
			if int32(in.Args[0]) <= fn.Params+fn.FreeVars && w.ctx.Deferred && sharesResult(w.ctx) {
				w.shared = true
				return
			}
			w.hold(in.Args[0])
			w.hold(arrayOf(block, in.Args[0]))
		default:
			w.hold(in.Dst)
		}
	}
	for _, next := range succs {
		for _, phi := range fn.Blocks[next].Phis {
			if holds(phi.Edges[slices.Index(fn.Blocks[next].Preds, b)]) {
				w.hold(phi.Dst)
			}
		}
		if !w.seen[next] {
			w.seen[next] = true
			w.block(next, 0)
		}
	}
}

// isInfallible reports whether a callee returns no error, whatever it is given.
func (w *errorWalk) isInfallible(call *ir.Call) bool {
	fn := w.program.Func(call.Name)
	return fn != nil && fn.Infallible
}

// sharesResult reports whether the deferred call that a context is in was given the address of its function's error.
func sharesResult(ctx *trace.Context) bool {
	for at := range ctx.Caller.Stack {
		if !at.IsDefer() {
			continue
		}
		given, result := at.Instruction().Args, ir.Operand(0)
		for _, block := range at.Context.Func.Blocks {
			for _, in := range block.Instrs {
				if in.Op == ir.OpClosure && slices.Contains(given, in.Dst) {
					given = slices.Concat(given, in.Args)
				} else if in.Op == ir.OpRunDefers && len(in.Args) > 0 {
					result = in.Args[len(in.Args)-1]
				}
			}
		}
		return result > 0 && slices.Contains(given, result)
	}
	return false
}

// arrayOf returns the array that an address is an element of, as for the arguments of errors.Join, or 0.
func arrayOf(block *ir.Block, addr ir.Operand) ir.Operand {
	for _, in := range block.Instrs {
		if in.Dst == addr && in.Op == ir.OpIndexAddr {
			return in.Args[0]
		}
	}
	return 0
}
