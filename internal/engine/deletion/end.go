package deletion

import (
	"cmp"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/interp"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// Finish takes the states that left the reconciler, with what their results ask for, and returns the record of the run.
func (m *Model) Finish(ends []*interp.State, returned func(*interp.State) trace.Retry) *trace.Trace {
	for _, s := range ends {
		if of(s).Stored == nil {
			continue
		}
		s.Escaped = false // here that mostly stands for a helper that writes the status, and was not worth entering
		retry := returned(s)
		if of(s).Requeued && !retry.Asked() {
			retry = trace.Retry{Kind: trace.AtOnce}
		}
		s.Record(s.Returned, m.describe(s, retry))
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

func (m *Model) describe(s *interp.State, retry trace.Retry) trace.EndPass {
	p, results := of(s), []*sym.Value{cmp.Or(s.Result, sym.Zero)}
	if results[0].Kind == sym.KindTuple {
		results = results[0].Items
	}
	end := trace.EndPass{Deleting: p.Deleting, Retried: retry.Asked(), Final: retry.Never(), Edits: p.edits, Stored: map[trace.FinalizerName]trace.Truth{}}
	for _, name := range m.names {
		end.Stored[name] = p.holds(m.stored(s), name)
	}
	if err := s.FirstError(results, 1); err != nil && err.IsFailure() {
		end.Failure = err.Err.Step
	} else if why := results[0].Provenance.Direct(trace.FromFailure); why != nil && retry.Asked() {
		end.Failure = why.Step
	}
	if end.Failure != nil {
		end.Reasons = s.Reasons(end.Failure)
	}
	return end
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
