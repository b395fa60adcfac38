package kube

import (
	"cmp"

	"github.com/reconcilelint/reconcilelint/internal/engine/interp"
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// readOf returns how a read of another object can fail. A namespace outlives what is in it, so the primary's
// own is never missing:
//
//	r.Get(ctx, client.ObjectKey{Name: w.Namespace}, &corev1.Namespace{})
func (k *Model) readOf(typ ir.TypeName, name *sym.Value) trace.StepClass {
	if n := name.Node; typ == model.Namespace && name.Kind == sym.KindSymbol && n.Name == "Namespace" &&
		(n.Root == k.Primary.Request || n.Parent == k.Primary.Object.Child(objectMeta)) {
		return interp.List
	}
	return interp.Get
}

// otherObject returns an object that a call has fetched, and that is not the primary.
func (k *Model) otherObject(c *interp.Call, typ ir.TypeName, name *sym.Value) *sym.Value {
	v := c.State.Fresh(c.At, 0)
	v.Node.Type, v.Node.Key, k.FirstFetched = typ, name, cmp.Or(k.FirstFetched, typ)
	fetch := trace.Fetch{Object: &v.Node.Path, Name: k.describeName(name)}
	for _, n := range k.changed {
		if (n.Type == typ || n.Type.Short() == typ.Short()+model.ApplyConfiguration) && n.Key != nil && c.State.Same(n.Key, name) {
			fetch.Aliases = append(fetch.Aliases, &n.Path)
		}
	}
	if c.State.Record(c.At, fetch); fetch.Aliases != nil {
		k.changed = trace.With(k.changed, v.Node)
	}
	return v
}

// apply is server-side apply of the main resource.
func (k *Model) apply(c *interp.Call) []*interp.State {
	typ := c.Object().TypeName()
	if len(c.Callee.Results) > 1 {
		typ = c.Callee.Result.Name
	}
	return k.changeByName(c, typ, nameOf(c))
}

func (k *Model) scale(c *interp.Call) []*interp.State {
	return k.changeByName(c, ir.TypeName(c.Model().Text), c.Object())
}

// changeByName changes the spec of an object that the call is not given.
func (k *Model) changeByName(c *interp.Call, typ ir.TypeName, name *sym.Value) []*interp.State {
	s := c.State
	step, failed := startWrite(c, interp.Write)
	s.Wrote(step)
	changed, reply := s.Fresh(c.At, 1), s.Fresh(c.At, 0)
	if typ == c.Callee.Result.Name {
		changed = reply
	}
	changed.Node.Type, changed.Node.Key = typ, name
	k.recordWrite(c, step, changed.Node)
	return append(c.Succeed(reply.WithType(c.Callee.Result)), failed...)
}

// startWrite returns the step of a call that writes, and the state in which that has failed.
func startWrite(c *interp.Call, class trace.StepClass) (*trace.Step, []*interp.State) {
	c.At.Mark(trace.Works)
	failed := c.Fail(class)
	return c.State.Step(c.At, c.Name(), class), failed
}

// recordWrite notes a write of another object, with the names of that if its spec may have changed.
// The first of them has its type and its key.
func (k *Model) recordWrite(c *interp.Call, step *trace.Step, changed ...*sym.Node) {
	write := trace.Write{Step: step}
	if len(changed) > 0 {
		write.Kind, write.Name = k.kindWritten(changed[0].Type), k.describeName(changed[0].Key)
	}
	for _, n := range changed {
		write.Changed, k.changed = append(write.Changed, &n.Path), trace.With(k.changed, n)
	}
	c.State.Record(c.At, write)
}

// kindWritten returns the kind that is written through a value of some type, or "" if that can hold any.
func (k *Model) kindWritten(typ ir.TypeName) ir.TypeName {
	if model.IsUnstructured(typ) || model.IsManifest(typ) {
		return ""
	}
	return typ
}

// describeName says where the name of another object comes from.
func (k *Model) describeName(name *sym.Value) trace.Name {
	// The name of an object that was fetched is the one that it was fetched by, which in a loop may be itself.
	ofObject := func() bool {
		return name.Kind == sym.KindSymbol && name.Node.Name == "Name" && name.Node.Parent.Name == objectMeta && !k.Primary.Owns(name.Node)
	}
	for i := 0; i < 4 && ofObject() && name.Node.Root.Key != nil; i++ {
		name = name.Node.Root.Key
	}
	switch patterns := name.Provenance.Only(trace.FromPattern); {
	case name.Kind == sym.KindString:
		return trace.Name{Source: trace.ConstantName, Text: name.Text}
	case k.Primary.Identifies(name):
		return trace.Name{Source: trace.PrimaryName}
	case len(patterns) == 1:
		return trace.Name{Source: trace.BuiltName, Text: patterns[0].Text}
	case !name.IsInput() || name.Node.Root.Vague || ofObject():
		return trace.Name{}
	case name.Node.Root.Listed: // each loop over a list has its own symbol for the element
		return trace.Name{Source: trace.InputName, Text: name.Node.String()}
	}
	return trace.Name{Source: trace.InputName, Symbol: &name.Node.Path}
}

// writeOther writes something that is not the primary's status.
func (k *Model) writeOther(c *interp.Call, object *sym.Value, changesSpec bool) []*interp.State {
	s := c.State
	step, failed := startWrite(c, interp.Write)
	step.Object = object.TypeName()
	s.Wrote(step)
	reply := s.Fresh(c.At, 0)
	reply.Node.Type, reply.Node.Key = step.Object, s.Metadata(object, "Name", c.At)
	switch base := s.Deref(object).Base(); {
	case !changesSpec:
		k.recordWrite(c, step)
	case base == nil || base.IsOpaque() || k.Primary.Owns(base):
		k.recordWrite(c, step, reply.Node)
	default:
		k.recordWrite(c, step, reply.Node, base.Root)
	}
	if len(c.Callee.Results) == 1 && object.Kind == sym.KindPointer && s.Load(object.Node).Base() == nil {
		meta := s.With(s.Load(object.Node).Field(objectMeta), "Generation", reply.Field(objectMeta).Field("Generation"))
		s.Put(object.Node, s.With(reply, objectMeta, meta), s.Edit(c.At))
	}
	return append(c.Succeed(reply.WithType(c.Callee.Result)), failed...)
}

// createOrUpdate fetches an object, lets a callback change it, and writes it if that did.
func (k *Model) createOrUpdate(c *interp.Call) []*interp.State {
	s, addr, primary := c.State, c.Object().Address(), k.isPrimary(c)
	var refused []*interp.State
	class := interp.Write
	if primary {
		class = interp.Housekeeping
	}
	step, out := startWrite(c, class)
	if step.Object = c.Object().TypeName(); primary {
		if c.Model().Effect == ir.CreateOrUpdate && k.Subresource { // it writes no status, and so fails as an Update does
			refused = out
		}
		out = nil
		refresh(s, addr, trace.ByGet, c.At)
	} else if addr != nil {
		name := nameOf(c)
		object := k.otherObject(c, step.Object, name)
		k.recordWrite(c, step, object.Node)
		s.Put(addr, s.With(object, objectMeta, s.With(object.Node.Child(objectMeta).Symbol(), "Name", name)), s.Edit(c.At))
	}
	mutated := s.Return(sym.Zero)
	if !c.Operand().IsZero() {
		mutated = s.Callback(c.At, c.Operand(), nil, c.Object())
	}
	for _, s := range mutated {
		if s.Result.Kind == sym.KindError {
			if len(out) == 0 { // otherwise the call's failure stands for the callback's
				out = s.Return(sym.Tuple(sym.Unknown, s.Result))
			}
			continue
		}
		if primary && (c.Model().Effect == ir.CreateOrPatch || !k.Subresource) {
			before := StoredStatus(s)
			k.writeStatus(s, statusAt(s, addr), nil, c.At)
			outdate(s, trace.Outdate{Status: !s.Same(before, StoredStatus(s)), Rest: true}, c.At)
			takeVersion(s, addr, c.At)
		} else if primary {
			outdate(s, trace.Outdate{Rest: true}, c.At)
			refresh(s, addr, trace.ByUpdate, c.At)
		}
		operation := s.Fresh(c.At, 1).WithOrigin(trace.Origin{Kind: trace.FromWriteResult, Step: step, At: c.At})
		out = append(out, s.Return(sym.Tuple(operation, sym.Zero))...)
	}
	return append(out, refused...)
}

// writeWrapped is CreateOrPatch of one of lib-common's wrappers, which then holds the child as it is stored.
func (k *Model) writeWrapped(c *interp.Call) []*interp.State {
	s, name := c.State, nameOf(c)
	step, failed := startWrite(c, interp.Write)
	step.Object = ir.TypeName(c.Model().Text)
	child := k.otherObject(c, step.Object, name)
	k.recordWrite(c, step, child.Node)
	if addr := c.Object().Address(); addr != nil {
		s.Put(addr, child, s.Edit(c.At))
	}
	return append(c.Succeed(s.Fresh(c.At, 1)), failed...)
}
