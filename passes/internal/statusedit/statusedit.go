// Package statusedit tells which events are edits of the status, for statuslost and the fix that it shares.
package statusedit

import (
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// Part returns the part of the status that an event gives a value which is yet to be stored, or nil. Setting
// observedGeneration and lowering the ready condition are left out: exits say what became of those.
func Part(r *trace.Reconciler, e *trace.Event) *trace.Path {
	switch what := e.What.(type) {
	case trace.Store:
		if what.Part != r.GenerationPath && what.Ready != trace.ReadyLowered && !what.Stored {
			return what.Part
		}
	case trace.SetCondition:
		c := what.After
		lowers := c.Type == r.Ready && c.AsReady() == trace.ReadyLowered
		if !what.Carried && !lowers && (c.Set != ir.Absent || c.Edited != nil) {
			return what.Part
		}
	}
	return nil
}

// Lowered returns the part of the status in which an event lowers the ready condition, or nil.
func Lowered(r *trace.Reconciler, e *trace.Event) *trace.Path {
	switch what := e.What.(type) {
	case trace.Store:
		if what.Ready == trace.ReadyLowered && !what.Stored {
			return what.Part
		}
	case trace.SetCondition:
		if !what.Carried && what.After.Type == r.Ready && what.After.AsReady() == trace.ReadyLowered {
			return what.Part
		}
	}
	return nil
}

// InBase reports whether a write is a patch that lacks a part, because its base already had the new value.
func InBase(w trace.WriteStatus, part *trace.Path) bool {
	p := w.Patch
	return p != nil && p.Base != nil && p.Base.SameAt(p.Status, part) && !w.After.SameAt(p.Status, part) && w.After.SameAt(w.Before, part)
}
