package kube

import (
	"github.com/reconcilelint/reconcilelint/internal/engine/interp"
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// failedWrite returns the state in which a status write has failed, if the plan lets it.
func (k *Model) failedWrite(c *interp.Call) []*interp.State {
	if k.Failing == nil || !k.Failing[c.At.Instruction()] || c.Model().Effect.Traits()&ir.WritesAPI == 0 {
		return nil
	}
	return c.Fail(interp.Write)
}

// recordFieldTest notes each outcome of a comparison of a part of the status with a constant.
func recordFieldTest(o interp.Outcomes, t interp.Test) {
	if n := t.X.Node; n.InStatus && t.Y.IsConstant() {
		for edge, taken := range o.Taken {
			if s := taken.State; s.Primary.Owns(n) {
				s.Record(t.At, trace.TestField{Part: &n.Path, With: s.Expose(t.Y), Equal: edge == 0})
			}
		}
	}
}
