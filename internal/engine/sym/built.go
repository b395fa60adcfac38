package sym

import (
	"cmp"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// BuiltUnder returns the steps that make an error at a site, or in what is called there.
func (t *Table) BuiltUnder(call trace.Site) []*trace.Step {
	var built []*trace.Step
	for _, step := range t.steps {
		if step.Kind == trace.BuiltStep && step.At.In(call.Context) == call {
			built = append(built, step)
		}
	}
	slices.SortFunc(built, func(a, b *trace.Step) int { return cmp.Compare(a.Error.ID, b.Error.ID) })
	return built
}
