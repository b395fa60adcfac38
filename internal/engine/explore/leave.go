package explore

import "github.com/reconcilelint/reconcilelint/internal/engine/ir"

// leave takes states through a return: it classes them, runs their deferred calls and sets ret.
func (r *run) leave(at site, states []*state) []*state {
	ctx, in := at.ctx, at.instruction()
	ctx.returned.Add(at.block)
	for _, s := range states {
		values := r.operands(s, ctx, in.Args)
		if in.Op == ir.OpRunDefers {
			for i, addr := range values {
				if values[i] = unknown; addr.kind == kPointer {
					values[i] = r.load(s, addr.node)
				}
			}
		}
		if r.purpose == forReconciler && !r.initializing && s.stored != nil && !s.silent() {
			r.confirmTop(s, ctx)
			if r.classify(s, at, values); s.cause != nil && s.cause.last == at {
				s.settled, s.stepsSince = r.settledIn(s, values), 0
			}
		}
	}
	instrs := ctx.fn.Blocks[at.block].Instrs
	last := site{ctx, at.block, int32(len(instrs) - 1)}
	if in.Op == ir.OpRunDefers {
		states = r.runDefers(r.merge(at, states))
		for at.instr++; at.instr < last.instr; at.instr++ {
			states = r.instruction(at, states)
		}
	}
	for _, s := range states {
		values := r.operands(s, ctx, last.instruction().Args)
		for i, v := range values {
			if last.instruction().Args[i] < 0 || v.kind != kPointer && v.kind != kString {
				values[i] = labelled(v, s.decisions, nil, s.wrote)
			}
			if c := values[i].clues.first(cCondition); c != nil && ctx.fn.Predicate && !c.indirect && ctx.all == 0 {
				r.noteOwnRead(c.text, c.at)
			}
		}
		s.ret = pack(values)
		if ctx.depth == 0 && r.purpose == forReconciler && !r.initializing {
			r.ends = append(r.ends, end{s, last})
		}
	}
	return states
}

func (r *run) runDefers(states []*state) []*state {
	var done []*state
	for len(states) > 0 {
		// Those that deferred the latest call go first, so that the others can join them for the next.
		var latest site
		for _, s := range states {
			if d := s.defers; d != nil && (!latest.valid() || d.at.block > latest.block || d.at.block == latest.block && d.at.instr > latest.instr) {
				latest = d.at
			}
		}
		var calls []*invocation
		var rest []*state
		for _, s := range states {
			switch d := s.defers; {
			case d == nil:
				done = append(done, s)
			case d.at == latest:
				s.defers = d.prev
				calls = append(calls, &invocation{s: s, at: d.at, call: d.at.instruction().Call, args: d.args})
			default:
				rest = append(rest, s)
			}
		}
		states = append(rest, r.invokeAll(calls)...)
		for _, s := range states {
			s.ret = nil
		}
		states = r.merge(latest, states)
	}
	return done
}

// confirmTop handles a setter that returns at once if the top already has the value it would set.
// That path has set it as much as the other.
func (r *run) confirmTop(s *state, ctx *context) {
	if ctx.topSet&ir.True == 0 || ctx.all&(mWork|mLookup) != 0 || ctx.depth == 0 || s.memoryTop != "" {
		return
	}
	if _, inside := s.confirmedAt.within(ctx); inside {
		s.memoryTop = raised
	}
	if ctx.topSet != ir.True {
		return
	}
	for d := s.decisions; d != nil; d = d.prev {
		if c := d.clues.first(cUnchanged); c != nil && (c.text == r.top || c.node != nil && c.node.name == elementName(r.top) || c.node == r.topField) {
			s.memoryTop = raised
			return
		}
	}
}
