package explore

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/settings"
)

// A guard is a branch whose edge for a new generation alone leads to some work.
type guard struct {
	*trace.Guard
	branch *branch
	blocks []int32
}

func (r *run) guards() []guard {
	var guards []guard
	for _, b := range r.branches {
		for edge, record := range b.edges {
			if record.always&cNewGeneration == 0 || !b.edges[1-edge].taken || !b.alone(edge, cNewGeneration) {
				continue
			}
			if work := r.workOn(b, edge); work.At.IsValid() {
				guards = append(guards, guard{&trace.Guard{At: r.place(b.at), Work: work}, b, b.exclusive(edge)})
			}
		}
	}
	return guards
}

func (g guard) covers(at site) bool {
	within, ok := at.within(g.branch.at.ctx)
	return ok && slices.Contains(g.blocks, within.block)
}

// policy returns the policy that the settings choose or, failing that, the one that the code shows.
func (r *run) policy(guards []*trace.Guard) (settings.Policy, trace.Note) {
	if p := r.settings.For(string(r.shape.Name)).Policy; p != "" && p != settings.PolicyAuto {
		return p, trace.Note{Text: "chosen by the setting policy"}
	}
	if r.intent != nil {
		return settings.PolicySuccess, r.note(*r.intent)
	}
	if len(guards) > 0 {
		return settings.PolicySuccess, trace.Note{At: guards[0].At, Text: "a guard skips the work once the generation is recorded"}
	}
	if at, ok := r.skipsOnceRecorded(); ok {
		return settings.PolicySuccess, trace.Note{At: r.place(at), Text: "once the generation is recorded the work may be skipped, ready or not"}
	}
	for _, c := range r.bumpControls {
		if r.dependsOnOutcome(c) {
			return settings.PolicySuccess, trace.Note{At: r.place(c.branch.at), Text: "the bump depends on the outcome, in code that both outcomes run"}
		}
	}
	return settings.PolicyAlways, trace.Note{Text: "nothing shows that only success is meant to record the generation"}
}

// skipsOnceRecorded finds a return that gives up the bump only if the generation is recorded, and
// without asking whether the object is ready. It need not be a guard, for it may ask other things, but
// a bump on failure could stop the retry all the same.
func (r *run) skipsOnceRecorded() (site, bool) {
	for _, e := range r.ends {
		s, c := e.s, e.s.cause
		if c == nil || c.class != trace.Skip || c.ground != noGround || s.silent() || s.sameGeneration != yes || !c.returns[toBump].valid() {
			continue
		}
		if r.top != "" && r.states(s, r.storedConditions(s), r.top) == ir.True {
			continue
		}
		if r.leavesOnceRecorded(c.first) || !slices.ContainsFunc(r.ends, func(other end) bool {
			return other.s.cause != nil && other.s.cause.first == c.first && !other.s.silent() && other.s.sameGeneration != yes
		}) {
			return c.returns[toBump], true
		}
	}
	return site{}, false
}

// leavesOnceRecorded reports whether a helper that is called before a return, and may bring it about,
// has a branch that only a recorded generation takes and that returns.
func (r *run) leavesOnceRecorded(ret site) bool {
	return slices.ContainsFunc(r.branches, func(b *branch) bool {
		call, ok := b.at.within(ret.ctx)
		ctx, body := b.at.ctx, b.target(0)
		return ok && ctx != ret.ctx && ctx.all&mBump == 0 && call.leadsTo(ret) &&
			b.edges[0].taken && !b.edges[0].open && b.edges[1].open && ctx.fn.Blocks[body].Body && !ctx.fn.Predicate && len(ctx.fn.Blocks[body].Succs) == 0
	})
}

// dependsOnOutcome reports whether a bump is left out on purpose when the pass has failed.
func (r *run) dependsOnOutcome(c control) bool {
	b := c.branch
	mine, other := b.edges[c.edge], b.edges[1-c.edge]
	if mine.always&cFailed != 0 || !slices.Contains(b.exclusive(c.edge), c.block) && (!b.foreign || !b.at.ctx.fn.Blocks[b.target(c.edge)].Body) {
		return false
	}
	if b.marksOn(1-c.edge)&mBump != 0 && !b.at.ctx.deferred && !b.foreign {
		return false
	}
	switch {
	case b.outcome:
		return other.taken && (b.foreign || c.rejoins())
	case other.clues.kinds()&cFailed != 0 && mine.clues.kinds()&cFailed == 0, mine.conditions[r.top] == ir.True:
		return b.at.ctx.deferred || c.rejoins()
	case b.varies || other.taken || b.at.ctx.depth == 0:
		return false
	}
	// A setter that bumps or not by what it is told: another call of it takes the other edge.
	return slices.ContainsFunc(r.branches, func(twin *branch) bool {
		return twin.at.ctx.fn == b.at.ctx.fn && twin.at.block == b.at.block && !twin.varies && twin.edges[1-c.edge].taken
	})
}
