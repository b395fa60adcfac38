package lower

import (
	"golang.org/x/tools/go/ssa"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/taint"
)

// followTaints gives each function its taints.
func (l *Lowerer) followTaints() {
	graphs := make(map[*ssa.Function]*ir.Func, len(l.Funcs))
	var funcs []*ssa.Function
	for _, fn := range l.Funcs {
		if !l.InTest(fn) {
			funcs, graphs[fn] = append(funcs, fn), l.Lowered[fn]
		}
	}
	taint.Follow(taint.Source{Funcs: funcs, Graphs: graphs, Imports: l.Imports, Call: l.Call, Field: l.Field, Untracked: Untracked, Pos: l.Pos})
}
