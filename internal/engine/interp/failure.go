package interp

import (
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// recordHandedError notes that a call which is not entered may keep an error:
//
//	problems.Add(err)
//	list = append(list, field.InternalError(path, err))
func (c *Call) recordHandedError() {
	args := c.Args
	if c.Callee.Method == "Error" {
		args = args[1:]
	}
	if c.State.FirstError(args, 1) != nil {
		c.State.Record(c.At, trace.HandError{})
	}
}

// recordOverwrite notes a store that takes an error away.
func (e evaluator) recordOverwrite(addr *sym.Node, v *sym.Value) {
	if e.in.Sort != ir.SortError || !v.IsZero() {
		return
	}
	if old := e.Load(addr); old.IsFailure() {
		e.Record(e.at, trace.OverwriteError{Old: &old.Err.Error})
	}
}
