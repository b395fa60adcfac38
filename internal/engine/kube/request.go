package kube

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/interp"
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// splitKey gives the parts of a key the key's identity.
func splitKey(k *Model, c *interp.Call) []*interp.State {
	var why trace.Provenance
	if k.Primary.Identifies(c.Object()) {
		why, k.SplitsKey = trace.Provenance{{Kind: trace.FromRequest}}, true
	}
	return c.Try(interp.Housekeeping, c.State.Fresh(c.At, 0).WithOrigins(why), c.State.Fresh(c.At, 1).WithOrigins(why))
}

func paused(k *Model, c *interp.Call) []*interp.State {
	if c.Model().Text == "owner" {
		k.PauseChecks = trace.With(k.PauseChecks, c.At)
	}
	return c.Succeed(fresh(c, trace.FromPause))
}

// seen looks a key up in a sync.Map or a set that the reconciler keeps. If what it finds is used, that is
// a cache, and says nothing of which pass this is:
//
//	if _, ok := r.seen.Load(req.Name); !ok {
func seen(k *Model, c *interp.Call) []*interp.State {
	usesValue := len(c.Callee.Results) > 1 && slices.ContainsFunc(c.At.Context.Func.Blocks[c.At.Block].Instrs, func(in ir.Instr) bool {
		return in.Op == ir.OpExtract && in.Index == 0 && in.Args[0] == c.At.Instruction().Dst
	})
	var why trace.Provenance
	switch holder := c.Object().Node.Holder(); {
	case holder == nil || c.Object().Kind == sym.KindList:
	case k.Machine.Code.EventFields[holder.Key()]:
		why = trace.Provenance{{Kind: trace.FromEventKind, Text: holder.Name, At: c.At}}
	case k.Primary.Identifies(c.Operand()) && !usesValue:
		why = trace.Provenance{{Kind: trace.FromSeen, Text: holder.Name, At: c.At}}
	}
	return c.TryUnknown(interp.Local, why.Union(sym.Flowing(c.Args...))...)
}

func remember(k *Model, c *interp.Call) []*interp.State {
	c.State.Leak(c.At, c.Operand(), "is put in a map")
	if c.Object().Kind == sym.KindPointer {
		k.Machine.Semantics.Kept(c.State, c.Object().Node.Holder(), c.Operand())
	}
	return c.Succeed()
}
