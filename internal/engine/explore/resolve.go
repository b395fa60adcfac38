package explore

import (
	"fmt"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
)

// resolve finds the callee. Unless that is a function to enter, it also makes the call.
func (r *run) resolve(c *invocation) ([]*state, bool) {
	if c.call.Name == "" && c.call.Method == "" {
		if f := c.args[0]; f.kind == kSymbol && r.testHook(c.s, f.node) {
			return nil, true
		}
		r.resolveValue(c)
	}
	if declared := r.declared[c.call.Name]; declared != nil {
		return r.applyDeclared(c, declared), true
	}
	if c.model = &c.call.Model; c.model.Effect != ir.NoEffect {
		return r.apply(c), true
	}
	switch {
	case c.fn != nil || c.call.Name == "":
	case c.call.Method != "":
		r.resolveMethod(c)
	default:
		if c.fn = r.function(c.call.Name); c.call.Untyped != 0 && r.program.Declaring(string(c.call.Name)) == nil {
			c.outside()
		}
	}
	if c.fn != nil {
		if declared := r.declared[c.fn.Name]; declared != nil {
			return r.applyDeclared(c, declared), true
		}
	}
	if c.fn == nil || !r.worthEntering(c) {
		return r.opaqueCall(c), true
	}
	return nil, false
}

// resolveValue resolves a call of a function value.
func (r *run) resolveValue(c *invocation) {
	f := c.args[0]
	c.args = c.args[1:]
	dynamic := *c.call
	dynamic.Sealed >>= 1
	c.call = &dynamic
	switch f.kind {
	case kClosure:
		c.fn, c.captured = f.fn, f.items
		if f.fn == nil && inLibrary(f.text) {
			dynamic.Harmless = true
		}
	case kBound:
		c.call, c.args = f.call, append([]*value{f.items[0]}, c.args...)
	case kSymbol:
		target, ok := r.boundTo(f.node)
		c.from = f.node.field
		if !ok || target.Func == "" {
			return
		}
		if c.fn = r.function(target.Func); c.fn == nil {
			dynamic.Harmless = inLibrary(string(target.Func))
			return
		}
		// What the value was bound to is not known, only that it was made before the pass.
		for i := range c.fn.FreeVars {
			c.captured = append(c.captured, symbol(r.child(f.node, fmt.Sprint("$", i), nil)))
		}
		if int(c.fn.Params) == len(c.args)+1 {
			c.args = append([]*value{symbol(f.node.parent)}, c.args...)
		}
	}
}

// inLibrary reports whether a function without a graph is one of those that leave status alone.
func inLibrary(name string) bool {
	return model.Standard(ir.PackageOf(name)) || model.Modelled(ir.PackageOf(name))
}

// boundTo returns the one value that the program puts in the field that a symbol was read from.
// Constructors of objects count as one: a reconciler that is built for several kinds takes the
// same paths for each.
func (r *run) boundTo(n *node) (ir.Target, bool) {
	if n.field == nil || n.field.Owner == "" {
		return ir.Target{}, false
	}
	targets := r.targets(n.field.Key())
	constructors := !slices.ContainsFunc(targets, func(t ir.Target) bool {
		fn := r.function(t.Func)
		return fn == nil || fn.Params != 0 || len(fn.Yields) != 1 || !r.isOrEmbedsObject(fn.Yields[0].Type.Name)
	})
	if len(targets) == 1 || len(targets) > 1 && constructors {
		return targets[0], targets[0] != ir.Target{}
	}
	return ir.Target{}, false
}

func (r *run) isOrEmbedsObject(typ ir.TypeName) bool {
	return r.shapeOf(typ) != nil || slices.ContainsFunc(r.program.Embedded(typ), func(e ir.Embedded) bool { return r.shapeOf(e.Type.Name) != nil })
}

// resolveMethod resolves a call through an interface or a type parameter.
func (r *run) resolveMethod(c *invocation) {
	recv := c.args[0]
	for range 4 { // an embedded interface starts the search again
		typ := recv.typ
		if typ.Name == "" && recv.kind == kPointer && recv.node.parent == nil {
			typ = ir.Type{Name: recv.node.typ, Pointer: true}
		}
		if typ.Name == "" && recv.kind == kSymbol {
			target, _ := r.boundTo(recv.node)
			typ = target.Type
		}
		fn, path := r.method(typ.Name, c.call.Method)
		if fn == nil && path == nil {
			// A type that is modelled has no method that touches status.
			if name := string(typ.Name); name != "" && r.program.Declaring(name) == nil {
				c.outside()
				c.call.Harmless = c.call.Harmless || model.Modelled(ir.PackageOf(name))
			}
			return
		}
		recv, typ = r.promote(c.s, recv, typ, path)
		if fn == nil {
			continue
		}
		if fn.ValueReceiver && typ.Pointer {
			recv = r.deref(c.s, recv)
		}
		c.fn, c.args = fn, append([]*value{recv}, c.args[1:]...)
		return
	}
}

// method finds a method, and the embedded fields that promote it. If it finds none, it returns the
// way to an embedded interface that may have it.
func (r *run) method(typ ir.TypeName, name string) (*ir.Func, []ir.Embedded) {
	type candidate struct {
		typ  ir.TypeName
		path []ir.Embedded
	}
	var viaInterface []ir.Embedded
	queue := []candidate{{typ: typ}}
	for ; len(queue) > 0 && typ != ""; queue = queue[1:] {
		at := queue[0]
		if fn := r.function(ir.FuncName(string(at.typ) + "." + name)); fn != nil {
			return fn, at.path
		}
		for _, e := range r.program.Embedded(at.typ) {
			path := append(slices.Clip(at.path), e)
			if !e.Interface && len(path) < 5 {
				queue = append(queue, candidate{e.Type.Name, path})
			} else if e.Interface && viaInterface == nil {
				viaInterface = path
			}
		}
	}
	return nil, viaInterface
}

func (r *run) promote(s *state, v *value, typ ir.Type, path []ir.Embedded) (*value, ir.Type) {
	for _, e := range path {
		f := &ir.Field{Name: e.Field, Owner: typ.Name}
		addr := r.address(v)
		switch {
		case !typ.Pointer || addr == nil:
			v, typ = r.selectField(v, e.Field, f), e.Type
		case e.Type.Pointer || e.Interface:
			v, typ = r.load(s, r.child(addr, e.Field, f)), e.Type
		default:
			v, typ = pointer(r.child(addr, e.Field, nil)), ir.Type{Name: e.Type.Name, Pointer: true}
		}
	}
	return v, typ
}
