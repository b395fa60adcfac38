package explore

import (
	"fmt"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
)

// A context is a function as called from one chain of call sites.
type context struct {
	id   uint32
	fn   *ir.Func
	flow *ir.Flow
	// constants holds the values of the function's constants, once they have been used.
	constants []*value
	// call is the site in the caller; its context is nil for the root.
	call     site
	depth    int
	deferred bool // runs in a deferred call of the root
	repeats  bool // may run more than once in a pass
	// handed holds the constant strings that the caller passed in.
	handed []string

	// What any path did in each block, callees included.
	marks []mark
	// onward is marks without the goals that callees only reach while they handle a failure of their own.
	onward   []mark
	lastMark []int32                 // the last instruction of each block that edited or wrote status
	lastGoal [][len(goalMarks)]int32 // and the last that got to each of those
	all      mark
	work     map[int32]site
	// edited holds the blocks that edit each part of the primary's status.
	edited map[*node]ir.Bits
	// returned holds the blocks from which some path has left.
	returned ir.Bits
	// topSet is the states that any path gave the top.
	topSet   ir.States
	branches map[int32]*branch
}

// A site is an instruction in a context.
type site struct {
	ctx          *context
	block, instr int32
}

func (at site) valid() bool { return at.ctx != nil }

func (at site) instruction() *ir.Instr { return &at.ctx.fn.Blocks[at.block].Instrs[at.instr] }

func (at site) repeats() bool { return at.ctx.repeats || at.ctx.flow.InLoop(at.block) }

// within returns the site in ctx through which at was reached.
func (at site) within(ctx *context) (site, bool) {
	for at.ctx != nil && at.ctx != ctx {
		at = at.ctx.call
	}
	return at, at.ctx != nil
}

// besides reports whether two sites are on one line of one function.
func (at site) besides(other site) bool {
	return at.ctx == other.ctx && at.instruction().Pos.Line == other.instruction().Pos.Line
}

// leadsTo reports whether control can go on from a site to another, without going round a loop.
func (at site) leadsTo(other site) bool {
	for ; at.valid(); at = at.ctx.call {
		if o, ok := other.within(at.ctx); ok {
			if at.instruction().Op == ir.OpDefer || o.instruction().Op == ir.OpDefer {
				return at.instruction().Op != ir.OpDefer
			}
			return at.block < o.block && at.ctx.flow.Reaches(at.block, o.block) || at.block == o.block && at.instr < o.instr
		}
	}
	return false
}

// takesAnotherTurn reports whether control only gets from a site to another by going round a loop that holds both.
func (at site) takesAnotherTurn(other site) bool {
	for ; at.valid(); at = at.ctx.call {
		if o, ok := other.within(at.ctx); ok {
			flow := at.ctx.flow
			return o.block != at.block && flow.Reaches(o.block, at.block) && flow.Reaches(at.block, o.block) && !flow.ReachesForward(at.block).Has(o.block)
		}
	}
	return false
}

// A mark is something that happened at an instruction. Marks are bits.
type mark uint16

const (
	mBump mark = 1 << iota
	mRaise
	mWrite
	mEdit
	mWork
	mCosmetic
	mLookup // a read of the API or another fallible step that is not work

	goals = mBump | mRaise
)

type contextKey struct {
	call site
	fn   *ir.Func
}

func (r *run) contextFor(call site, fn *ir.Func) *context {
	key := contextKey{call, fn}
	ctx := r.contexts[key]
	if ctx == nil {
		if len(r.contexts) >= maxContexts {
			panic(limit{call, fmt.Sprintf("more than %d calls", maxContexts)})
		}
		r.ids++
		ctx = &context{
			id: r.ids, fn: fn, flow: fn.Flow(), call: call,
			marks: make([]mark, len(fn.Blocks)), onward: make([]mark, len(fn.Blocks)),
			lastMark: make([]int32, len(fn.Blocks)), lastGoal: make([][len(goalMarks)]int32, len(fn.Blocks)), returned: ir.NewBits(len(fn.Blocks)),
		}
		ctx.constants = memo(r.constants, fn, func(fn *ir.Func) []*value { return make([]*value, len(fn.Consts)) })
		if parent := call.ctx; parent != nil {
			ctx.depth, ctx.repeats = parent.depth+1, call.repeats()
			ctx.deferred = parent.deferred || call.instruction().Op == ir.OpDefer
		}
		r.contexts[key] = ctx
		r.entered[fn.Name] = true
	}
	return ctx
}

// mark notes that something happened at a site, and so at each call that led there. What a deferred
// call does is not noted in the function that deferred it: no path of that leads there more than
// any other.
func (r *run) mark(at site, m mark) {
	origin := at
	for ; at.ctx != nil; at = at.ctx.call {
		ctx := at.ctx
		if at.instruction().Op == ir.OpDefer {
			m &^= goals | mWrite | mEdit
		}
		ctx.marks[at.block] |= m
		ctx.onward[at.block] |= m &^ goals
		ctx.all |= m
		if m&(goals|mWrite|mEdit) != 0 {
			ctx.lastMark[at.block] = max(ctx.lastMark[at.block], at.instr+1)
		}
		for i, goal := range goalMarks {
			if last := &ctx.lastGoal[at.block][i]; m&goal != 0 {
				*last = max(*last, at.instr+1)
			}
		}
		if _, ok := ctx.work[at.block]; m&mWork != 0 && !ok {
			if ctx.work == nil {
				ctx.work = map[int32]site{}
			}
			ctx.work[at.block] = origin
		}
	}
}

// markOnward notes a goal at a site and at the calls that led there, up to the first function that is
// handling a failure. Such a function mostly leaves, and takes its callers with it.
func (r *run) markOnward(s *state, at site, goal mark) {
	for f := &s.frame; at.valid() && f != nil && at.instruction().Op != ir.OpDefer; f, at = f.caller, at.ctx.call {
		at.ctx.onward[at.block] |= goal
		for d := f.decisions; d != nil; d = d.prev {
			if d.failed() != nil && d.isBody() {
				return
			}
		}
	}
}

func (r *run) markEdited(at site, part *node) {
	for ; at.ctx != nil; at = at.ctx.call {
		ctx := at.ctx
		if ctx.edited == nil {
			ctx.edited = map[*node]ir.Bits{}
		}
		if ctx.edited[part] == nil {
			ctx.edited[part] = ir.NewBits(len(ctx.marks))
		}
		ctx.edited[part].Add(at.block)
	}
}

// isSetter reports whether a callee has done no more than edit memory.
func (ctx *context) isSetter() bool { return ctx.depth > 0 && ctx.all&(mWork|mLookup|mWrite) == 0 }

// ahead returns the marks of the blocks that can be reached from one.
func (ctx *context) ahead(from int32) mark {
	var m mark
	for b, marks := range ctx.marks {
		if marks&^m != 0 && ctx.flow.Reaches(from, int32(b)) {
			m |= marks
		}
	}
	return m
}

// goalsAfter returns whether a function may bump, raise the top or write once a site has run.
func (at site) goalsAfter() mark {
	var m mark
	for i, goal := range goalMarks {
		if at.ctx.lastGoal[at.block][i] > at.instr+1 {
			m |= goal
		}
	}
	for _, next := range at.ctx.fn.Blocks[at.block].Succs {
		m |= at.ctx.ahead(next) & (goals | mWrite)
	}
	return m
}

// aheadOnly returns the marks of the blocks that can be reached from one and not from another, and
// that no failure after the first leads to.
func (ctx *context) aheadOnly(from, other int32) mark {
	var m mark
	for b, marks := range ctx.onward {
		if marks&^m != 0 && ctx.flow.Reaches(from, int32(b)) && !ctx.flow.Reaches(other, int32(b)) && !ctx.underFailure(int32(b), from) {
			m |= marks
		}
	}
	return m
}

// underFailure reports whether a block handles a failure that is tested for in or after another.
func (ctx *context) underFailure(block, since int32) bool {
	for ; block > since; block = ctx.fn.Blocks[block].Idom {
		if b := ctx.branches[ctx.fn.Blocks[block].Idom]; b != nil && ctx.fn.Blocks[block].Body && b.edges[bit(b.target(1) == block)].always&cFailed != 0 {
			return true
		}
	}
	return false
}

// between returns the onward marks of the blocks that lie on some way from one block to another, without
// going round a loop.
func (ctx *context) between(from, to int32) mark {
	var m mark
	for b := from; b <= to; b++ {
		if ctx.onward[b]&^m != 0 && ctx.flow.Reaches(from, b) && ctx.flow.Reaches(b, to) {
			m |= ctx.onward[b]
		}
	}
	return m
}
