package kube

import (
	"cmp"

	"github.com/reconcilelint/reconcilelint/internal/engine/interp"
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
)

func deepCopy(c *interp.Call) *sym.Value {
	s, v := c.State, c.Object()
	switch addr := v.Address(); {
	case v.Kind == sym.KindPointer:
		typ := v.Type
		if typ.Name == "" && addr.Parent == nil {
			typ = ir.Type{Name: addr.Type, Pointer: true}
		}
		p := s.Allocate(c.At, 0, typ, detached(s, s.Load(addr)))
		p.Node.CopiedAt = new(c.At)
		return p.WithOrigins(v.Provenance)
	case addr != nil && (c.Callee.Result.Pointer || c.Callee.Method != ""):
		typ := v.Type
		if typ.Name == "" {
			typ = ir.Type{Name: cmp.Or(addr.Type, s.BoundType(v)), Pointer: true}
		}
		p := s.Allocate(c.At, 0, typ, detached(s, s.Load(addr)))
		p.Node.CopiedAt = new(c.At)
		return p.WithOrigins(v.Provenance)
	}
	return detached(s, v)
}

// detached returns a value that shares no list with any other.
func detached(s *interp.State, v *sym.Value) *sym.Value {
	if v.Kind == sym.KindList {
		return s.Reallocated(s.View(v)).Value().WithOrigins(v.Provenance)
	} else if v.Home != nil {
		v = v.Clone()
		v.Home = nil
	}
	return v
}

func copyInto(c *interp.Call) *sym.Value {
	if s, to := c.State, c.Operand().Address(); to != nil {
		if v := detached(s, s.Deref(c.Object())); to.Parent == nil && v.Base() == s.Primary.Object {
			Of(s).moved = true
			s.SetContent(to, v) // filling a new object from the primary is no edit of it
		} else {
			s.Store(to, v, c.At)
		}
	}
	return nil
}
