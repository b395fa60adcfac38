package engine

import (
	"github.com/reconcilelint/reconcilelint/internal/engine/deletion"
	"github.com/reconcilelint/reconcilelint/internal/engine/exit"
	"github.com/reconcilelint/reconcilelint/internal/engine/interp"
	"github.com/reconcilelint/reconcilelint/internal/engine/kube"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// maxDeletionSteps bounds the run for the finalizers. Past it they are only listed.
const maxDeletionSteps = interp.MaxSteps / 4

// followFinalizers runs a reconciler once more if it has to do with finalizers, given its run for the status.
func (c *candidate) followFinalizers(first *exit.Run) {
	scope := deletion.NewScope(c.code, c.fn, c.found.Contexts)
	if scope == nil {
		return
	}
	plan := kube.Plan{Reconciles: true, Kind: first.Kind, FixedKey: first.FixedKey, Subresource: true}
	var names []trace.FinalizerName
	for {
		k := exit.New(kube.New(interp.New(c.code, interp.Detail{Budget: interp.FullBudget, MaxSteps: maxDeletionSteps}), plan))
		m := deletion.New(k.Model, scope, names)
		if c.isImported() {
			c.anchor(k.Machine)
		}
		var ends []*interp.State
		stopped := interp.Within(func() { ends = c.run(k) })
		if learned := m.Learned(); names == nil && len(learned) > 0 && stopped == nil {
			names = learned
			continue
		}
		record := m.Finish(ends, func(s *interp.State) trace.Retry { return k.ReturnedRetry(s, c.entry) })
		if c.found.Finalizers = deletion.Finalizers(record); stopped == nil && len(c.found.Finalizers) > 0 {
			c.found.Deletion = record
		} else if stopped != nil {
			c.noteLarge(first)
		}
		return
	}
}
