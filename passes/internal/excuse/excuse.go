// Package excuse holds the two reasons of earlyexit's for sparing an exit that the fixes of other rules must
// respect too, or they would lower a ready condition that the project means to keep.
package excuse

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// Excuses judges the exits of one reconciler.
type Excuses struct {
	r *trace.Reconciler
	// onSuccess holds the states in which done exits store each condition that they set.
	onSuccess map[string]ir.States
	// failing holds the writes of a condition that were made on a failure or a wait.
	failing map[trace.Site]bool
	// observer is set if it writes nothing but conditions that say which generation they describe.
	observer bool
}

// For returns the excuses of a reconciler.
func For(r *trace.Reconciler) *Excuses {
	x := &Excuses{r: r, onSuccess: map[string]ir.States{}, failing: map[trace.Site]bool{}}
	for _, e := range r.Exits {
		x.observer = x.observer || e.Condition(r.Ready).Stamped == trace.Yes
		if e.Tracked && (e.Reason == nil || e.Reason.Class == trace.Done) {
			for _, c := range e.Conditions {
				x.onSuccess[c.Type] |= c.Set
			}
		}
	}
	for _, set := range trace.All[trace.SetCondition](&r.Trace) {
		if set.Failing && !set.Carried && set.After.Edited != nil {
			x.failing[*set.After.Edited] = true
		}
	}
	for e, fail := range trace.All[trace.Fail](&r.Trace) {
		if x.observer = x.observer && (e.Exempt || fail.Step.Kind != trace.WriteStep); !x.observer {
			break
		}
	}
	return x
}

// OnSuccess returns the states that done exits give a condition.
func (x *Excuses) OnSuccess(conditionType string) ir.States { return x.onSuccess[conditionType] }

// Told reports whether an exit stores its failure or its progress in a condition that the ready condition is
// not computed from. Ready then means "still serving":
//
//	if err != nil {
//		setCondition(w, "Degraded", metav1.ConditionTrue)
//		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
func (x *Excuses) Told(e *trace.Exit) bool {
	return x.ToldBy(e, func(trace.Condition) bool { return true })
}

// ToldBy is like Told, and counts only some of the conditions that the exit sets.
func (x *Excuses) ToldBy(e *trace.Exit, counts func(trace.Condition) bool) bool {
	byFramework := x.r.ReportsErrors && (e.Retried || !e.Clean)
	return e.Judged() && (byFramework || e.Reconfirmed || slices.ContainsFunc(e.Conditions, func(c trace.Condition) bool { return x.tells(c) && counts(c) }))
}

func (x *Excuses) tells(c trace.Condition) bool {
	if c.Type == x.r.Ready || c.Set&ir.Present == 0 || c.Edited == nil || c.Touched || x.r.Conditions.FeedsReady(c.Type) {
		return false
	}
	failing, usual := x.failing[*c.Edited], x.onSuccess[c.Type]
	switch {
	case model.NegativePolarity(c.Type) && usual == ir.True:
		// Success makes it True, whatever its name says. Only a Deployment's Progressing is also True for a wait.
		return failing || c.Set&ir.True == 0
	case model.NegativePolarity(c.Type):
		return c.Set&ir.Present == ir.True || c.Set&ir.True != 0 && (failing || !ir.MeansPause(c.Type))
	case c.Set&(ir.False|ir.Unknown) == 0:
		return failing && usual&c.Set == 0
	}
	return failing || c.Old == 0 && c.Set&ir.True == 0 || c.Set&^usual != 0
}

// Transient reports whether an exit is for a failure that says nothing of the object's health.
func (x *Excuses) Transient(e *trace.Exit) bool { return x.FailedRead(e) || x.FailedChore(e) }

// FailedChore reports whether an exit is retried, and is for a failed Delete or for a step on constants or the
// scheme. What is being deleted is not what serves, and the others fail on every pass or on none.
func (x *Excuses) FailedChore(e *trace.Exit) bool {
	why := e.Reason
	if why == nil || why.Step == nil || why.Step.Parts&^(ir.FailsToDelete|ir.FailsOnFixed) != 0 {
		return false
	}
	return e.Retried || why.Ground == trace.NotFound // a Delete that finds nothing needs no retry
}

// FailedRead reports whether an exit is for a failed read of the API server, other than NotFound. A retry mends that.
func (x *Excuses) FailedRead(e *trace.Exit) bool {
	if e.Reason == nil || e.Reason.Step == nil || e.Reason.Reasons&ir.NotFound != 0 {
		return false
	}
	step := e.Reason.Step
	failsAs := func(kind trace.StepKind) bool {
		return slices.ContainsFunc(x.r.Steps, func(other *trace.Step) bool { return other.At == step.At && other.Kind == kind })
	}
	// Any failure of the call that gathers an observer's input leaves its last observation standing:
	//
	//	input, err := r.gather(ctx, w) // reads, and parses what it read
	return step.Kind == trace.ReadStep || x.observer && failsAs(trace.ReadStep) && !failsAs(trace.RemoteStep)
}
