package kube

import (
	"cmp"
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/interp"
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// get reads an object into a variable.
func (k *Model) get(c *interp.Call) []*interp.State {
	s, addr := c.State, c.Object().Address()
	c.At.Mark(trace.LooksUp)
	if addr == nil {
		return c.Try(interp.Get)
	}
	if first := Of(s).Stored == nil; k.fetchesPrimary(c, c.Object().TypeName()) {
		failed := failedFetch(c, first)
		refresh(s, addr, trace.ByGet, c.At)
		return append(s.Return(sym.Zero), failed...)
	}
	if s.PartAt(addr) != nil {
		s.Escape(c.At, "is overwritten by a Get whose key is not followed")
	}
	typ, name := c.Object().TypeName(), s.Deref(c.Operand()).Field("Name")
	failed := c.Fail(k.readOf(typ, name))
	s.Put(addr, k.otherObject(c, typ, name), s.Edit(c.At))
	return append(s.Return(sym.Zero), failed...)
}

// fetch gets an object from a lister or a typed client.
func (k *Model) fetch(c *interp.Call) []*interp.State {
	s, typ := c.State, c.Callee.Result
	c.At.Mark(trace.LooksUp)
	if first := Of(s).Stored == nil; k.fetchesPrimary(c, typ.Name) {
		failed := failedFetch(c, first)
		return append(c.Succeed(s.Allocate(c.At, 0, typ, Of(s).Stored)), failed...)
	}
	return c.Try(k.readOf(typ.Name, c.Operand()), k.otherObject(c, typ.Name, c.Operand()).WithType(typ))
}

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

// failedFetch returns the state in which the primary could not be fetched for the first time.
func failedFetch(c *interp.Call, first bool) []*interp.State {
	if !first {
		return nil
	}
	failed := c.Fail(interp.Get)
	for _, s := range failed {
		Of(s).Exempt = trace.NotFetched
	}
	return failed
}

// refresh brings the stored primary back for the copy at an address.
func refresh(s *interp.State, addr *sym.Node, by trace.RefreshKind, at trace.Site) {
	o := Of(s)
	if by == trace.ByUpdateCopy || s.Load(addr).Base() == s.Primary.Object {
		status, stored := statusAt(s, addr), StoredStatus(s)
		s.Record(at, trace.Refresh{By: by, Copy: s.Expose(status), Stored: s.Expose(stored)})
		if by != trace.ByUpdateCopy {
			o.undone = trace.Union(o.undone, trace.Without(o.edits, func(part *sym.Node) bool { return s.SameAt(status, stored, part) }))
		}
	}
	if by != trace.ByUpdateCopy {
		o.moved = o.moved || s.Load(addr).Base() == s.Primary.Object
		s.Put(addr, o.Stored, s.Edit(at))
	}
}

// otherObject returns an object that a call has fetched, and that is not the primary.
func (k *Model) otherObject(c *interp.Call, typ ir.TypeName, name *sym.Value) *sym.Value {
	v := c.State.Fresh(c.At, 0)
	v.Node.Type, v.Node.Key, k.FirstFetched = typ, name, cmp.Or(k.FirstFetched, typ)
	fetch := trace.Fetch{Object: &v.Node.Path}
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

func list(_ *Model, c *interp.Call) []*interp.State {
	c.At.Mark(trace.LooksUp)
	c.State.Clobber(c.Object(), 0, c.State.Edit(c.At))
	return c.TryUnknown(interp.List)
}

func (k *Model) create(c *interp.Call) []*interp.State {
	if model.IsReview(c.Object().TypeName()) {
		return list(k, c)
	}
	return k.writeOther(c, c.Object(), false)
}

func (k *Model) delete(c *interp.Call) []*interp.State {
	if o := Of(c.State); k.isPrimary(c) {
		o.Exempt = cmp.Or(o.Exempt, trace.Deleting)
	}
	return k.write(c)
}

func (k *Model) write(c *interp.Call) []*interp.State { return k.writeOther(c, sym.Unknown, false) }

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
func (k *Model) recordWrite(c *interp.Call, step *trace.Step, changed ...*sym.Node) {
	write := trace.Write{Step: step}
	for _, n := range changed {
		write.Changed, k.changed = append(write.Changed, &n.Path), trace.With(k.changed, n)
	}
	c.State.Record(c.At, write)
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
		s.Put(object.Node, s.With(reply, objectMeta, s.Load(object.Node).Field(objectMeta)), s.Edit(c.At))
	}
	return append(c.Succeed(reply.WithType(c.Callee.Result)), failed...)
}

// update is a plain Update or Patch. The server ignores a status that is a subresource.
func (k *Model) update(c *interp.Call) []*interp.State {
	if !k.isPrimary(c) {
		return k.writeOther(c, c.Object(), true)
	}
	s, addr := c.State, c.Object().Address()
	if !k.Subresource {
		k.writeStatus(s, statusAt(s, addr), nil, c.At)
		return replyWithStored(c)
	}
	// Such a write adds a finalizer, a label or a default. If it fails, so would one of the status.
	step, failed := startWrite(c, interp.Housekeeping)
	if s.Wrote(step); c.Model().Effect == ir.UpdateCopy {
		refresh(s, addr, trace.ByUpdateCopy, c.At)
	} else {
		refresh(s, addr, trace.ByUpdate, c.At)
	}
	return append(replyWithStored(c), failed...)
}

// replyWithStored returns from a write, with a new copy of the primary if it returns one.
func replyWithStored(c *interp.Call) []*interp.State {
	if len(c.Callee.Results) > 1 {
		return c.Succeed(c.State.Allocate(c.At, 0, c.Callee.Result, Of(c.State).Stored))
	}
	return c.Succeed()
}

// escapeByWrite notes a write that may be of the primary's status, and that is not followed.
func (k *Model) escapeByWrite(c *interp.Call, how string) {
	k.WritesStatus = true
	c.State.Escape(c.At, how)
}

// patchByName is a typed client's Patch(ctx, name, patchType, data, options, "status").
func (k *Model) patchByName(c *interp.Call) []*interp.State {
	if p := k.Primary; p.Shape == nil || Of(c.State).Stored == nil || c.Callee.Result.Name != p.Shape.Name || !p.Identifies(c.Object()) {
		if to := c.Operand(); to.IsZero() || len(to.Items) == 1 && to.Items[0].Text == scaleSubresource {
			return k.changeByName(c, c.Callee.Result.Name, c.Object())
		}
		return k.write(c)
	}
	toStatus := !c.Operand().IsZero()
	if i := slices.IndexFunc(c.Args, func(v *sym.Value) bool { return v.IsHandle(sym.Encoded) }); i >= 0 && toStatus {
		k.applyEncoded(c, c.Args[i])
		return replyWithStored(c)
	}
	if toStatus || !k.Subresource {
		k.escapeByWrite(c, "is patched with raw bytes")
	}
	_, failed := startWrite(c, interp.Housekeeping)
	return append(replyWithStored(c), failed...)
}

// applyEncoded sends a whole object as a patch of the status, as server-side apply does.
func (k *Model) applyEncoded(c *interp.Call, encoded *sym.Value) {
	if status := encoded.Items[0].Status(); slices.ContainsFunc(c.Args, func(v *sym.Value) bool { return v.Text == model.MergePatchType }) {
		k.mergeStatus(c, status)
	} else if status.Base() == k.Primary.Status {
		k.writeStatus(c.State, status, nil, c.At)
	} else {
		k.applyStatus(c, status)
	}
}

const scaleSubresource = "scale"

func subResource(c *interp.Call) *sym.Value {
	return &sym.Value{Kind: sym.KindHandle, Handle: sym.SubResource, Text: cmp.Or(c.Model().Text, c.Operand().Text)}
}

// mergeFrom only keeps the base. The patch is computed when it is sent, from whatever that then holds.
func mergeFrom(c *interp.Call) *sym.Value {
	base, at := c.Object(), c.At
	if base.Kind == sym.KindPointer && base.Node.CopiedAt != nil {
		if copied := *base.Node.CopiedAt; copied.Context != at.Context || copied.Instruction().Pos.Line != at.Instruction().Pos.Line {
			at = copied
		}
	}
	return sym.NewHandle(sym.MergeFrom, base).WithSite(at)
}

func (k *Model) writeSubresource(c *interp.Call) []*interp.State {
	s, object := c.State, c.Object()
	if writer := c.Arg(ir.Receiver); writer.IsHandle(sym.SubResource) && writer.Text != "status" && writer.Text != "" {
		if writer.Text == scaleSubresource && !k.isPrimary(c) {
			return k.writeOther(c, object, true)
		}
		return k.write(c)
	}
	if !k.isPrimary(c) {
		if k.mayBePrimary(c) {
			k.escapeByWrite(c, "may be the one whose status is written here, which could not be traced")
		} else if base := s.Deref(object).Base(); base != nil && base.Key != nil {
			if k.FetchedAndWritten = trace.With(k.FetchedAndWritten, base.Type); k.Primary.Identifies(base.Key) {
				k.NamesakeWrite = c.At
			}
		}
		return k.writeOther(c, object, false)
	}
	k.WroteSubresource = true
	addr, isPatch := object.Address(), c.Model().Effect == ir.SubPatch
	status, whole := statusAt(s, addr), s.Load(addr).Base() == k.Primary.Object
	isConfiguration := strings.HasSuffix(string(object.TypeName()), model.ApplyConfiguration)
	before := StoredStatus(s)
	switch with := c.Operand(); {
	case isPatch && with.IsHandle(sym.MergeFrom):
		base := s.Deref(with.Items[0])
		if shared := k.withSharedEdit(s, base); shared != nil {
			k.assumeReadyPresent(s)
			base = shared
		}
		k.patchStatus(s, patch{base: base.Status(), status: status, baseAt: *with.At}, c.At)
	case isPatch && with.IsHandle(sym.Encoded):
		k.applyEncoded(c, with)
	case isPatch && (with.Kind != sym.KindSymbol || with.Node.Root.Global == ""): // neither client.Apply nor client.Merge
		k.escapeByWrite(c, "is sent a patch that is not followed")
	case isPatch && with.Node.Root.Global == model.MergePatch:
		k.mergeStatus(c, status)
	case !isPatch && !isConfiguration:
		k.updateStatus(s, addr, c.At)
	case whole:
		k.writeStatus(s, status, nil, c.At)
	default:
		k.applyStatus(c, status)
	}
	if !s.Same(before, StoredStatus(s)) {
		newVersion(s, c.At)
	}
	if len(c.Callee.Results) == 1 && whole {
		takeVersion(s, addr, c.At)
		s.Put(addr.Status(), StoredStatus(s), s.Edit(c.At))
	} else if len(c.Callee.Results) == 1 && !isConfiguration {
		s.Put(addr, Of(s).Stored, s.Edit(c.At)) // the reply fills in what the patch left out
	}
	return replyWithStored(c)
}

// mayBePrimary reports whether an object that is no known copy of the primary may still be one.
func (k *Model) mayBePrimary(c *interp.Call) bool {
	switch typ := c.Object().TypeName(); {
	case k.Primary.Shape == nil || c.State.NamesPeer(nameOf(c)):
		return false
	case model.IsUnstructured(typ):
		// The dynamic client is for kinds that the program has no Go type for.
		return k.encoded || c.Model().Effect != ir.UpdateStatus
	default:
		return typ == "" || k.Primary.IsType(typ)
	}
}

// createOrUpdate fetches an object, lets a callback change it, and writes it if that did.
func (k *Model) createOrUpdate(c *interp.Call) []*interp.State {
	s, addr, primary := c.State, c.Object().Address(), k.isPrimary(c)
	step, out := startWrite(c, interp.Write)
	if step.Object = c.Object().TypeName(); primary {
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
			k.writeStatus(s, statusAt(s, addr), nil, c.At)
		} else if primary {
			refresh(s, addr, trace.ByUpdate, c.At)
		}
		operation := s.Fresh(c.At, 1).WithOrigin(trace.Origin{Kind: trace.FromWriteResult, Step: step, At: c.At})
		out = append(out, s.Return(sym.Tuple(operation, sym.Zero))...)
	}
	return out
}

// updateOperator edits and stores the status of the resource behind a library-go operator client.
func (k *Model) updateOperator(c *interp.Call) []*interp.State {
	s, edits := c.State, c.Operand()
	switch {
	case k.Primary.Shape != model.OperatorShape:
		return k.write(c)
	case c.Model().Effect == ir.OperatorApply:
		k.applyStatus(c, s.Deref(edits))
		return s.Return(sym.Zero)
	case !edits.IsZero() && (edits.Kind != sym.KindSlice || edits.Partial && len(edits.Items) == 0):
		k.escapeByWrite(c, "is edited by callbacks that are not followed")
	}
	holder := s.Allocate(c.At, 0, ir.Type{}, StoredStatus(s))
	status := holder.Node
	if embedded := c.Model().Text; embedded != "" { // a static pod operator's status embeds the common one
		s.SetContent(status, s.With(s.Fresh(c.At, 1), embedded, StoredStatus(s)))
		status = status.Child(embedded)
	}
	states := []*interp.State{s}
	for _, edit := range edits.Items {
		var next []*interp.State
		for _, s := range states {
			next = append(next, s.Callback(c.At, edit, []*sym.Value{holder}, holder, edits)...)
		}
		states = next
	}
	for _, s := range states {
		k.writeStatus(s, s.Load(status), nil, c.At)
		s.Result = c.Results(sym.Zero)
	}
	return states
}
