package exit

import (
	"cmp"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/interp"
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/kube"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

var never = trace.Retry{Kind: trace.NoRetry}

// RecordEnds works out how each state that left the reconciler is retried, and records that.
func (r *Run) RecordEnds(entry ir.Entry) {
	queued := r.queued()
	r.retries = make(map[*interp.State]trace.Retry, len(r.ends))
	for i, s := range r.ends {
		retry := r.returnedRetry(s, entry)
		// controller-runtime keeps its queue to itself, so an item that is not followed is for another.
		if queued != nil && !retry.Asked() && (queued[i].Asked() || !queued[i].Never() && !returnsResult(entry)) {
			retry = queued[i]
		}
		r.retries[s] = retry
		known := s.Pass.Knowledge()
		known.Exempt = s.Exempt()
		end := trace.End{Retry: retry}
		if results := resultsOf(s); len(results) > 0 {
			end.Err = s.Expose(results[len(results)-1]).Err()
		}
		r.Machine.Trace.Record(s.Last, trace.Event{At: s.Returned, Knowledge: known, What: end})
	}
}

// queued returns what the paths to each end have put on a queue, or nil if no path has put anything there.
func (r *Run) queued() []trace.Retry {
	if !trace.Has[trace.Enqueue](&r.Machine.Trace) {
		return nil
	}
	paths := &trace.Reconciler{Trace: r.Machine.Trace}
	for _, s := range r.ends {
		paths.Exits = append(paths.Exits, &trace.Exit{Last: s.Last})
	}
	var queued []trace.Retry
	for _, retries := range trace.Fold(paths, []trace.Retry{never}, func(retries []trace.Retry, e *trace.Event) []trace.Retry {
		if put, ok := e.What.(trace.Enqueue); ok && put.Retry.Asked() {
			return []trace.Retry{put.Retry}
		} else if ok && slices.Contains(retries, never) {
			return trace.With(trace.Without(retries, trace.Retry.Never), put.Retry)
		}
		return retries
	}) {
		queued = append(queued, either(retries))
	}
	return queued
}

// either returns what can be said of paths that have one of several retries.
func either(retries []trace.Retry) trace.Retry {
	first := retries[0]
	for _, other := range retries[1:] {
		if !first.Asked() || !other.Asked() {
			return trace.Retry{}
		} else if other.Kind == first.Kind {
			first.Delay = 0
		}
	}
	return first
}

// returnedRetry returns what the framework makes of a reconciler's results. Whatever calls a client-go sync
// function is taken to retry its error with backoff.
func (r *Run) returnedRetry(s *interp.State, entry ir.Entry) trace.Retry {
	results := resultsOf(s)
	if len(results) == 0 {
		return unlessEscaped(s)
	}
	last, rest := s.Resolve(results[len(results)-1]), results[:len(results)-1]
	retry := unlessEscaped(s)
	switch {
	case entry.Kind == ir.ManagedEntry && kube.Of(s).Deleting != trace.Yes && !isPause(s.Decisions):
		retry = trace.Retry{Kind: trace.AfterDelay} // it polls the external resource
	case returnsResult(entry) && len(rest) == 1:
		retry = resultRetry(s, s.Deref(rest[0]))
	case entry.Kind == ir.KeyEntry && entry.Param < 0:
		return retry // the worker's result only says whether it goes on
	case entry.Kind == ir.KeyEntry && slices.ContainsFunc(rest, func(v *sym.Value) bool { return !s.Resolve(v).IsZero() }):
		retry = trace.Retry{} // what a sync function's other results mean is up to its worker
	}
	switch {
	case last.IsZero():
		return retry
	case last.Kind != sym.KindError && retry.Asked():
		return retry // or with backoff, if there is an error
	case last.Kind != sym.KindError:
		return trace.Retry{}
	case last.Err.Requeue:
		return cmp.Or(r.Signals[last.Err.Step], trace.Retry{Kind: trace.Backoff})
	case last.Err.Signal || last.Err.Terminal || s.Terminal:
		return never
	}
	return trace.Retry{Kind: trace.Backoff}
}

func resultsOf(s *interp.State) []*sym.Value {
	switch {
	case s.Result == nil:
		return nil
	case s.Result.Kind == sym.KindTuple:
		return s.Result.Items
	}
	return []*sym.Value{s.Result}
}

// returnsResult reports whether a reconciler's framework takes a reconcile.Result.
func returnsResult(entry ir.Entry) bool {
	return entry.Kind == ir.RequestEntry || entry.Kind == ir.ObjectEntry || entry.Kind == ir.SingletonEntry || entry.Kind == ir.ManagedEntry
}

// unlessEscaped is for a framework in which any code that has the object can queue it.
func unlessEscaped(s *interp.State) trace.Retry {
	if s.Escaped {
		return trace.Retry{}
	}
	return never
}

// resultRetry reads a reconcile.Result.
func resultRetry(s *interp.State, result *sym.Value) trace.Retry {
	if !result.MayBeStruct() {
		return trace.Retry{}
	}
	delay, requeue := s.Resolve(result.Field("RequeueAfter")), s.Resolve(result.Field("Requeue"))
	switch {
	case delay.N > 0 && delay.IsNumber(), !delay.IsNumber() && (result.Assigned("RequeueAfter") != nil || isNonZero(s, delay)):
		return kube.Delayed(s, delay)
	case requeue.Kind == sym.KindTrue:
		return trace.Retry{Kind: trace.AtOnce}
	case delay.IsNumber() && requeue.IsZero():
		return never
	}
	return trace.Retry{}
}

func isNonZero(s *interp.State, v *sym.Value) bool {
	return v.Kind == sym.KindSymbol && s.Differs(v.Node, sym.Zero)
}
