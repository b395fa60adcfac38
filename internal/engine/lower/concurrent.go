package lower

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
)

// isAwaited reports whether a goroutine ends, and the function that starts it goes on to wait for one:
//
//	go func() { defer wg.Done(); ... }()
//	wg.Wait()
//
//	go func() { errs <- step() }()
//	err := <-errs
//
// It does not check that the wait is for this one. A select may give up on it, and so does not count.
func isAwaited(g *ssa.Go) bool {
	if fn := g.Call.StaticCallee(); fn != nil && fn.Blocks != nil && !slices.ContainsFunc(fn.Blocks, returns) {
		return false
	}
	return waits(g.Parent())
}

func returns(b *ssa.BasicBlock) bool {
	_, ok := b.Instrs[len(b.Instrs)-1].(*ssa.Return)
	return ok && b != b.Parent().Recover
}

func waits(fn *ssa.Function) bool {
	for instr := range Instructions(fn) {
		switch v := instr.(type) {
		case *ssa.Call:
			if callee := v.Call.StaticCallee(); callee != nil && callee.Name() == "Wait" && len(v.Call.Args) == 1 && model.Is(v.Call.Args[0].Type(), "sync", "WaitGroup") {
				return true
			}
		case *ssa.UnOp:
			// Timers and contexts give out channels that can only be read.
			if ch, ok := v.X.Type().Underlying().(*types.Chan); ok && v.Op == token.ARROW && ch.Dir() == types.SendRecv {
				return true
			}
		}
	}
	return false
}

// isFilledByIndex reports whether a slice that is made with some length has a place for the error of each step:
//
//	errs := make([]error, len(steps))
func isFilledByIndex(t types.Type, length ssa.Value) bool {
	n, constant := length.(*ssa.Const)
	return sortOf(t) == ir.SortErrors && (!constant || n.Int64() > 0)
}
