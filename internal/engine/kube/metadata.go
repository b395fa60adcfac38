package kube

import (
	"github.com/reconcilelint/reconcilelint/internal/engine/interp"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// nameOf returns the name of the call's object.
func nameOf(c *interp.Call) *sym.Value { return c.State.Metadata(c.Object(), "Name", c.At) }

// objectKey returns an object's namespace and name. It also stands for the string that joins them.
func objectKey(c *interp.Call) *sym.Value {
	s := c.State
	return s.With(s.With(sym.Zero, "Name", nameOf(c)), "Namespace", s.Metadata(c.Object(), "Namespace", c.At))
}

// fresh returns a result of which only the origin is known.
func fresh(c *interp.Call, kind trace.OriginKind) *sym.Value {
	return c.State.Fresh(c.At, 0).WithOrigin(trace.Origin{Kind: kind, At: c.At})
}

func setMetaField(c *interp.Call) *sym.Value {
	if addr := c.Object().Address(); addr != nil {
		if addr.Name != objectMeta {
			addr = addr.Child(objectMeta)
		}
		c.State.NoteEdit(addr.Child(c.Model().Text), entryKey(c), c.At)
		c.State.Put(addr.Child(c.Model().Text), c.Operand(), c.State.Edit(c.At))
	}
	return nil
}

func deleted(c *interp.Call) *sym.Value {
	return sym.Not(sym.Equals(c.State.Metadata(c.Object(), "DeletionTimestamp", c.At), sym.Zero, c.At))
}

// entryKey returns the label or annotation that a setter of metadata assigns, or unknown if it assigns a whole field.
//
//	metav1.SetMetaDataLabel(&w.ObjectMeta, "tier", tier)
func entryKey(c *interp.Call) *sym.Value {
	if c.Model().Operand == model.NoValue {
		return c.Arg(c.Model().Object + 1)
	}
	return sym.Unknown
}
