package trace

import "github.com/reconcilelint/reconcilelint/internal/engine/ir"

// A Site is an instruction in a context. The zero Site is none.
type Site struct {
	Context      *Context
	Block, Index int32
}

// IsValid reports whether there is a site at all.
func (at Site) IsValid() bool { return at.Context != nil }

// Instruction returns what is at the site.
func (at Site) Instruction() *ir.Instr { return &at.Context.Func.Blocks[at.Block].Instrs[at.Index] }

// Repeats reports whether the site may run more than once in a pass.
func (at Site) Repeats() bool { return at.Context.Repeats || at.Context.Flow.InLoop(at.Block) }

// IsDefer reports whether the site is a defer statement.
func (at Site) IsDefer() bool { return at.Instruction().Op == ir.OpDefer }

// In returns the site in a context through which this one was reached, or the zero site.
func (at Site) In(ctx *Context) Site {
	for at.Context != nil && at.Context != ctx {
		at = at.Context.Caller
	}
	return at
}

// Within reports whether the site is in a context, or in something that it calls.
func (at Site) Within(ctx *Context) bool { return at.In(ctx).IsValid() }

// Stack yields the site, and then each call that led there.
func (at Site) Stack(yield func(Site) bool) {
	for at.IsValid() && yield(at) {
		at = at.Context.Caller
	}
}

// meet returns the sites that lead to two others in the innermost context that holds both.
func meet(a, b Site) (_, _ Site, ok bool) {
	for x := range a.Stack {
		if y := b.In(x.Context); y.IsValid() {
			return x, y, true
		}
	}
	return a, b, false
}

// LeadsTo reports whether control can go on from a site to another, without going round a loop.
func (at Site) LeadsTo(other Site) bool {
	a, b, ok := meet(at, other)
	switch {
	case !ok || a.IsDefer():
		return false
	case b.IsDefer():
		return true
	}
	return a.Block < b.Block && a.Context.Flow.Reaches(a.Block, b.Block) || a.Block == b.Block && a.Index < b.Index
}

// LoopsTo reports whether control only gets from a site to another by going round a loop that holds both.
func (at Site) LoopsTo(other Site) bool {
	a, b, ok := meet(at, other)
	if !ok || a.Block == b.Block {
		return false
	}
	flow := a.Context.Flow
	return flow.Reaches(b.Block, a.Block) && flow.Reaches(a.Block, b.Block) && !flow.ReachesForward(a.Block).Has(b.Block)
}

// Follows reports whether a site that a path ran certainly came after a return that it took.
func (at Site) Follows(ret Site) bool {
	from, call, ok := meet(ret, at)
	if !ok {
		return true // the framework's epilogue
	}
	later := call.Block > from.Block || call.Block == from.Block && call.Index > from.Index
	return call.IsDefer() || from != ret && later && !call.Repeats()
}

// Callee names what is called at a site, as the user wrote it.
func (at Site) Callee() string {
	in := at.Instruction()
	switch {
	case in.Op == ir.OpSend:
		return "the send on a channel"
	case in.Call == nil || in.Call.Name == "":
		return "a call"
	}
	return ir.TypeName(in.Call.Name).Short()
}

// Inside reports whether a site is in a function, or in something that it calls.
func (at Site) Inside(fn *ir.Func) bool {
	for call := range at.Stack {
		if call.Context.Func == fn {
			return true
		}
	}
	return false
}
