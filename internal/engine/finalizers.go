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
	run := func(names []trace.FinalizerName) (m *deletion.Model, ends []*interp.State, stopped *interp.Limit) {
		k := exit.New(kube.New(interp.New(c.code, interp.Detail{Budget: interp.FullBudget, MaxSteps: maxDeletionSteps}), plan))
		if m = deletion.New(k.Model, scope, names); c.isImported() {
			c.anchor(k.Machine)
		}
		stopped = interp.Within(func() { ends = c.run(k) })
		return m, ends, stopped
	}
	m, ends, stopped := run(nil)
	if names := m.Learned(); len(names) > 0 && stopped == nil {
		m, ends, stopped = run(names)
	}
	record := m.Finish(ends)
	if c.found.Finalizers = deletion.Finalizers(record); stopped == nil && len(c.found.Finalizers) > 0 {
		c.found.Deletion = record
	}
}
