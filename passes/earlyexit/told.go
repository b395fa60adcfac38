package earlyexit

import (
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// told reports whether an exit has said enough in another condition. That of one step is not enough if the
// ready condition only ever goes up, for then nobody has decided that the object serves without the step:
//
//	if err := r.stock(ctx, w); err != nil {
//		setCondition(w, "Stocked", metav1.ConditionFalse)
//		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
func (x *excuses) told(e *trace.Exit) bool {
	return x.ToldBy(e, func(c trace.Condition) bool { return x.readyFalls || e.Class == trace.Skip || !x.isStepsOwn(c) })
}

// passWords are those of condition types that report on a whole pass, such as Synced or ReconcileSuccess.
var passWords = strings.Fields(`sync synced synchronized reconcile reconciled reconciliation success successful`)

// isStepsOwn reports whether a condition that has gone False is about one step, and not about the pass. Success
// makes such a condition True, and it is not the only one in which several steps tell of their failures.
func (x *excuses) isStepsOwn(c trace.Condition) bool {
	if c.Set != ir.False || x.OnSuccess(c.Type)&ir.True == 0 || model.NegativePolarity(c.Type) ||
		ir.HasWord(c.Type, passWords) {
		return false
	}
	var steps []trace.Site
	for _, e := range x.r.Exits {
		if e.Class != trace.Failure || e.Reason == nil || !x.Told(e) {
			continue
		}
		if e.Condition(c.Type).Set&ir.False == 0 {
			return true
		}
		steps = trace.With(steps, e.Reason.At)
	}
	return len(steps) < 2 || slices.ContainsFunc(x.r.Conditions.Written(), func(other string) bool {
		return other != c.Type && other != x.r.Ready && x.OnSuccess(other) == ir.True && !model.NegativePolarity(other)
	})
}

// readyFalls reports whether anything but deletion may take back a ready condition that is True.
func readyFalls(r *trace.Reconciler) bool {
	return r.ResetsReady || r.Conditions.Open || r.Escaped || slices.ContainsFunc(r.Events, func(e *trace.Event) bool {
		switch what := e.What.(type) {
		case trace.SetCondition:
			return !e.Deleting && what.After.Type == r.Ready && what.After.Set&^ir.True != 0 && what.Before.States()&ir.True != 0
		case trace.Store:
			return !e.Deleting && (what.Ready == trace.ReadyLowered || what.Ready == trace.ReadyComputed || what.Ready == trace.ReadyUnknown)
		}
		return false
	})
}
