package interp

import (
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// noteFill records an assignment, if it is to a field of a metav1.Condition that the API server validates. The
// address may be nil.
func (e evaluator) noteFill(addr *sym.Node, v *sym.Value) {
	f := e.in.Field
	if f == nil || f.Owner != model.Condition || f.Name != "Reason" && f.Name != "Status" && f.Name != "LastTransitionTime" {
		return
	}
	fill := trace.FillCondition{Field: f.Name, Value: e.ExposeContent(e.Resolve(v))}
	if addr != nil && addr.Parent != nil {
		if condition := e.Load(addr.Parent); condition.Kind == sym.KindStruct {
			fill.Literal = condition.At
		}
	}
	e.Record(e.at, fill)
}
