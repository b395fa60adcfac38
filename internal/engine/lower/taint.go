package lower

import (
	"golang.org/x/tools/go/ssa"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/taint"
)

// followTaints gives each function its taints.
func (l *lowerer) followTaints() {
	graphs := make(map[*ssa.Function]*ir.Func, len(l.funcs))
	var funcs []*ssa.Function
	for _, fn := range l.funcs {
		if !l.inTest(fn) {
			funcs, graphs[fn] = append(funcs, fn), l.lowered[fn]
		}
	}
	taint.Follow(taint.Source{Funcs: funcs, Graphs: graphs, Imports: l.Imports, Call: l.call, Field: l.field, Untracked: untracked, Pos: l.pos})
}
