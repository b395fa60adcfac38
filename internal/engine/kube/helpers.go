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
	sent := addr
	if p.Observed != nil && slices.ContainsFunc(options.Items, func(v *sym.Value) bool { return model.IsGenerationOption(v.Type.Name) }) {
		// patch.WithStatusObservedGeneration{} sets it in a copy, and leaves the caller's object alone.
		sent = s.Allocate(c.At, 0, ir.Type{}, s.Load(addr)).Node
		setGeneration(s, sent, p.Object, c.At)
		k.withhold(c.At, "a patch option records the generation")
	}
	k.patchStatus(s, patch{base: statusAt(s, patcher.Node), status: statusAt(s, sent), byType: true, baseAt: *patcher.At}, c.At)
	if len(c.Args) > 3 && !options.IsZero() && options.Kind != sym.KindSlice && StoredGeneration(s) == trace.GenerationOld {
		replaceStored(s, p.Observed, sym.Unknown, c.At) // that option may be among those that are not followed
	}
	if patcher.Handle == sym.SerialPatcher {
		s.SetContent(patcher.Node, s.Load(addr))
	}
	return s.Return(sym.Zero)
}

func (k *Model) housekeeping(c *interp.Call) []*interp.State {
	k.notePauseCheck(c)
	return c.TryUnknown(interp.Housekeeping, &trace.Origin{Kind: trace.FromFinalizers, At: c.At})
}

func (k *Model) notePauseCheck(c *interp.Call) {
	if c.Model().Text == "owner" {
		k.PauseChecks = trace.With(k.PauseChecks, c.At)
	}
}
