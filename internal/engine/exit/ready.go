package exit

import (
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/interp"
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/kube"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// Ready is what says that the primary is ready: a condition, a field, or nothing.
type Ready struct {
	Condition string
	Path      []string
	Evidence  trace.Note
	// Inferred is set if nothing but its use says that the condition is the one.
	Inferred bool
}

// Name spells it for users.
func (r Ready) Name() string {
	if r.Path != nil {
		return "status." + strings.ToLower(r.Path[len(r.Path)-1])
	}
	return r.Condition
}

// GuessReady guesses the ready condition before a reconciler has been run, given those that the settings
// name. A wrong guess costs another run.
func GuessReady(program *ir.Program, shape *ir.Shape, named []string) string {
	for _, name := range slices.Concat(named, model.ReadyConditions) {
		for owner := range program.Writers(name, shape) {
			if owner != "" {
				return name
			}
		}
	}
	return ""
}

// ChooseReady picks the ready condition from what the run wrote, given those that the settings name.
func (r *Run) ChooseReady(named []string) Ready {
	all := &r.Conditions
	choice := func(name, evidence string) Ready {
		return Ready{Condition: name, Evidence: trace.Note{At: all.Writes[name].Raise.PlaceAbout(name), Text: evidence}}
	}
	if i := slices.IndexFunc(named, all.CanRaise); i >= 0 {
		return choice(named[i], "named by the setting readyConditions")
	}
	if model.MarksAnEnd(r.DeclaredReady) {
		return Ready{}
	} else if all.CanRaise(r.DeclaredReady) {
		return choice(r.DeclaredReady, "the ready condition of the declared condition set")
	}
	if i := slices.IndexFunc(model.ReadyConditions, r.maintains); i >= 0 {
		return choice(model.ReadyConditions[i], "made True here")
	}
	// A condition outside a declared set is a detail: the set's own, which others raise, says "ready".
	if name := r.soleSuccess(); name != "" && (r.DeclaredReady == "" || all.Declared[name]) {
		sole := choice(name, "the only condition that is made True only on done exits")
		sole.Inferred = true
		return sole
	}
	if len(all.Writes) > 0 || all.Open {
		return Ready{}
	}
	for _, path := range append([][]string{r.Primary.Shape.Ready}, r.Primary.Shape.Phases...) {
		for e, store := range trace.All[trace.Store](&r.Machine.Trace) {
			if store.MeansReady && store.Part == &r.Primary.Object.Descend(path...).Path {
				return Ready{Path: path, Evidence: trace.Note{At: e.At.Place(), Text: "set to ready here, and no conditions are written"}}
			}
		}
	}
	return Ready{}
}

// isDone reports whether some paths ran to the end.
func isDone(s *interp.State) bool { return of(s).cause == nil || of(s).is(trace.Done) }

// maintains reports whether the reconciler keeps a condition up to date. It does not if that is a milestone,
// made True once and never lowered:
//
//	if !meta.IsStatusConditionTrue(w.Status.Conditions, "Active") {
//		setCondition(w, "Active", metav1.ConditionTrue)
//
// Nor does it if it was not asked about its primary, and can get to its end without a look at the
// condition. The object's own controller then does.
func (r *Run) maintains(name string) bool {
	if w := r.Conditions.Writes[name]; !r.Conditions.CanRaise(name) || !w.Again && w.States == ir.True {
		return false
	}
	return !r.FixedKey || !slices.ContainsFunc(r.ends, func(s *interp.State) bool {
		return tracked(s) && (isDone(s) || !s.Decisions.InBody()) && s.Condition(kube.StoredConditions(s), name).Old == ir.AnyState
	})
}

// soleSuccess returns the one condition that is made True on done exits and on no others, or "".
func (r *Run) soleSuccess() string {
	var found []string
	for name := range r.Conditions.Writes {
		// One that is never anything but True may only be a stamp: OperatorVersion.
		onDone, onOthers := false, !r.maintains(name) || model.NegativePolarity(name) || model.NamesActivity(name) || r.Conditions.Writes[name].States == ir.True && !model.NamesState(name)
		for _, s := range r.ends {
			if !tracked(s) || isPause(s.Decisions) {
				continue
			}
			if c, p := s.Condition(kube.StoredConditions(s), name), of(s); isDone(s) {
				// It does not sum up the pass if that can write status and get to its end without a look at it. Of one
				// that is only ever made True, it is enough that some of the joined paths do.
				ignored := (c.Set == 0 || r.Conditions.Writes[name].States == ir.True) && c.Old == ir.AnyState && p.Changed && (p.cause == nil || p.cause.Ground == trace.NoGround)

				onDone, onOthers = onDone || c.Set&ir.True != 0, onOthers || ignored
			} else {
				onOthers = onOthers || c.Set == ir.True && !p.is(trace.Skip)
			}
		}
		if onDone && !onOthers {
			found = append(found, name)
		}
	}
	if len(found) != 1 || r.Conditions.Open || trace.Has[trace.Escape](&r.Machine.Trace) {
		return ""
	}
	// In a very large reconciler many paths have been joined, so it is no place for a guess.
	if r.Undecided = r.Machine.Steps > interp.MaxSteps/2; r.Undecided {
		return ""
	}
	return found[0]
}

// ReadyIsMode reports whether the condition that the run took for the ready one is made False on an exit where
// nothing is wrong, and on none where something is. It then tells whether a feature is on:
//
//	if !w.Spec.Backups {
//		setCondition(w, "BackedUp", metav1.ConditionFalse)
//		return
func (r *Run) ReadyIsMode() bool {
	return !slices.ContainsFunc(r.ends, func(s *interp.State) bool { return tracked(s) && of(s).is(trace.Failure) && of(s).LoweredAt != nil }) &&
		slices.ContainsFunc(r.ends, func(s *interp.State) bool {
			return skipsPlainly(s) && kube.StoredConditions(s).Get(r.Primary.Ready).Set == ir.False
		})
}

// skipsPlainly reports whether some paths skip the work, and not for a pause.
func skipsPlainly(s *interp.State) bool {
	return tracked(s) && of(s).is(trace.Skip) && of(s).cause.Ground == trace.NoGround
}
