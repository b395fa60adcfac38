package finalizer

import (
	"fmt"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
)

// addedLate reports the first remote change that can be made before the finalizer is stored.
func (p *paths) addedLate() []report.Finding {
	stores := where(p, func(_ *trace.Event, store trace.StoreFinalizer) bool {
		_, removed := p.removalOf(store.Name)
		return store.Adds && store.Alone && store.Deleting != trace.Yes && removed
	})
	if len(stores) == 0 {
		return nil
	}
	isUnsure := func(e *trace.Event) bool { return mayStore(e) || trace.Is[trace.LoseFinalizers](e) }
	sure := p.graph.Avoiding(isUnsure)
	var sites []trace.Site
	for e := range trace.All[trace.CallOut](p.Trace) {
		if !e.Deleting && sure.Has(e) {
			sites = trace.With(sites, e.At)
		}
	}
	var cleanup []operation
	for _, at := range sites {
		calls := where(p, func(e *trace.Event, _ trace.CallOut) bool { return e.At == at && !e.Deleting && sure.Has(e) })
		ahead := p.graph.After(calls, trace.Is[trace.LoseFinalizers])
		i := slices.IndexFunc(stores, ahead.Has)
		if i < 0 {
			continue
		} else if cleanup == nil {
			cleanup = p.remoteCleanup()
		}
		if change, undo, ok := undone(p.operations(calls[0]), cleanup); ok {
			store := stores[i].What.(trace.StoreFinalizer)
			return []report.Finding{{
				ID: catalog.FinalizerLateAdd, At: p.placeBefore(change.at, store.At), Subject: change.name,
				Message: fmt.Sprintf("%s runs before %s is stored, so what it makes is leaked if the %s is deleted in between", change.name, named(store.Name), p.reconciler.Kind),
				Path: []trace.Note{
					{At: stores[i].At.Place(), Text: "the finalizer is stored here"},
					{At: undo.at.Place(), Text: "deletion cleans up with " + undo.name + " here"},
				},
			}}
		}
	}
	return nil
}

// placeBefore returns the call that leads to a step, in the innermost function that also leads to an addition.
// That is where the order is decided.
func (p *paths) placeBefore(step, addition trace.Site) trace.Place {
	for call := range step.Stack {
		if addition.Within(call.Context) {
			return call.Place()
		}
	}
	return step.Place()
}

// remoteCleanup returns the operations that are only reached for an object that is being deleted.
func (p *paths) remoteCleanup() []operation {
	always := map[trace.Site]bool{}
	for e := range trace.All[trace.CallOut](p.Trace) {
		always[e.At] = always[e.At] || !e.Deleting
	}
	cleanup := []operation{}
	for e := range trace.All[trace.CallOut](p.Trace) {
		if !always[e.At] {
			always[e.At], cleanup = true, append(cleanup, p.operations(e)...)
		}
	}
	return cleanup
}

// undone returns one of some operations that changes something in a service, with the cleanup in that service.
func undone(operations, cleanup []operation) (change, undo operation, ok bool) {
	for _, change := range operations {
		if !change.makes() || slices.ContainsFunc(cleanup, func(o operation) bool { return o.service == change.service && o.name == change.name }) {
			continue
		}
		if i := slices.IndexFunc(cleanup, func(o operation) bool { return o.undoes(change) }); i >= 0 {
			return change, cleanup[i], true
		}
	}
	return operation{}, operation{}, false
}
