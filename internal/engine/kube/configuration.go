package kube

import (
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/interp"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
)

// newApplyConfiguration makes an empty configuration. One for a whole object is named.
func newApplyConfiguration(c *interp.Call) *sym.Value {
	s, v := c.State, &sym.Value{Kind: sym.KindStruct, At: new(c.At)}
	if len(c.Args) > 0 {
		v = s.With(v, objectMeta, s.With(sym.Zero, "Name", c.Operand()))
	}
	return s.Allocate(c.At, 0, c.Callee.Result, v)
}

// applyField runs a With method. Configurations hold by value what they really point to, which gives them
// the shape of the object. That misses an edit made to one after it was added to another.
func applyField(c *interp.Call) *sym.Value {
	s, v, addr, field := c.State, c.State.Deref(c.Operand()), c.Object().Address(), c.Model().Text
	switch {
	case addr == nil:
		return c.Object()
	case field == "Name" && s.Load(addr).Field(objectMeta).Kind == sym.KindStruct:
		addr = addr.Child(objectMeta)
	case field == "Conditions":
		v = s.Append(s.AsList(s.Load(addr.Child(field))), v, s.Edit(c.At)).Value()
	case field == "ObservedGeneration" && v.Is(s.Primary.Generation) && !strings.HasSuffix(string(addr.Type), "Condition"+model.ApplyConfiguration):
		v = v.WithSite(c.At)
	}
	s.Put(addr.Child(field), v, s.Edit(c.At))
	return c.Object()
}
