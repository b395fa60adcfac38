package kube

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/interp"
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// Libraries wrap the writes that every controller makes: a patch of what changed, a finalizer, a pause.

func newPatcher(_ *Model, c *interp.Call) []*interp.State {
	base := c.State.Allocate(c.At, 0, ir.Type{}, c.State.Deref(c.Object()))
	patcher := &sym.Value{Kind: sym.KindHandle, Handle: sym.Patcher, Node: base.Node, At: new(c.At)}
	if c.Model().Text == "serial" {
		patcher.Handle = sym.SerialPatcher
	}
	return c.Try(interp.Housekeeping, patcher)
}

// patchWithHelper runs the patch helper of Flux, Cluster API or lib-common.
func (k *Model) patchWithHelper(c *interp.Call) []*interp.State {
	s, p, patcher, options := c.State, k.Primary, c.Arg(ir.Receiver), c.Operand()
	if !k.isPrimary(c) {
		if p.Shape != nil && c.Object().TypeName() == "" {
			s.Escape(c.At, "may be the one that is patched here, which could not be traced")
		}
		return k.writeOther(c, c.Object(), true)
	}
	if !patcher.IsHandle(sym.Patcher, sym.SerialPatcher) {
		k.escapeByWrite(c, "is patched by a helper whose base is not known")
		return s.Return(sym.Zero)
	}
	addr := c.Object().Address()
	if p.Observed != nil && slices.ContainsFunc(options.Items, func(v *sym.Value) bool { return model.IsGenerationOption(v.Type.Name) }) {
		// patch.WithStatusObservedGeneration{} assigns the field in the caller's object.
		setGeneration(s, addr, p.Object, c.At)
		k.withhold(c.At, "a patch option records the generation")
	}
	before := StoredStatus(s)
	k.patchStatus(s, patch{base: statusAt(s, patcher.Node), status: statusAt(s, addr), byType: true, baseAt: *patcher.At}, c.At)
	// Flux and Cluster API send copies, so even the caller's object gets no reply. lib-common sends that object.
	if outdate(s, trace.Outdate{Status: !s.Same(before, StoredStatus(s)), Rest: true}, c.At); c.Model().Operand == model.NoOptions {
		takeVersion(s, addr, c.At)
	}
	if c.Model().Operand != model.NoOptions && !options.IsZero() && options.Kind != sym.KindSlice && StoredGeneration(s) == trace.GenerationOld {
		replaceStored(s, p.Observed, sym.Unknown, c.At) // that option may be among those that are not followed
	}
	if patcher.Handle == sym.SerialPatcher {
		s.SetContent(patcher.Node, s.Load(addr))
	}
	return s.Return(sym.Zero)
}

// housekeeping is a finalizer helper. On the pass that changes the finalizers, the reply to its write
// replaces the status in memory. One that returns a boolean says whether this is that pass.
func (k *Model) housekeeping(c *interp.Call) []*interp.State {
	why := trace.Origin{Kind: trace.FromFinalizers, At: c.At}
	if !k.isPrimary(c) || !k.Subresource {
		return c.TryUnknown(interp.Housekeeping, &why)
	}
	wrote := c.State.Fork()
	outdate(wrote, trace.Outdate{Rest: true}, c.At)
	refresh(wrote, c.Object().Address(), trace.ByUpdate, c.At)
	return append(c.Try(interp.Housekeeping, sym.Zero.WithOrigin(why)), wrote.Return(c.Results(sym.Zero, sym.True.WithOrigin(why)))...)
}

// ensurePaused is Cluster API's EnsurePausedCondition. It stores the condition by itself, and that is nothing
// that this pass found out, so it is taken to have been there all along.
func (k *Model) ensurePaused(c *interp.Call) []*interp.State {
	s, name := c.State, c.Model().Text
	k.PauseChecks = trace.With(k.PauseChecks, c.At)
	if addr := targetOf(c); addr != nil && k.follows(c, c.Object()) {
		l := listOf(c)
		if s.View(l).Own {
			k.Conditions.Delegated = trace.With(k.Conditions.Delegated, name)
		}
		if s.States(s.View(l), name)&ir.Present != 0 {
			s.Narrow(l, name, ir.Present)
		} else {
			setEntry(s, addr, trace.Condition{Type: name, Set: ir.True | ir.False, Stamped: trace.Yes}, c.At)
		}
	}
	return c.TryUnknown(interp.Housekeeping, &trace.Origin{Kind: trace.FromFinalizers, At: c.At})
}
