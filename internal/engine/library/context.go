package library

import (
	"fmt"

	"github.com/reconcilelint/reconcilelint/internal/engine/interp"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
)

// A context may carry the primary to the steps of a pass. All contexts of a pass are taken for one, so a value
// is also found through the parent of the context that was given it.
//
//	ctx = context.WithValue(ctx, widgetKey{}, w)
//	w, ok := ctx.Value(widgetKey{}).(*Widget)

// WithValue runs context.WithValue.
func WithValue(c *interp.Call) *sym.Value {
	s, v := c.State, c.Object()
	if addr := contextSlot(c); addr == nil {
		s.Leak(c.At, v, "is put in a context under a key that is not a constant")
	} else if s.Reaches(v) || s.Reaches(s.Load(addr)) {
		s.Put(addr, v, s.Edit(c.At))
	}
	return sym.Unknown
}

// ContextValue runs Context.Value.
func ContextValue(c *interp.Call) *sym.Value {
	if s, addr := c.State, contextSlot(c); addr != nil && s.Reaches(s.Load(addr)) {
		return s.Load(addr)
	}
	return c.State.Fresh(c.At, 0)
}

// contextSlot returns where the value for a call's key is kept, or nil if the key is not a constant or a variable
// of a package.
func contextSlot(c *interp.Call) *sym.Node {
	key, variable := c.Operand(), ""
	if key.Kind == sym.KindSymbol || key.Kind == sym.KindPointer {
		variable = key.Node.Global
	}
	if variable == "" && !key.IsConstant() {
		return nil
	}
	return c.State.Ambient(fmt.Sprintf("context.%s %d %q %s", key.Type.Name, key.N, key.Text, variable))
}
