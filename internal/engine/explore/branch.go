package explore

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
)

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

// covers reports whether a block runs only as a result of the decision, or of others in the same
// condition.
func (d *decision) covers(block int32) bool {
	ctx, target := d.branch.at.ctx, d.target()
	if target <= d.branch.at.block || !ctx.flow.Dominates(target, block) {
		return false
	}
	blocks := ctx.fn.Blocks
	for _, pred := range blocks[target].Preds {
		if pred < target && len(blocks[pred].Succs) != 2 {
			return false
		}
	}
	return true
}

// withoutBodiesLeft closes the bodies that a path has come out of by failing a last test in them. That
// test stays open, as it may be all that leads to the block.
func (d *decision) withoutBodiesLeft(block int32) *decision {
	switch {
	case d == nil:
		return nil
	case d.isBody():
		for d != nil && !d.covers(block) {
			d = d.prev
		}
		return d
	}
	if prev := d.prev.withoutBodiesLeft(block); prev != d.prev {
		d = new(*d)
		d.prev = prev
	}
	return d
}

// failed returns the step whose failure the decision stands for, or nil.
func (d *decision) failed() *step {
	if c := d.clues.first(cFailed); c != nil {
		return c.step
	}
	return nil
}

// handled returns the step whose failure a path is handling under a decision, or nil. An object that
// is not found is an answer, and no failure.
func (s *state) handled(d *decision) *step {
	if d == nil || d.weak {
		return nil
	}
	if st := d.failed(); st != nil && s.reasons(st) != ir.NotFound {
		return st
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
