package stalechild

import (
	"cmp"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// A reliance is a part of another object's status on whose ground a condition is made True.
type reliance struct {
	// from is the first read of it, and raise the first write of the condition.
	from      *trace.Origin
	condition string
	raise     trace.Site
	// states are those that the part was in on any such path, if it is a condition.
	states ir.States
	// write is where such a path had changed the other's spec before, if one had.
	write trace.Site
}

// A change is a write that may have changed the spec of another object.
type change struct {
	object *trace.Path
	at     trace.Site
}

func reliances(r *trace.Reconciler) []*reliance {
	if !r.WritesStatus || !trace.Has[trace.Derive](&r.Trace) {
		return nil
	}
	var all []*reliance
	trace.Fold(r, nil, func(changes []change, e *trace.Event) []change {
		switch what := e.What.(type) {
		case trace.Write:
			for _, object := range what.Changed {
				changes = trace.With(changes, change{object, e.At})
			}
		case trace.Unwritten:
			return trace.Without(changes, func(c change) bool { return c.at == what.Step.At })
		case trace.Fetch:
			// The cache may not have caught up, and the child's controller certainly has not.
			if i := slices.IndexFunc(changes, func(c change) bool { return slices.Contains(what.Aliases, c.object) }); i >= 0 {
				return trace.With(changes, change{what.Object, changes[i].at})
			}
		case trace.Derive:
			i := slices.IndexFunc(all, func(x *reliance) bool {
				return x.from.Path == what.From.Path && x.from.Text == what.From.Text && x.condition == what.Type
			})
			if i < 0 {
				i, all = len(all), append(all, &reliance{from: what.From, condition: what.Type, raise: e.At})
			}
			all[i].add(what, changes)
		}
		return changes
	})
	return slices.DeleteFunc(all, func(x *reliance) bool { return r.Conditions.Writes[x.condition] == nil })
}

// add notes one more group of paths, with the changes that they have made.
func (x *reliance) add(d trace.Derive, changes []change) {
	if x.states |= d.States; d.From.Indirect {
		x.states = ir.AnyState
	}
	child := d.From.Path.Root
	for _, c := range changes {
		// In another turn of a loop the same variable holds another child.
		if (c.object == child || slices.Contains(child.OneOf, c.object)) && !c.at.LoopsTo(d.From.At) && d.States != ir.Absent {
			x.write = cmp.Or(x.write, c.at)
		}
	}
}

// isUnchecked reports whether the other object was just changed, and has an observedGeneration that nothing compares:
//
//	r.Update(ctx, deployment)
//	if deployment.Status.ReadyReplicas == want {
//		setCondition(w, "Ready", metav1.ConditionTrue)
func (x *reliance) isUnchecked(r *trace.Reconciler, program *ir.Program) bool {
	kind := x.from.Path.Root.Type
	if shape := program.Shape(kind); !x.write.Place().IsValid() || shape == nil || shape.Generation == nil {
		return false
	}
	for _, inspected := range trace.All[trace.Inspect](&r.Trace) {
		if inspected.Kind == kind || inspected.Kind == "" {
			return false
		}
	}
	return true
}

// takesAbsentForReady reports whether the other's ready condition only had to be other than False:
//
//	if !meta.IsStatusConditionFalse(child.Status.Conditions, "Ready") {
//		setCondition(w, "Ready", metav1.ConditionTrue)
func (x *reliance) takesAbsentForReady() bool {
	return x.states == ir.AnyState&^ir.False && slices.Contains(model.ReadyConditions, x.from.Text)
}
