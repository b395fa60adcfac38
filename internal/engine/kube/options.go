package kube

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/interp"
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// option returns what a write is certainly given for an option, or nil. That is a value of controller-runtime's
// type for it, or a field of a struct of options:
//
//	r.Patch(ctx, child, patch, client.DryRunAll)
//	client.Update(ctx, child, metav1.UpdateOptions{DryRun: []string{metav1.DryRunAll}})
func option(c *interp.Call, typ ir.TypeName, field string) *sym.Value {
	for _, arg := range c.Args {
		options := []*sym.Value{arg}
		if arg.Kind == sym.KindSlice && !arg.Partial {
			options = arg.Items
		}
		for _, v := range slices.Backward(options) {
			if v.Type.Name == typ {
				return v
			} else if set := c.State.Deref(v).Assigned(field); set != nil && (v.TypeName() == "" || model.IsWriteOptions(v.TypeName())) {
				return set
			}
		}
	}
	return nil
}

// isDryRun reports whether a call is a write that the API server only validates.
func isDryRun(c *interp.Call) bool {
	switch c.Model().Effect {
	case ir.Create, ir.Update, ir.UpdateCopy, ir.Delete, ir.Apply, ir.Scale, ir.PatchByName, ir.SubUpdate, ir.SubPatch, ir.UpdateStatus:
		v := option(c, model.DryRunOption, "DryRun")
		return v != nil && (v.Type.Name == model.DryRunOption || v.Kind == sym.KindSlice && v.N > 0)
	}
	return false
}

// dryRun stores nothing, but replies as if it had.
func (k *Model) dryRun(c *interp.Call) []*interp.State {
	c.State.Record(c.At, trace.DryRun{})
	switch effect := c.Model().Effect; {
	case !k.isPrimary(c):
		return k.write(c)
	case k.Subresource && (effect == ir.Update || effect == ir.UpdateCopy):
		return k.update(c)
	}
	return c.Succeed(c.State.Allocate(c.At, 0, c.Callee.Result, c.State.Deref(c.Object())))
}

// fieldManager returns the name that a write is made under, or Unknown.
func fieldManager(c *interp.Call) *sym.Value {
	if name := option(c, model.FieldOwnerOption, "FieldManager"); name != nil {
		return name
	}
	return sym.Unknown
}
