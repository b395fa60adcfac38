package explore

import (
	"fmt"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
)

// The limits count steps and never time, so that results do not depend on the machine.
const (
	// maxSteps is for a run that can be repeated with less detail, and lastSteps for that repeat.
	maxSteps  = 500_000
	lastSteps = 2_000_000
	// maxContexts bounds the chains of calls, whose number doubles with each level of a diamond.
	maxContexts = 20_000
	maxDepth    = 48
	maxStates   = 1024
	// maxVisits is how often a loop's head is run for one kind of state. The second visit sees
	// everything that varies as unknown.
	maxVisits = 2
)

// A limit is panicked with to abandon a run.
type limit struct {
	at   site
	what string
}

// A run is one exploration from one function.
type run struct {
	*Explorer
	plan
	observations

	ids, visit uint32
	steps      int
	roots      map[rootKey]*node
	contexts   map[contextKey]*context
	entered    map[ir.FuncName]bool
	branches   []*branch
	constants  map[*ir.Func][]*value
	failures   map[failure]*failure
	stepsAt    map[stepKey]*step
	causes     map[cause]*cause
	edits      map[edit]*edit
	scans      map[string]*node
	backings   int32
	// joinedBackings gives the array that stands for either of two.
	joinedBackings map[[2]int32]int32
	// joinedFields is room for a joiner to work in.
	joinedFields []joinedField
	// depth guards traversals of the heap, and editing is the store being made.
	depth   int
	editing site
	// brief is set if paths are joined wherever that saves running a large function twice.
	brief bool
	// inert holds the functions that have been seen to do nothing with the primary that they pass on.
	inert map[*ir.Func]bool
	// carrying is set while a status is assigned whose edits were made, and noted, elsewhere.
	carrying bool
	// propagating is set while a library, and not the code, sets the top.
	propagating bool

	globals     map[string]*node
	initialized map[*ir.Package]bool
	// initializing is set while a package's variables are being computed.
	initializing bool

	// opaque is the base of a struct of which nothing is known.
	opaque *node
	// someText is any string but the empty one. Like all below opaque, it is never known to equal another.
	someText *node
	// somePeer is nil, or any element of a slice that does not hold the primary.
	somePeer *node
	// settingsRoot names the answers of feature gates.
	settingsRoot *node
	primary
}

func (e *Explorer) newRun(p plan) *run {
	r := &run{
		Explorer: e, plan: p, observations: newObservations(),
		roots: map[rootKey]*node{}, contexts: map[contextKey]*context{}, entered: map[ir.FuncName]bool{},
		constants: map[*ir.Func][]*value{}, failures: map[failure]*failure{}, stepsAt: map[stepKey]*step{},
		causes: map[cause]*cause{}, edits: map[edit]*edit{}, scans: map[string]*node{}, joinedBackings: map[[2]int32]int32{},
		inert: map[*ir.Func]bool{}, globals: map[string]*node{}, initialized: map[*ir.Package]bool{},
	}
	r.opaque = r.newRoot()
	r.someText = r.child(r.opaque, "text", nil)
	r.someText.nonEmpty = true
	r.somePeer = r.child(r.opaque, "peer", nil)
	r.object, r.settingsRoot = r.newRoot(), r.newRoot()
	return r
}

// guarded runs f, and returns the limit that stopped it, if one did.
func guarded(f func()) (stopped *limit) {
	defer func() {
		if p := recover(); p != nil {
			l, ok := p.(limit)
			if !ok {
				panic(p)
			}
			stopped = &l
		}
	}()
	f()
	return nil
}

// An activation is one run of a function on a batch of states.
type activation struct {
	ctx     *context
	pending [][]*state
	seen    map[visitKey]*visited
	// leaving holds the states that have reached a return. They wait until all paths have been
	// run, as classing an exit takes knowing what the other paths did.
	leaving []batch
}

type batch struct {
	at     site
	states []*state
}

type visitKey struct {
	block int32
	key   uint64
}

type visited struct {
	s     *state
	times int
}

// execute runs a function on states whose top frame is its own. It returns them with ret set and
// that frame still in place.
func (r *run) execute(ctx *context, states []*state) []*state {
	a := &activation{ctx: ctx, pending: make([][]*state, len(ctx.fn.Blocks))}
	a.pending[0] = states
	for b := int32(0); int(b) < len(a.pending); b++ {
		if len(a.pending[b]) == 0 {
			continue
		}
		states, a.pending[b] = a.pending[b], nil
		block := &ctx.fn.Blocks[b]
		if len(block.Preds) > 1 {
			states = r.merge(site{ctx, b, 0}, states)
		}
		if block.LoopHead {
			states = r.revisit(a, b, states)
		}
		b = r.runBlock(a, b, states) - 1
	}
	var out []*state
	for _, l := range a.leaving {
		out = append(out, r.leave(l.at, l.states)...)
	}
	if len(a.leaving) > 1 && ctx.depth > 0 && ctx.fn.Predicate && ctx.fn.Traits&ir.ReadsConditions != 0 {
		return r.answered(out)
	}
	return out
}

// answered makes the comparisons that a predicate's returns have put off. Joined, they would say nothing.
func (r *run) answered(states []*state) []*state {
	var out []*state
	for _, s := range states {
		if test := s.ret; test != nil && test.kind == kTest {
			out = append(out, booleans(r.decide(s, test, *test.at))...)
		} else {
			out = append(out, s)
		}
	}
	return out
}

// revisit keeps the states that bring something new to the head of a loop.
func (r *run) revisit(a *activation, block int32, states []*state) []*state {
	if a.seen == nil {
		a.seen = map[visitKey]*visited{}
	}
	var novel []*state
	for _, s := range states {
		// A loop that keeps finding new combinations of flags is told apart more coarsely.
		level := fine
		if len(a.seen) > 8*len(states)+16 {
			level = coarse
		}
		key := visitKey{block, r.keys(s, len(a.seen) > maxCauses)[level]}
		v := a.seen[key]
		if v == nil {
			a.seen[key] = &visited{s.fork(), 1}
			novel = append(novel, s)
		} else if v.times < maxVisits {
			if joined := v.s.fork(); r.join(joined, s) {
				v.s, v.times = joined.fork(), v.times+1
				novel = append(novel, joined)
			}
		}
	}
	return novel
}

// runBlock runs one block, and returns the first block that may have states pending.
func (r *run) runBlock(a *activation, b int32, states []*state) int32 {
	block := &a.ctx.fn.Blocks[b]
	last := len(block.Instrs) - 1
	for i := 0; i <= last && len(states) > 0; i++ {
		at := site{a.ctx, b, int32(i)}
		switch in := &block.Instrs[i]; in.Op {
		case ir.OpRunDefers, ir.OpReturn:
			a.leave(at, states)
			return b + 1
		case ir.OpPanic:
			return b + 1
		case ir.OpJump:
			for _, s := range states {
				r.follow(a, s, b, 0)
			}
		case ir.OpIf:
			for _, s := range states {
				r.branch(a, s, at)
			}
		default:
			states = r.instruction(at, states)
		}
	}
	return slices.Min(append(slices.Clip(block.Succs), b+1))
}

func (a *activation) leave(at site, states []*state) {
	for i := range a.leaving {
		if a.leaving[i].at == at {
			a.leaving[i].states = append(a.leaving[i].states, states...)
			return
		}
	}
	a.leaving = append(a.leaving, batch{at, states})
}

func (r *run) instruction(at site, states []*state) []*state {
	if r.steps += len(states); r.steps > maxSteps && (r.budget > 0 || r.steps > lastSteps) {
		panic(limit{at, fmt.Sprintf("more than %d steps", lastSteps)})
	}
	in := at.instruction()
	switch in.Op {
	case ir.OpCall:
		return r.callInstruction(at, states)
	case ir.OpCompare:
		if at.ctx.fn.Blocks[at.block].LoopHead && in.Relation == ir.Less {
			var out []*state
			for _, s := range states {
				out = append(out, r.loopCondition(s, at)...)
			}
			return out
		}
	}
	for _, s := range states {
		v := r.evaluate(s, at, in)
		s.release(at)
		s.set(in.Dst, v)
	}
	return states
}

// branch sends a state down each edge of an If that it can take.
func (r *run) branch(a *activation, s *state, at site) {
	condition := r.operand(s, at.ctx, at.instruction().Args[0])
	if r.initializing && at.block == 0 && at.ctx.depth == 0 {
		condition = zero // the guard against running twice
	}
	b := r.branchAt(at)
	r.observeCondition(b, condition)
	block := &at.ctx.fn.Blocks[at.block]
	for edge, o := range r.decide(s, condition, at) {
		if o.s == nil {
			continue
		}
		r.observeEdge(b, edge, o)
		target := &at.ctx.fn.Blocks[block.Succs[edge]]
		o.s.decisions = &decision{prev: o.s.decisions, branch: b, edge: edge, clues: o.clues, weak: len(target.Preds) > 1 && !target.Body}
		r.follow(a, o.s, at.block, edge)
	}
}

// follow moves a state along an edge: it sets the target's phis, and closes the decisions that the
// target is not under.
func (r *run) follow(a *activation, s *state, from int32, edge int) {
	ctx := a.ctx
	to := ctx.fn.Blocks[from].Succs[edge]
	target := &ctx.fn.Blocks[to]
	innermost := s.decisions
	for s.decisions != nil && !s.decisions.covers(to) {
		s.decisions = s.decisions.prev
	}
	if len(target.Phis) > 0 {
		k := slices.Index(target.Preds, from)
		values := make([]*value, len(target.Phis))
		for i, phi := range target.Phis {
			values[i] = r.operand(s, ctx, phi.Edges[k])
			if phi.Edges[k] < 0 || values[i].kind == kTest {
				outer := s.decisions
				if outer != nil && outer.target() == to {
					outer = outer.prev
				}
				values[i] = labelled(values[i], innermost, outer, s.wrote)
			}
		}
		for i, phi := range target.Phis {
			s.set(phi.Dst, values[i])
		}
	}
	if s.decisions != nil && s.decisions.weak {
		s.decisions = s.decisions.withoutBodiesLeft(to)
	}
	s.prune(ctx.flow, to)
	a.pending[to] = append(a.pending[to], s)
}

func (r *run) operand(s *state, ctx *context, op ir.Operand) *value {
	switch {
	case op > 0:
		return s.get(op)
	case op == 0:
		return unknown
	}
	v := &ctx.constants[-op-1]
	if *v == nil {
		*v = r.constant(ctx.fn.Consts[-op-1])
	}
	return *v
}

func (r *run) operands(s *state, ctx *context, ops []ir.Operand) []*value {
	values := make([]*value, len(ops))
	for i, op := range ops {
		values[i] = r.operand(s, ctx, op)
	}
	return values
}

func (r *run) constant(c ir.Const) *value {
	switch c.Kind {
	case ir.ConstBool:
		return boolean(c.Int != 0)
	case ir.ConstInt:
		return integer(c.Int)
	case ir.ConstString:
		return text(c.Text)
	case ir.ConstFunc:
		return &value{kind: kClosure, text: c.Text, fn: r.function(ir.FuncName(c.Text))}
	case ir.ConstGlobal:
		return pointer(r.global(c.Text))
	}
	return zero
}
