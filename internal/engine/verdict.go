package engine

import (
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/interp"
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/kube"
)

// runVerdicts runs the functions that write an object and may return "ready", and that no reconciler has entered.
// Large operators keep such steps in tables, and call them by index:
//
//	func deployAgents(c *cluster) (State, error) {
func (e *explorer) runVerdicts() {
	const traits = ir.WritesAPI | ir.ReadsStatus
	for _, fn := range e.pkg.Funcs {
		if fn.Traits&(traits|ir.WritesStatus) != traits || fn.Blocks == nil || fn.InTest() || e.covered[fn.Name] || !e.mayReturnReady(fn, maxCallers) {
			continue
		}
		e.protect(fn, func() {
			m := interp.New(e.code, interp.Detail{Budget: interp.FullBudget})
			k := kube.New(m, kube.Plan{})
			run := func() {
				for _, s := range m.Run(fn, m.Start(fn)) {
					k.NoteVerdict(s)
				}
			}
			if interp.Within(run) == nil {
				e.out.Verdicts = append(e.out.Verdicts, new(m.Finish()))
			}
		})
	}
}

// mayReturnReady reports whether a function has that word as its first result, or passes on the result of one
// that has, through at most so many calls.
func (e *explorer) mayReturnReady(fn *ir.Func, calls int) bool {
	return slices.ContainsFunc(fn.Blocks, func(b ir.Block) bool {
		last := len(b.Instrs) - 1
		if last < 0 || b.Instrs[last].Op != ir.OpReturn || len(b.Instrs[last].Args) == 0 {
			return false
		}
		result := b.Instrs[last].Args[0]
		if result < 0 {
			return strings.EqualFold(fn.Consts[-result-1].Text, "ready")
		}
		for _, in := range slices.Backward(b.Instrs) {
			switch {
			case in.Dst != result || result == 0:
			case in.Op == ir.OpExtract:
				result = in.Args[0]
			case in.Op == ir.OpCall && calls > 0:
				callee := e.code.Func(in.Call.Name)
				return callee != nil && e.mayReturnReady(callee, calls-1)
			}
		}
		return false
	})
}
