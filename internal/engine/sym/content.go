package sym

import (
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// ExposeContent is [Table.Expose] for an event that says more of a value.
func (t *Table) ExposeContent(v *Value) trace.Content { return exposed{t, v} }

func (e exposed) Constants() []ir.Const {
	var all []ir.Const
	for _, v := range e.value.Constants() {
		c, _ := exposed{e.table, v}.Constant()
		all = append(all, c)
	}
	return all
}

func (e exposed) Made() trace.Site {
	if e.value.Kind != KindSymbol {
		return trace.Site{}
	}
	return e.value.Node.made
}

// A recorder is a [Raiser] that keeps events.
type recorder interface {
	Record(trace.Site, trace.What)
}

// noteListed records a condition that is being put in a list, if the pass has built it from nothing.
func (m *Memory) noteListed(name string, v *Value, by Edit) {
	if path, ok := by.Path.(recorder); ok && v.Kind == KindStruct && v.Node == nil && v.At != nil {
		path.Record(by.At, trace.ListCondition{
			Type: name, Literal: v.At, Timed: v.Assigned("LastTransitionTime") != nil,
			Reason: m.ExposeContent(m.Resolve(v.Field("Reason"))), Status: m.ExposeContent(m.Resolve(v.Field("Status"))),
		})
	}
}
