package earlyexit

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// undoesReset reports whether an exit stores a new generation after the ready condition was computed again from
// the last spec's dependents, which takes back the framework's reset:
//
//	w.Status.MarkScheduled()
//	if err := r.deploy(ctx, w); err != nil {
//		return err
func (x *excuses) undoesReset(e *trace.Exit) bool {
	return x.r.ResetsReady && !x.fixedSpec && e.Stored.Generation == trace.GenerationSet && e.Condition(x.r.Ready).Set&ir.True != 0 &&
		!x.awaitsSeeding(e)
}

// awaitsSeeding reports whether an exit is only for a child that lacks a condition, although its generation is
// compared. Knative seeds the conditions before it records a generation, so no such child is met.
//
//	ready := child.Status.GetCondition(apis.ConditionReady)
//	if ready == nil {
//		return
func (x *excuses) awaitsSeeding(e *trace.Exit) bool {
	why := e.Reason
	if why == nil || why.Ground != trace.NotReady || why.Branch == nil {
		return false
	}
	b := why.Branch
	for edge, taken := range b.Edges {
		child := taken.Provenance.Direct(trace.FromOtherStatus)
		if child == nil || child.States != ir.Absent || len(b.At.Context.Func.Blocks[b.Target(edge)].Preds) > 1 ||
			!b.IsExclusive(edge, why.First.In(b.At.Context).Block) ||
			slices.ContainsFunc(taken.Provenance, func(o *trace.Origin) bool { return o.Kind == child.Kind && !o.Indirect && o.States != ir.Absent }) {
			continue
		}
		for _, inspected := range trace.All[trace.Inspect](&x.r.Trace) {
			if inspected.Kind == child.Path.Root.Type {
				return true
			}
		}
	}
	return false
}
