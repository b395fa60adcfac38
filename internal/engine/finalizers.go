package engine

import (
	"github.com/reconcilelint/reconcilelint/internal/engine/deletion"
	"github.com/reconcilelint/reconcilelint/internal/engine/exit"
	"github.com/reconcilelint/reconcilelint/internal/engine/interp"
	"github.com/reconcilelint/reconcilelint/internal/engine/kube"
)

// followFinalizers runs a reconciler once more if it has to do with finalizers, given its run for the status.
func (c *candidate) followFinalizers(first *exit.Run) {
	scope := deletion.NewScope(c.code, c.fn, c.found.Contexts)
	if scope == nil {
		return
	}
	plan := kube.Plan{Reconciles: true, Kind: first.Kind, FixedKey: first.FixedKey, Subresource: true}
	k := exit.New(kube.New(interp.New(c.code, interp.Detail{Budget: interp.FullBudget, MaxSteps: interp.MaxSteps / 4}), plan))
	m := deletion.New(k.Model, scope)
	if c.isImported() {
		c.anchor(k.Machine)
	}
	var ends []*interp.State
	stopped := interp.Within(func() { ends = c.run(k) })
	record := m.Finish(ends)
	if c.found.Finalizers = deletion.Finalizers(record); stopped == nil && len(c.found.Finalizers) > 0 {
		c.found.Deletion = record
	}
}
