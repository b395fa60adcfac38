package exit

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/interp"
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/kube"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/settings"
)

// A Guard is a [trace.Guard], with the blocks that only a new generation leads to.
type Guard struct {
	*trace.Guard
	ctx    *trace.Context
	blocks []int32
}

// Guards returns the branches whose edge for a new generation alone leads to some work.
func (r *Run) Guards() []Guard {
	var guards []Guard
	for _, b := range r.Machine.Trace.Branches {
		for edge, taken := range b.Edges {
			if taken.Always&trace.FromNewGeneration == 0 || !b.Edges[1-edge].Taken || !b.Alone(edge, trace.FromNewGeneration) {
				continue
			}
			if work := b.WorkOn(edge); work.At.IsValid() {
				guards = append(guards, Guard{&trace.Guard{At: b.At.Place(), Work: work}, b.At.Context, b.Exclusive(edge)})
			}
		}
	}
	return guards
}

// Policy returns the policy that the settings choose or, failing that, the one that the code shows.
func (r *Run) Policy(chosen settings.Policy, guards []Guard) (settings.Policy, trace.Note) {
	switch {
	case chosen != "" && chosen != settings.PolicyAuto:
		return chosen, trace.Note{Text: "chosen by the setting policy"}
	case r.Withheld.Text != "":
		return settings.PolicySuccess, r.Withheld
	case len(guards) > 0:
		return settings.PolicySuccess, trace.Note{At: guards[0].At, Text: "a guard skips the work once the generation is recorded"}
	}
	if i := slices.IndexFunc(r.ends, r.skipsOnceRecorded); i >= 0 {
		at := of(r.ends[i]).cause.GaveUp[trace.ToGeneration]
		return settings.PolicySuccess, trace.Note{At: at.Place(), Text: "once the generation is recorded the work may be skipped, ready or not"}
	}
	if b := r.decidesWork(); b != nil {
		return settings.PolicySuccess, trace.Note{At: b.At.Place(), Text: "whether the generation is recorded has a say in whether work is done"}
	}
	for e, set := range trace.All[trace.SetGeneration](&r.Machine.Trace) {
		if i := slices.IndexFunc(set.Under, r.dependsOnOutcome); i >= 0 && !e.Exempt {
			return settings.PolicySuccess, trace.Note{At: set.Under[i].Branch.At.Place(), Text: "setting observedGeneration depends on the outcome, in code that both outcomes run"}
		}
	}
	if r.onlyTellsSuccess() {
		return settings.PolicyOnWrite, trace.Note{Text: "no condition or state can tell of a failure, so a generation that one recorded would read as success"}
	}
	return settings.PolicyAlways, trace.Note{Text: "nothing shows that only success is meant to record the generation"}
}

// skipsOnceRecorded reports whether a return gives up observedGeneration only if that is current, and without
// asking whether the object is ready. It need not be a guard, for it may ask other things, but setting it on
// a failure could stop the retry all the same:
//
//	if w.Status.ObservedGeneration == w.Generation && w.Status.Hash == hash {
//		return ctrl.Result{}, nil
func (r *Run) skipsOnceRecorded(s *interp.State) bool {
	p, ready := of(s), r.Primary.Ready
	if !skipsPlainly(s) || p.Observed != trace.Yes || !p.cause.GaveUp[trace.ToGeneration].IsValid() || ready != "" && s.States(kube.StoredConditions(s), ready) == ir.True {
		return false
	}
	ret := p.cause.First
	return slices.ContainsFunc(r.Machine.Trace.Branches, func(b *trace.Branch) bool { return leavesOnceRecorded(b, ret) }) ||
		!slices.ContainsFunc(r.ends, func(other *interp.State) bool {
			return tracked(other) && of(other).cause != nil && of(other).cause.First == ret && of(other).Observed != trace.Yes
		})
}

// leavesOnceRecorded reports whether a branch returns only for a current observedGeneration, in a helper that
// is called before a return and may bring it about.
func leavesOnceRecorded(b *trace.Branch, ret trace.Site) bool {
	ctx, call := b.At.Context, b.At.In(ret.Context)
	if !call.IsValid() || ctx == ret.Context || !call.LeadsTo(ret) || ctx.Did&trace.SetsGeneration != 0 || ctx.Func.Predicate {
		return false
	}
	return b.Edges[0].Taken && !b.Edges[0].Unobserved && b.Edges[1].Unobserved && b.IsBody(0) && len(ctx.Func.Blocks[b.Target(0)].Succs) == 0
}

// dependsOnOutcome reports whether observedGeneration is left old on purpose when the pass has failed:
//
//	defer func() {
//		if err == nil {
//			w.Status.ObservedGeneration = w.Generation
func (r *Run) dependsOnOutcome(c trace.Control) bool {
	b, ctx := c.Branch, c.Branch.At.Context
	mine, other := &b.Edges[c.Edge], &b.Edges[1-c.Edge]
	switch {
	case mine.Always&trace.FromFailure != 0, !b.IsExclusive(c.Edge, c.Block) && (!b.Foreign || !b.IsBody(c.Edge)):
		return false
	case b.DidOn(1-c.Edge)&trace.SetsGeneration != 0 && !ctx.Deferred && !b.Foreign:
		return false
	case b.TestsError:
		return other.Taken && (b.Foreign || rejoins(c))
	case other.Provenance.Kinds()&^mine.Provenance.Kinds()&trace.FromFailure != 0, mine.Conditions[r.Primary.Ready] == ir.True:
		return ctx.Deferred || rejoins(c)
	case b.Varies || other.Taken || ctx.Depth == 0:
		return false
	}
	// A setter that sets it or not by what it is told: another call of it takes the other edge.
	return slices.ContainsFunc(r.Machine.Trace.Branches, func(twin *trace.Branch) bool {
		return twin.At.Context.Func == ctx.Func && twin.At.Block == b.At.Block && !twin.Varies && twin.Edges[1-c.Edge].Taken
	})
}

// rejoins reports whether what follows a block under one edge meets the other edge before the function returns.
func rejoins(c trace.Control) bool {
	flow := c.Branch.At.Context.Flow
	return flow.ReachesForward(c.Block).Meets(flow.ReachesForward(c.Branch.Target(1 - c.Edge)))
}

// decidesWork returns a branch that does or skips work according to whether the generation is recorded, or
// nil. The comparison may be one reason among several, and reach the branch through a flag or a helper:
//
//	if w.Generation != w.Status.LastGeneration {
//		reason = "spec changed"
//	}
//	...
//	if reason == "" {
//		return ctrl.Result{}, nil
func (r *Run) decidesWork() *trace.Branch {
	for _, b := range r.Machine.Trace.Branches {
		for edge, mine := range b.Edges {
			other := b.Edges[1-edge]
			if !other.Taken || mine.Provenance.Direct(trace.FromNewGeneration) == nil || other.Provenance.Direct(trace.FromNewGeneration) != nil || r.asksReady(b, edge) {
				continue
			}
			if sparesWork(b, 1-edge) || slices.ContainsFunc(steeredBy(b), func(later *trace.Branch) bool {
				return (sparesWork(later, 0) || sparesWork(later, 1)) && !r.asksReady(later, 0) && !r.asksReady(later, 1)
			}) {
				return b
			}
		}
	}
	return nil
}

// steeredBy returns the later branches of a function that test a variable whose value one branch has chosen.
// It reads the instructions, since the origins of such a value do not outlive a join.
func steeredBy(b *trace.Branch) []*trace.Branch {
	ctx, arms := b.At.Context, slices.Concat(b.Exclusive(0), b.Exclusive(1))
	chosen := map[ir.Operand]bool{}
	isChosen := func(v ir.Operand) bool { return chosen[v] }
	var branches []*trace.Branch
	for i := b.At.Block + 1; int(i) < len(ctx.Blocks); i++ {
		block := &ctx.Func.Blocks[i]
		meets := !slices.Contains(arms, i) && slices.ContainsFunc(block.Preds, func(pred int32) bool { return slices.Contains(arms, pred) })
		for _, phi := range block.Phis {
			chosen[phi.Dst] = meets || slices.ContainsFunc(phi.Edges, isChosen)
		}
		for _, in := range block.Instrs {
			switch later := ctx.Blocks[i].Branch; {
			case !slices.ContainsFunc(in.Args, isChosen) || in.Sort == ir.SortError:
			case in.Op == ir.OpCompare, in.Op == ir.OpNot, in.Op == ir.OpLen:
				chosen[in.Dst] = true
			case in.Op == ir.OpIf && later != nil:
				branches = append(branches, later)
			}
		}
	}
	return branches
}

// sparesWork reports whether an edge goes round work that the other leads to, or alone leads to a return before it.
func sparesWork(b *trace.Branch, edge int) bool {
	ctx := b.At.Context
	return b.DidOn(1-edge)&trace.Works != 0 || ctx.Ahead(b.Target(1-edge))&trace.Works != 0 && slices.ContainsFunc(b.Exclusive(edge), func(block int32) bool {
		return ctx.Blocks[block].Returned && ctx.Between(b.Target(edge), block)&trace.Works == 0 && !underFailure(ctx, block, b.At.Block)
	})
}

// asksReady reports whether an object that is not ready takes an edge too. A failure that lowers the ready
// condition is then retried whatever generation it records:
//
//	if w.Generation != w.Status.ObservedGeneration || !meta.IsStatusConditionTrue(w.Status.Conditions, "Ready") {
func (r *Run) asksReady(b *trace.Branch, edge int) bool {
	ctx, p := b.At.Context, r.Primary
	isReady := func(o *trace.Origin) bool {
		return o.Kind == trace.FromCondition && o.Text == p.Ready || o.Kind == trace.FromUnchanged && o.Path != nil && o.Path == p.ReadyField.AsPath()
	}
	return slices.ContainsFunc(ctx.Func.Blocks[b.Target(edge)].Preds, func(pred int32) bool {
		operand := ctx.Blocks[pred].Branch
		return operand != nil && slices.ContainsFunc(operand.Edges[:], func(e trace.Edge) bool { return slices.ContainsFunc(e.Provenance, isReady) })
	})
}

// onlyTellsSuccess reports whether the generation is all that the status can say of how a pass went. It is not if
// that has conditions, a phase or a ready flag, or if the reconciler records the generation on some failure.
func (r *Run) onlyTellsSuccess() bool {
	p := r.Primary
	if p.Observed == nil || len(r.Conditions.Writes) > 0 || p.Shape.Conditions != nil || p.Shape.Ready != nil || len(p.Shape.Phases) > 0 {
		return false
	}
	return !slices.ContainsFunc(r.ends, func(s *interp.State) bool {
		return tracked(s) && of(s).Failing() && kube.StoredGeneration(s) == trace.GenerationSet
	})
}
