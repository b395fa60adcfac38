package kube

import (
	"github.com/reconcilelint/reconcilelint/internal/engine/interp"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
)

// entryKey returns the label or annotation that a setter of metadata assigns, or unknown if it assigns a whole field.
//
//	metav1.SetMetaDataLabel(&w.ObjectMeta, "tier", tier)
func entryKey(c *interp.Call) *sym.Value {
	if c.Model().Operand == model.NoValue {
		return c.Arg(c.Model().Object + 1)
	}
	return sym.Unknown
}
