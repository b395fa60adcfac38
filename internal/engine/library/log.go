package library

import (
	"github.com/reconcilelint/reconcilelint/internal/engine/interp"
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// Log notes a log line or an event.
func Log(c *interp.Call) *sym.Value {
	if effect := c.Model().Effect; effect == ir.LogError || effect == ir.Event && c.Operand().Text == warning {
		c.State.LogError(c.At)
	}
	c.At.Mark(trace.Logs)
	return nil
}

const warning = "Warning"
