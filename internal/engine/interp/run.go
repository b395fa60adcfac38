package interp

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// An activation is one run of a function on a batch of states.
type activation struct {
	*Machine
	ctx     *trace.Context
	pending [][]*State
	seen    map[visitKey]*visited
	// leaving holds the states that have reached a return. They wait until all paths have been run, as
	// classing an exit takes knowing what the other paths did.
	leaving []batch
}

type batch struct {
	at     trace.Site
	states []*State
}

type visitKey struct {
	block int32
	key   uint64
}

type visited struct {
	state *State
	times int
}

// execute runs a function on states whose innermost frame is its own. It returns them with Result set
// and that frame still in place.
func (m *Machine) execute(ctx *trace.Context, states []*State) []*State {
	a := &activation{Machine: m, ctx: ctx, pending: make([][]*State, len(ctx.Blocks))}
	a.pending[0] = states
	for b := int32(0); int(b) < len(a.pending); b++ {
		if len(a.pending[b]) == 0 {
			continue
		}
		states, a.pending[b] = a.pending[b], nil
		block := &ctx.Func.Blocks[b]
		if len(block.Preds) > 1 {
			states = m.merge(trace.Site{Context: ctx, Block: b}, states)
		}
		if block.LoopHead {
			states = a.revisit(b, states)
		}
		b = a.runBlock(b, states) - 1
	}
	var out []*State
	for _, l := range a.leaving {
		out = append(out, m.leave(l.at, l.states)...)
	}
	if len(a.leaving) > 1 && ctx.Depth > 0 && ctx.Func.Predicate && ctx.Func.Traits&ir.ReadsConditions != 0 {
		return answered(out)
	}
	return out
}

// answered makes the comparisons that a predicate's returns have put off. Joined, they would say nothing.
func answered(states []*State) []*State {
	var out []*State
	for _, s := range states {
		if test := s.Result; test != nil && test.Kind == sym.KindTest {
			out = append(out, s.Decide(test, *test.At).Booleans()...)
		} else {
			out = append(out, s)
		}
	}
	return out
}

// revisit keeps the states that bring something new to the head of a loop.
func (a *activation) revisit(block int32, states []*State) []*State {
	if a.seen == nil {
		a.seen = map[visitKey]*visited{}
	}
	var novel []*State
	for _, s := range states {
		// A loop that keeps finding new combinations of flags is told apart more coarsely.
		level := sym.Fine
		if len(a.seen) > 8*len(states)+16 {
			level = sym.Coarse
		}
		key := visitKey{block, s.key(len(a.seen) > crowd)[level]}
		switch v := a.seen[key]; {
		case v == nil:
			s.Last = a.Trace.Record(s.Last, trace.Event{})
			a.seen[key], novel = &visited{s.Fork(), 1}, append(novel, s)
		case v.times < maxVisits:
			if joined := v.state.Fork(); joined.join(s) {
				v.state, v.times, novel = joined.Fork(), v.times+1, append(novel, joined)
			} else {
				v.state.Last.Admit(s.Last) // what has been run from there stands for these paths too
			}
		case !a.ctx.Unsettled && !s.Exempt():
			a.ctx.Unsettled = v.state.Fork().join(s)
		}
	}
	return novel
}

// runBlock runs one block, and returns the first block that may have states pending.
func (a *activation) runBlock(b int32, states []*State) int32 {
	block := &a.ctx.Func.Blocks[b]
	for i := 0; i < len(block.Instrs) && len(states) > 0; i++ {
		at := trace.Site{Context: a.ctx, Block: b, Index: int32(i)}
		a.ctx.Blocks[b].Reached = max(a.ctx.Blocks[b].Reached, at.Index+1)
		switch block.Instrs[i].Op {
		case ir.OpRunDefers, ir.OpReturn:
			if i := slices.IndexFunc(a.leaving, func(l batch) bool { return l.at == at }); i >= 0 {
				a.leaving[i].states = append(a.leaving[i].states, states...)
			} else {
				a.leaving = append(a.leaving, batch{at, states})
			}
			return b + 1
		case ir.OpPanic:
			return b + 1
		case ir.OpJump:
			for _, s := range states {
				a.follow(s, b, 0)
			}
		case ir.OpIf:
			for _, s := range states {
				a.branch(s, at)
			}
		default:
			states = a.instruction(at, states)
		}
	}
	return slices.Min(append(slices.Clip(block.Succs), b+1))
}

func (m *Machine) instruction(at trace.Site, states []*State) []*State {
	if m.Steps += len(states); m.Steps > cmp.Or(m.MaxSteps, MaxSteps) && (m.Budget > 0 || m.Steps > 2*lastSteps) {
		panic(&Limit{at, fmt.Sprintf("more than %d steps", 2*lastSteps)})
	}
	in := at.Instruction()
	switch {
	case in.Op == ir.OpCall:
		return m.callInstruction(at, states)
	case in.Op == ir.OpCompare && in.Relation == ir.Less && at.Context.Func.Blocks[at.Block].LoopHead:
		var out []*State
		for _, s := range states {
			turns := s.nextPart(at)
			if turns == nil {
				turns = s.loopCondition(at)
			}
			out = append(out, turns...)
		}
		return out
	}
	for _, s := range states {
		v := evaluator{s, at, in}.evaluate()
		s.release(at)
		s.SetRegister(in.Dst, v)
	}
	return states
}

// branch sends a state down each edge of an If that it can take.
func (a *activation) branch(s *State, at trace.Site) {
	condition := s.operand(at.Instruction().Args[0])
	if s.initializing && at.Block == 0 && a.ctx.Depth == 0 {
		condition = sym.Zero // the guard against running twice
	}
	b := a.ctx.Blocks[at.Block].Branch
	if b == nil {
		b = &trace.Branch{At: at}
		a.ctx.Blocks[at.Block].Branch, a.Trace.Branches = b, append(a.Trace.Branches, b)
	}
	describeTest(b, condition)
	for edge, o := range s.Decide(condition, at).Taken {
		s := o.State
		if b.Edges[edge].Add(o.Provenance, s.knowledge()); len(o.Provenance) > 0 {
			took := trace.Took{Branch: b, Edge: edge, Provenance: o.Provenance}
			for _, failure := range o.Provenance.Only(trace.FromFailure) {
				took.Reasons |= s.Reasons(failure.Step)
			}
			s.Record(at, took)
		}
		target := &a.ctx.Func.Blocks[b.Target(edge)]
		s.Decisions = &Decision{Prev: s.Decisions, Branch: b, Edge: edge, Provenance: o.Provenance, Weak: len(target.Preds) > 1 && !target.Body}
		a.follow(s, at.Block, edge)
	}
}

func describeTest(b *trace.Branch, v *sym.Value) {
	for v.Kind == sym.KindNot {
		v = v.Items[0]
	}
	if v.Kind != sym.KindTest {
		b.Varies = b.Varies || !v.IsConstant()
		return
	}
	for _, side := range v.Items {
		b.Varies = b.Varies || !side.IsConstant()
		if v.Sort == ir.SortError {
			b.TestsError, b.Foreign = true, b.Foreign || side.Kind == sym.KindError && !side.Err.Step.At.Within(b.At.Context)
		}
	}
}

// follow moves a state along an edge: it sets the target's phis, and closes the decisions that the
// target is not under.
func (a *activation) follow(s *State, from int32, edge int) {
	to := a.ctx.Func.Blocks[from].Succs[edge]
	target, innermost := &a.ctx.Func.Blocks[to], s.Decisions
	s.Decisions = innermost.over(to)
	if len(target.Phis) > 0 {
		k, outer := slices.Index(target.Preds, from), s.Decisions
		if outer != nil && outer.Target() == to {
			outer = outer.Prev
		}
		values := make([]*sym.Value, len(target.Phis))
		for i, phi := range target.Phis {
			if values[i] = s.operand(phi.Edges[k]); phi.Edges[k] < 0 || values[i].Kind == sym.KindTest {
				values[i] = s.chosen(values[i], innermost, outer)
			}
		}
		for i, phi := range target.Phis {
			s.SetRegister(phi.Dst, values[i])
		}
	}
	if s.Decisions != nil && s.Decisions.Weak {
		s.Decisions = s.Decisions.withoutBodiesLeft(to)
	}
	s.prune(a.ctx.Flow, to)
	a.pending[to] = append(a.pending[to], s)
}

// leave takes states through a return: it has them classed, runs their deferred calls and sets Result.
func (m *Machine) leave(at trace.Site, states []*State) []*State {
	ctx, in := at.Context, at.Instruction()
	ctx.Blocks[at.Block].Returned = true
	for _, s := range states {
		values := s.operands(in.Args)
		for i, addr := range values {
			// With a defer, even unnamed results are stored, and loaded again after it has run.
			if in.Op == ir.OpRunDefers {
				if values[i] = sym.Unknown; addr.Kind == sym.KindPointer {
					values[i] = s.Load(addr.Node)
				}
			}
		}
		m.Semantics.Return(s, at, values)
	}
	if in.Op == ir.OpRunDefers {
		states = m.runDefers(m.merge(at, states))
		for at.Index++; int(at.Index) < len(ctx.Func.Blocks[at.Block].Instrs)-1; at.Index++ {
			states = m.instruction(at, states)
		}
	}
	for _, s := range states {
		s.setResults(at)
	}
	return states
}

func (s *State) setResults(at trace.Site) {
	ctx, args := at.Context, at.Instruction().Args
	values := s.operands(args)
	for i, v := range values {
		if args[i] < 0 || v.Kind != sym.KindPointer && v.Kind != sym.KindString {
			values[i] = s.chosen(v, s.Decisions, nil)
		}
		if o := values[i].Provenance.First(trace.FromCondition); o != nil && ctx.Func.Predicate && !o.Indirect && ctx.Did == 0 {
			s.recordRead(o.At, o.Text)
		}
	}
	if len(values) > 0 && !ctx.Func.Predicate {
		results := make([]trace.Value, len(values))
		for i, v := range values {
			results[i] = s.Expose(s.resolveFields(v))
		}
		s.Record(at, trace.Return{Results: results})
	}
	s.Result, s.Returned = pack(values), at
}

// resolveFields puts into a struct what branches have shown of its fields.
func (s *State) resolveFields(v *sym.Value) *sym.Value {
	for _, f := range v.Fields {
		if known := s.Resolve(f.Value); known != f.Value {
			v = s.With(v, f.Name, known)
		}
	}
	return v
}

func (m *Machine) runDefers(states []*State) []*State {
	var done []*State
	for len(states) > 0 {
		// Those that deferred the latest call go first, so that the others can join them for the next.
		var latest trace.Site
		for _, s := range states {
			if d := s.defers; d != nil && (!latest.IsValid() || cmp.Or(cmp.Compare(d.at.Block, latest.Block), cmp.Compare(d.at.Index, latest.Index)) > 0) {
				latest = d.at
			}
		}
		var calls []*Call
		var rest []*State
		for _, s := range states {
			switch d := s.defers; {
			case d == nil:
				done = append(done, s)
			case d.at == latest:
				s.defers, calls = d.prev, append(calls, &Call{State: s, At: d.at, Callee: d.at.Instruction().Call, Args: d.args})
			default:
				rest = append(rest, s)
			}
		}
		states = append(rest, m.callAll(calls)...)
		for _, s := range states {
			s.Result = nil
		}
		states = m.merge(latest, states)
	}
	return done
}
