package explore

import (
	"cmp"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
)

// wroteAfter reports whether a path's last status write came after the returns that gave up the bump
// and the raising of the top.
func wroteAfter(end end) bool {
	var returns [3]site
	if end.s.cause != nil {
		returns = end.s.cause.returns
	}
	write, last := end.s.writeAt, cmp.Or(returns[toWrite], end.at)
	return write != nil && write.follows(cmp.Or(returns[toBump], last)) && write.follows(cmp.Or(returns[toRaise], last))
}

// follows reports whether a site that a path ran certainly came after a return that it took.
func (at site) follows(ret site) bool {
	for from := ret; from.valid(); from = from.ctx.call {
		if call, ok := at.within(from.ctx); ok {
			later := call.block > from.block || call.block == from.block && call.instr > from.instr
			return call.instruction().Op == ir.OpDefer || from != ret && later && !call.repeats()
		}
	}
	return true // the framework's epilogue
}
