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
	if first := Of(s).Stored == nil; k.fetchesPrimary(c, cmp.Or(c.Object().TypeName(), addr.Type)) {
		failed := failedFetch(c, first)
		if refresh(s, addr, trace.ByGet, c.At); addr.Parent == nil && addr.Type == "" && !k.schemaless() {
			addr.Type = k.Primary.Shape.Name // the variable is of a type parameter
		}
		if !first {
			markRefetched(s, addr, c.At)
		}
		return append(s.Return(sym.Zero), failed...)
	}
	if s.PartAt(addr) != nil {
		s.Escape(c.At, "is overwritten by a Get whose key is not followed")
	}
	typ, name := c.Object().TypeName(), s.Deref(c.Operand()).Field("Name")
	failed := c.Fail(k.readOf(typ, name))
	if !c.At.Repeats() {
		k.fetched = trace.With(k.fetched, typ)
	}
	s.Put(addr, k.otherObject(c, typ, name), s.Edit(c.At))
	return append(s.Return(sym.Zero), failed...)
}

// fetch gets an object from a lister or a typed client.
func (k *Model) fetch(c *interp.Call) []*interp.State {
	s, typ := c.State, c.Callee.Result
	c.At.Mark(trace.LooksUp)
	if first := Of(s).Stored == nil; k.fetchesPrimary(c, typ.Name) {
		failed := failedFetch(c, first)
		object := s.Allocate(c.At, 0, typ, Of(s).Stored)
		if !first {
			markRefetched(s, object.Node, c.At)
		}
		return append(c.Succeed(object), failed...)
	}
	return c.Try(k.readOf(typ.Name, c.Operand()), k.otherObject(c, typ.Name, c.Operand()).WithType(typ))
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

// escapeByWrite notes a write that may be of the primary's status, and that is not followed.
func (k *Model) escapeByWrite(c *interp.Call, how string) {
	k.WritesStatus = true
	c.At.Mark(trace.WritesStatus)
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
	data := decoded(c, c.Arg(c.Model().Object+2), c.Arg(c.Model().Object+1))
	if isEncoded(data) && (toStatus || !k.Subresource) {
		k.WroteSubresource = k.WroteSubresource || toStatus
		before := StoredStatus(c.State)
		if k.sendPatch(c, data); !c.State.Same(before, StoredStatus(c.State)) {
			newVersion(c.State, c.At)
		}
		return replyWithStored(c)
	}
	if toStatus || !k.Subresource {
		k.escapeByWrite(c, "is patched with raw bytes")
	}
	_, failed := startWrite(c, interp.Housekeeping)
	outdate(c.State, trace.Outdate{Rest: true}, c.At)
	return append(replyWithStored(c), failed...)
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
	s, object := c.State, unwrapped(c.State, c.Object())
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
		} else if typ := object.TypeName(); slices.Contains(k.fetched, typ) && !s.NamesPeer(nameOf(c)) {
			k.FetchedAndWritten = trace.With(k.FetchedAndWritten, typ) // on paths joined with one that did not find it
		}
		k.WroteOther = true
		return k.writeOther(c, object, false)
	}
	if out, ok := k.withOwnPatch(c); ok {
		return out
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
	case isPatch && isEncoded(with):
		k.sendPatch(c, with)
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
	typ, name := cmp.Or(c.Object().TypeName(), c.Callee.Result.Name), nameOf(c)
	if base := c.State.Deref(c.Object()).Base(); base != nil && base.Key != nil {
		typ, name = cmp.Or(typ, base.Type), base.Key
	}
	switch {
	case k.Primary.Shape == nil || c.State.NamesPeer(name):
		return false
	case k.schemaless():
		return true
	case model.IsUnstructured(typ):
		// It is for kinds that the program has no Go type for, unless it is made from the primary or has its name.
		return k.encoded || c.Model().Effect != ir.UpdateStatus && k.Primary.Identifies(name)
	default:
		return typ == "" || k.Primary.IsType(typ)
	}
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

// markRefetched notes that the generation in a copy was read again. It is taken to be the same, but need not be.
func markRefetched(s *interp.State, object *sym.Node, at trace.Site) {
	if !s.Exempt() {
		s.Record(at, trace.Refetch{})
		generation := s.Primary.Generation.Symbol().WithOrigin(trace.Origin{Kind: trace.FromRefetch, At: at})
		s.Put(object.Mirror(s.Primary.Object, s.Primary.Generation), generation, s.Edit(at))
	}
}
