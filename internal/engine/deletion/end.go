package deletion

import (
	"cmp"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/interp"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// Finish takes the states that left the reconciler, and returns the record of the run.
func (m *Model) Finish(ends []*interp.State) *trace.Trace {
	for _, s := range ends {
		if of(s).Stored != nil {
			s.Record(s.Returned, m.describe(s))
		}
	}
	return new(m.Machine.Finish())
}

// Learned returns the finalizers that the code names, if the run would have gone otherwise had it known them from the start.
func (m *Model) Learned() []trace.FinalizerName {
	if !m.hasty {
		return nil
	}
	return trace.Without(m.names, func(name trace.FinalizerName) bool { return name.Text == "" })
}

func (m *Model) describe(s *interp.State) trace.EndPass {
	p, results := of(s), []*sym.Value{cmp.Or(s.Result, sym.Zero)}
	if results[0].Kind == sym.KindTuple {
		results = results[0].Items
	}
	end := trace.EndPass{Deleting: p.Deleting, Edits: p.edits, Stored: map[trace.FinalizerName]trace.Truth{}}
	for _, name := range m.names {
		end.Stored[name] = p.holds(m.stored(s), name)
	}
	end.Retried, end.Final = retries(s, results)
	if err := s.FirstError(results, 1); err != nil && err.IsFailure() {
		end.Failure = err.Err.Step
	} else if why := results[0].Provenance.Direct(trace.FromFailure); why != nil && end.Retried {
		end.Failure = why.Step
	}
	if end.Failure != nil {
		end.Reasons = s.Reasons(end.Failure)
	}
	return end
}

// retries says whether a pass asks for another, and whether it certainly does not.
func retries(s *interp.State, results []*sym.Value) (retried, final bool) {
	if i := slices.IndexFunc(results, (*sym.Value).IsFailure); i >= 0 {
		results = results[i:] // beside an error, the Result is ignored
	}
	retried, final = of(s).Requeued, true
	for _, v := range results {
		switch v = s.Deref(v); {
		case v.Kind == sym.KindError:
			retried = retried || v.Err.Requeue || !v.Err.Signal && !v.Err.Terminal && !s.Terminal
		case v.Kind == sym.KindUnknown || v.Base() != nil:
			final = false
		}
		retried = retried || slices.ContainsFunc(v.Fields, func(f sym.Field) bool {
			return (f.Name == "Requeue" || f.Name == "RequeueAfter") && !s.Resolve(f.Value).IsZero()
		})
	}
	return retried, final && !retried
}

// Finalizers lists what a run has edited.
func Finalizers(t *trace.Trace) []trace.Finalizer {
	var all []trace.Finalizer
	for e, edit := range trace.All[trace.EditFinalizer](t) {
		i := slices.IndexFunc(all, func(f trace.Finalizer) bool { return f.Name == edit.Name })
		if i < 0 {
			i, all = len(all), append(all, trace.Finalizer{Name: edit.Name})
		}
		f := &all[i]
		places := &f.Added
		if !edit.Adds {
			places, f.OnDeletion = &f.Removed, f.OnDeletion || e.Deleting
		}
		*places = slices.SortedFunc(slices.Values(trace.With(*places, e.At.Place())), trace.Place.Compare)
	}
	slices.SortFunc(all, func(a, b trace.Finalizer) int { return cmp.Compare(a.Name.String(), b.Name.String()) })
	return all
}
