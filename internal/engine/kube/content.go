package kube

import (
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/interp"
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// noteTest records the outcomes of comparing a field of the primary's status with a constant.
func noteTest(o interp.Outcomes, part *sym.Node, with *sym.Value, at trace.Site) {
	for edge, taken := range o.Taken {
		if s := taken.State; s.Primary.Owns(part) && part.InStatus {
			if c, ok := s.Expose(with).Constant(); ok {
				s.Record(at, trace.TestStatus{Part: &part.Path, With: c, Equal: edge == 0})
			}
		}
	}
}

// noteMarked records the reason that one of Flux's setters is given, as those build a metav1.Condition:
//
//	conditions.MarkFalse(w, "Ready", reason, "%s", err)
func noteMarked(c *interp.Call, condition trace.Condition) {
	m, s := c.Model(), c.State
	if !strings.HasPrefix(string(c.Callee.Name), "github.com/fluxcd/pkg/runtime/conditions.Mark") {
		return
	}
	reason := c.Arg(m.Operand + 1)
	if m.Text != "" {
		reason = c.Operand()
	}
	s.Record(c.At, trace.ListCondition{
		Type: condition.Type, Reason: s.ExposeContent(s.Resolve(reason)), Status: s.ExposeContent(sym.StatusIn(condition.Set)), Timed: true,
	})
}

// noteAdded records a call of a setter that edits in place, if the pass has left it nothing to edit.
func noteAdded(c *interp.Call, previous trace.Condition) {
	if c.Model().InPlace && previous.Set == ir.Absent && previous.Old == 0 {
		c.State.Record(c.At, trace.AddCondition{Type: previous.Type})
	}
}
