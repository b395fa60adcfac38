package requeue

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// isFinal reports whether a failure is stored as a state in which no later pass comes to the step:
//
//	if w.Status.Phase == "Failed" {
//		return ctrl.Result{}, nil
//	}
//	if err := r.Depot.Publish(ctx, w.Name); err != nil {
//		w.Status.Phase = "Failed"
func (f *follower) isFinal(t *trace.Trace, step *trace.Step, edits []*trace.Event) bool {
	var conditions []trace.Condition
	var fields []*trace.Path
	var stored []trace.Value
	observed := false
	for _, e := range edits {
		switch what := e.What.(type) {
		case trace.SetCondition:
			conditions = append(conditions, what.After)
		case trace.Store:
			fields = trace.With(fields, what.Part)
		case trace.SetGeneration:
			observed = true
		case trace.WriteStatus:
			stored = append(stored, what.After)
		}
	}
	if stored == nil {
		return false
	}
	later := f.next.Avoiding(func(e *trace.Event) bool {
		switch what := e.What.(type) {
		case trace.Took:
			return observed && what.Provenance.Direct(trace.FromNewGeneration) != nil ||
				slices.ContainsFunc(conditions, func(c trace.Condition) bool { return rulesOut(what, c) })
		case trace.TestField:
			return slices.ContainsFunc(fields, what.Part.Under) && slices.ContainsFunc(stored, func(status trace.Value) bool { return contradicts(what, status) })
		}
		return false
	})
	for e, fail := range trace.All[trace.Fail](t) {
		if fail.Step == step && later.Has(e) {
			return false
		}
	}
	return true
}

// rulesOut reports whether an edge is not taken by an object that has a condition.
func rulesOut(took trace.Took, c trace.Condition) bool {
	return slices.ContainsFunc(took.Provenance, func(o *trace.Origin) bool {
		return o.Kind == trace.FromCondition && !o.Indirect && o.Text == c.Type && took.Provenance.StatesOf(o)&c.States() == 0
	})
}

// contradicts reports whether a test comes out the other way for a status. A value that is no constant, such
// as a message or a time, is taken to equal none.
func contradicts(test trace.TestField, status trace.Value) bool {
	v, ok := partOf(status, test.Part)
	if !ok {
		return test.Equal
	}
	has, isConstant := v.Constant()
	want, _ := test.With.Constant()
	return test.Equal != (isConstant && has == want)
}

// partOf returns a part of a status, if the pass has assigned it.
func partOf(status trace.Value, part *trace.Path) (trace.Value, bool) {
	if part.Parent == nil || part.Parent.Parent == nil {
		return status, true
	}
	parent, ok := partOf(status, part.Parent)
	if !ok {
		return nil, false
	}
	return parent.Field(part.Name)
}
