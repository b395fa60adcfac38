package earlyexit

import (
	"go/types"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/passes/internal/excuse"
)

// excuses holds the reasons for which an exit may leave the ready condition alone.
type excuses struct {
	*excuse.Excuses
	r *trace.Reconciler
	// reasons are those that the ready condition is made True with; an empty one is not a constant.
	reasons []string
	// falls holds the conditions that may be lowered when they are True.
	falls map[string]bool
	// fixedSpec is set if the primary never has a second generation.
	fixedSpec bool
	// readyFalls is set if the ready condition may be lowered outside deletion, and latched if it is not meant to be.
	readyFalls, latched bool
}

func excusesOf(pkg *types.Package, r *trace.Reconciler, program *ir.Program) *excuses {
	x := &excuses{Excuses: excuse.For(r), r: r, falls: map[string]bool{}, fixedSpec: program.HasFixedSpec(r.Shape.Name)}
	x.readyFalls, x.latched = readyFalls(r), hasProvisionedFlag(pkg, r)
	for _, set := range trace.All[trace.SetCondition](&r.Trace) {
		switch c := set.After; {
		case set.Carried:
		case c.Set&ir.True == 0:
			x.falls[c.Type] = x.falls[c.Type] || c.Set&ir.Present != 0 && set.Before.States()&ir.True != 0
		case c.Type == r.Ready && !c.Touched:
			x.reasons = trace.With(x.reasons, c.Reason)
		}
	}
	return x
}

// unready reports whether an exit is only taken by an object that has not got as far as being ready. A
// condition that done exits make True, or that stays True once it is, is not; or one that tells of trouble is:
//
//	if !meta.IsStatusConditionTrue(w.Status.Conditions, "Provisioned") {
//		if err := r.provision(ctx, w); err != nil {
//			return ctrl.Result{}, err
func (x *excuses) unready(e *trace.Exit) bool {
	// If it were ready, it would have one of the reasons that it is made so with.
	possible := func(reason string) bool {
		return !slices.Contains(e.NotReasons, reason) && (reason == "" || e.OldReason == "" || reason == e.OldReason)
	}
	if len(x.reasons) > 0 && !slices.ContainsFunc(x.reasons, possible) {
		return true
	}
	return slices.ContainsFunc(e.Conditions, func(c trace.Condition) bool {
		switch {
		case c.Type == x.r.Ready || c.Set != 0 || !x.r.Conditions.CanRaise(c.Type):
			return false
		case model.NegativePolarity(c.Type):
			return c.Old == ir.True
		}
		return c.Old&ir.True == 0 && (x.OnSuccess(c.Type)&ir.True != 0 || !x.falls[c.Type])
	})
}

// decided reports whether the pass left after a helper that decides the ready condition, with no other ahead
// of it, deferred or not:
//
//	r.updateReady(ctx, w) // may find that nothing has changed
//	if err := r.prune(ctx, w); err != nil {
//		return ctrl.Result{}, err
func (x *excuses) decided(e *trace.Exit) bool {
	raises := x.r.RaiseSites
	if e.Reason == nil || e.Reason.GaveUp[trace.ToReady].IsValid() || slices.ContainsFunc(raises, func(at trace.Site) bool { return at.Context.Deferred }) {
		return false
	}
	for at := range e.Reason.At.Stack {
		for _, raise := range raises {
			call := raise.In(at.Context)
			if call.IsValid() && call != raise && call.LeadsTo(at) && at.Context.Flow.Dominates(call.Block, at.Block) {
				return true
			}
		}
	}
	return false
}

// onlyReset reports whether nothing went wrong on an exit that had removed the ready condition, to compute it anew:
//
//	meta.RemoveStatusCondition(&w.Status.Conditions, "Ready")
func (x *excuses) onlyReset(e *trace.Exit) bool {
	return e.Class != trace.Failure && e.Class != trace.Waiting && slices.ContainsFunc(x.r.Events, func(event *trace.Event) bool {
		set, ok := event.What.(trace.SetCondition)
		return ok && event.At == e.LoweringSite && set.After.Type == x.r.Ready && set.After.Set == ir.Absent
	})
}
