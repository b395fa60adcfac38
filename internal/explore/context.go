package explore

import (
	"fmt"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/ir"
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
	marks    []mark
	lastMark []int32 // the last instruction of each block that edited or wrote status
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
			marks: make([]mark, len(fn.Blocks)), lastMark: make([]int32, len(fn.Blocks)), returned: ir.NewBits(len(fn.Blocks)),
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
		ctx.all |= m
		if m&(goals|mWrite|mEdit) != 0 {
			ctx.lastMark[at.block] = max(ctx.lastMark[at.block], at.instr+1)
		}
		if _, ok := ctx.work[at.block]; m&mWork != 0 && !ok {
			if ctx.work == nil {
				ctx.work = map[int32]site{}
			}
			ctx.work[at.block] = origin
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

// aheadOnly returns the marks of the blocks that can be reached from one, and not from another.
func (ctx *context) aheadOnly(from, other int32) mark {
	var m mark
	for b, marks := range ctx.marks {
		if ctx.flow.Reaches(from, int32(b)) && !ctx.flow.Reaches(other, int32(b)) {
			m |= marks
		}
	}
	return m
}

// between returns the marks of the blocks that lie on some way from one block to another, without
// going round a loop.
func (ctx *context) between(from, to int32) mark {
	var m mark
	for b := from; b <= to; b++ {
		if ctx.marks[b]&^m != 0 && ctx.flow.Reaches(from, b) && ctx.flow.Reaches(b, to) {
			m |= ctx.marks[b]
		}
	}
	return m
}

// A branch is an If in a context, with what the states that took each edge knew.
type branch struct {
	at    site
	edges [2]edgeRecord
	// outcome is set if it tests an error, and foreign if that came from outside the function.
	outcome, foreign bool
	// varies is set if it was ever reached with a condition that was not a plain constant.
	varies bool
}

type edgeRecord struct {
	taken bool
	// always holds the kinds of clue that every state had, and clues those that any had.
	always clueKind
	clues  clues
	// open is set if some state took it without knowing that the generation is recorded.
	open bool
	// plain is set if some state took it for no failure, wait, pause, deletion or write.
	plain bool
	// conditions is the states that each of the primary's conditions, if tested, may have been in.
	conditions map[string]ir.States
}

func (r *run) branchAt(at site) *branch {
	b := at.ctx.branches[at.block]
	if b == nil {
		if at.ctx.branches == nil {
			at.ctx.branches = map[int32]*branch{}
		}
		b = &branch{at: at}
		at.ctx.branches[at.block] = b
		r.branches = append(r.branches, b)
	}
	return b
}

func (b *branch) target(edge int) int32 { return b.at.ctx.fn.Blocks[b.at.block].Succs[edge] }

// alone reports whether no earlier operand of the same condition leads to where an edge does, other
// than on the same signal.
func (b *branch) alone(edge int, signal clueKind) bool {
	ctx := b.at.ctx
	for _, pred := range ctx.fn.Blocks[b.target(edge)].Preds {
		earlier := ctx.branches[pred]
		if earlier == nil || pred >= b.at.block || !ctx.flow.Dominates(pred, b.at.block) || ctx.fn.Blocks[b.at.block].Body {
			continue
		}
		if e := earlier.edges[bit(earlier.target(1) == b.target(edge))]; e.taken && e.always&signal == 0 {
			return false
		}
	}
	return true
}

// exclusive returns the blocks that only one edge leads to.
func (b *branch) exclusive(edge int) []int32 {
	ctx := b.at.ctx
	reach := func(edge int) ir.Bits {
		if b.target(edge) <= b.at.block {
			// A continue: all that is ahead is what follows the loop.
			return ctx.flow.AfterLoop(b.target(edge))
		}
		return ctx.flow.ReachesForward(b.target(edge))
	}
	mine, other := reach(edge), reach(1-edge)
	var blocks []int32
	for i := range int32(len(ctx.marks)) {
		if mine.Has(i) && !other.Has(i) {
			blocks = append(blocks, i)
		}
	}
	return blocks
}

// rejoins reports whether what follows a block under one edge meets the other edge before the
// function returns.
func (c control) rejoins() bool {
	flow := c.branch.at.ctx.flow
	x, y := flow.ReachesForward(c.block), flow.ReachesForward(c.branch.target(1-c.edge))
	for i := range x {
		if x[i]&y[i] != 0 {
			return true
		}
	}
	return false
}

// A decision is an edge that a path took and has not yet come out from under.
type decision struct {
	prev   *decision
	branch *branch
	edge   int
	clues  clues
	// weak is set if other branches lead to the same place, and it is not their body.
	weak bool
	// complaint is an error log or Warning event under this decision and no later one.
	complaint *site
	// wrote is a write of another object under this decision.
	wrote *step
}

func (d *decision) target() int32 { return d.branch.target(d.edge) }

func (d *decision) isBody() bool { return d.branch.at.ctx.fn.Blocks[d.target()].Body }

// isPause reports whether there is a decision, and it leads into the body of a test for a pause.
func (d *decision) isPause() bool { return d != nil && d.isBody() && d.clues.direct(cPaused) != nil }

// leadsOnlyTo reports whether next is the following operand of the same && or ||.
func (d *decision) leadsOnlyTo(next *decision) bool {
	if d.target() != next.branch.at.block {
		return false
	}
	other := d.branch.target(1 - d.edge)
	return slices.Contains(d.branch.at.ctx.fn.Blocks[d.target()].Succs, other)
}

// failed returns the step whose failure the decision stands for, or nil.
func (d *decision) failed() *step {
	if c := d.clues.first(cFailed); c != nil {
		return c.step
	}
	return nil
}

// allDecisions yields the open decisions of every frame, innermost first.
func (s *state) allDecisions(yield func(*decision) bool) {
	for f := &s.frame; f != nil; f = f.caller {
		for d := f.decisions; d != nil; d = d.prev {
			if !yield(d) {
				return
			}
		}
	}
}

func (s *state) complain(at site) {
	if s.decisions == nil {
		s.complaint = &at
		return
	}
	d := *s.decisions
	d.complaint = &at
	s.decisions = &d
}

func (s *state) noteWrite(w *step) {
	s.wrote = w
	if s.decisions != nil {
		d := *s.decisions
		d.wrote = w
		s.decisions = &d
	}
}
