package explore

import (
	"cmp"
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

func (r *run) applyAPIEffect(c *invocation) []*state {
	s := c.s
	switch c.model.Effect {
	case ir.Get:
		return r.get(c)
	case ir.Fetch:
		return r.fetch(c)
	case ir.List:
		r.mark(c.at, mLookup)
		r.scramble(s, c.object(), c.at, 0)
		return r.results(c, listClass, nil)
	case ir.Update, ir.UpdateCopy:
		if r.isPrimary(s, c.object()) {
			return r.updatePrimary(c)
		}
		return r.writeOther(c, c.object(), true)
	case ir.Create:
		if model.IsReview(r.typeOf(c.object())) {
			r.mark(c.at, mLookup)
			r.scramble(s, c.object(), c.at, 0)
			return r.results(c, listClass, nil)
		}
		return r.writeOther(c, c.object(), false)
	case ir.Delete:
		if r.isPrimary(s, c.object()) {
			s.exempt = cmp.Or(s.exempt, trace.Deleting)
		}
	case ir.PatchByName:
		return r.patchByName(c)
	case ir.SubResource:
		name := c.model.Text
		if name == "" {
			name = c.operand().text
		}
		return returning(s, &value{kind: kHandle, handle: hSubResource, text: name})
	case ir.SubUpdate, ir.SubPatch, ir.UpdateStatus:
		return r.writeSubresource(c)
	case ir.MergeFrom:
		// The patch is computed when it is sent, from whatever the base then holds.
		patch := &value{kind: kHandle, handle: hMergeFrom, items: []*value{c.object()}, at: &c.at}
		if base := c.object(); base.kind == kPointer && base.node.copiedAt != nil && !base.node.copiedAt.besides(c.at) {
			patch.at = base.node.copiedAt
		}
		return returning(s, patch)
	case ir.CreateOrUpdate, ir.CreateOrPatch:
		return r.createOrUpdate(c)
	case ir.NewPatcher:
		base := r.allocate(s, c.at, 0, ir.Type{}, r.deref(s, c.object()))
		patcher := &value{kind: kHandle, handle: hPatcher, node: base.node, open: c.model.Text == "serial", at: &c.at}
		return r.fallible(c, housekeepingClass, patcher)
	case ir.PatcherPatch:
		return r.patchWithHelper(c)
	case ir.OperatorUpdate, ir.OperatorApply:
		return r.updateOperator(c)
	case ir.Housekeeping:
		return r.results(c, housekeepingClass, clues{{kind: cFinalizer, at: c.at}})
	}
	return r.writeOther(c, unknown, false)
}

// get reads an object into a variable.
func (r *run) get(c *invocation) []*state {
	s, addr := c.s, r.address(c.object())
	r.mark(c.at, mLookup)
	if addr == nil {
		return r.fallible(c, getClass)
	}
	typ, first := r.typeOf(c.object()), s.stored == nil
	if r.fetchesPrimary(s, typ, c.operand(), c.at) {
		failed := r.failedFetch(c, first)
		r.refresh(s, addr, c.at, false)
		return append(returning(s, zero), failed...)
	}
	if r.partOfPrimary(s, addr) != nil {
		r.escape(s, c.at, "is overwritten by a Get whose key is not followed")
	}
	failed := r.failed(c, getClass)
	r.put(s, addr, r.otherObject(s, c.at, typ, r.nameIn(s, c.operand())))
	return append(returning(s, zero), failed...)
}

// fetch gets an object from a lister or a typed client.
func (r *run) fetch(c *invocation) []*state {
	s, typ := c.s, c.call.Result
	r.mark(c.at, mLookup)
	if first := s.stored == nil; r.fetchesPrimary(s, typ.Name, c.operand(), c.at) {
		failed := r.failedFetch(c, first)
		return append(returning(s, r.packResults(c, []*value{r.allocate(s, c.at, 0, typ, s.stored)}, zero)), failed...)
	}
	return r.fallible(c, getClass, r.otherObject(s, c.at, typ.Name, c.operand()).withType(typ))
}

// failedFetch returns the state in which the primary could not be fetched. Nothing is claimed about
// that, so a fetch of what has been fetched before always succeeds.
func (r *run) failedFetch(c *invocation, first bool) []*state {
	if !first {
		return nil
	}
	failed := r.failed(c, getClass)
	for _, s := range failed {
		s.exempt = trace.NotFetched
	}
	return failed
}

func (r *run) otherObject(s *state, at site, typ ir.TypeName, name *value) *value {
	v := r.fresh(s, at, 0)
	v.node.typ, v.node.key = typ, name
	r.firstFetched = cmp.Or(r.firstFetched, typ)
	if i := slices.IndexFunc(s.written, func(w childWrite) bool {
		return w.object.typ == typ && w.object.key != nil && r.same(w.object.key, name)
	}); i >= 0 {
		s.markWritten(v.node, s.written[i].at)
	}
	return v
}

func (s *state) markWritten(n *node, at site) {
	s.written = appendNew(slices.Clip(s.written), childWrite{n, at})
}

// writeOther writes something that is not the primary's status.
func (r *run) writeOther(c *invocation, object *value, changesSpec bool) []*state {
	s := c.s
	r.mark(c.at, mWork)
	failed := r.failed(c, writeClass)
	write := r.stepAt(c.at, c.name(), writeClass)
	write.object = r.typeOf(object)
	s.noteWrite(write)
	reply := r.fresh(s, c.at, 0)
	reply.node.typ, reply.node.key = write.object, r.metaField(s, object, "Name", c.at)
	if changesSpec {
		s.markWritten(reply.node, c.at)
		if base := r.deref(s, object).base(); base != nil && base.root != r.opaque && base.root != r.object {
			s.markWritten(base.root, c.at)
		}
	}
	if len(c.call.Results) == 1 && object.kind == kPointer && r.load(s, object.node).base() == nil {
		r.put(s, object.node, r.withField(reply, "ObjectMeta", r.selectField(r.load(s, object.node), "ObjectMeta", nil)))
	}
	return append(returning(s, r.packResults(c, []*value{reply.withType(c.call.Result)}, zero)), failed...)
}

// updatePrimary is a plain Update or Patch of the primary. The server ignores the status sent.
func (r *run) updatePrimary(c *invocation) []*state {
	s, addr := c.s, r.address(c.object())
	if !r.subresource {
		r.writeStatus(s, r.statusAt(s, addr), c.at)
		return r.replyWithStored(c)
	}
	// Such a write adds a finalizer, a label or a default. If it fails, so would one of the status.
	r.mark(c.at, mWork)
	failed := r.failed(c, housekeepingClass)
	s.noteWrite(r.stepAt(c.at, c.name(), housekeepingClass))
	if c.model.Effect == ir.UpdateCopy {
		r.loseEdits(s, r.statusAt(s, addr), c.at, sentPlain)
	} else {
		r.refresh(s, addr, c.at, true)
	}
	return append(r.replyWithStored(c), failed...)
}

// replyWithStored returns from a write, with a new copy of the primary if it returns one.
func (r *run) replyWithStored(c *invocation) []*state {
	var reply *value
	if len(c.call.Results) > 1 {
		reply = r.allocate(c.s, c.at, 0, c.call.Result, c.s.stored)
	}
	return returning(c.s, r.packResults(c, []*value{reply}, zero))
}

func (r *run) patchByName(c *invocation) []*state {
	if r.shape == nil || c.s.stored == nil || c.call.Result.Name != r.shape.Name || !r.identifies(c.s, c.object()) {
		return r.writeOther(c, unknown, false)
	}
	if i := slices.IndexFunc(c.args, func(v *value) bool { return v.isHandle(hEncoded) }); i >= 0 && c.operand().kind != kZero {
		r.applyEncoded(c, c.args[i])
		return r.replyWithStored(c)
	}
	if c.operand().kind != kZero || !r.subresource {
		r.writesStatus = true
		r.escape(c.s, c.at, "is patched with raw bytes")
	}
	r.mark(c.at, mWork)
	failed := r.failed(c, housekeepingClass)
	return append(r.replyWithStored(c), failed...)
}

// applyEncoded sends a whole object as a patch of the status, as server-side apply does.
func (r *run) applyEncoded(c *invocation, patch *value) {
	if status := r.selectField(patch.items[0], "Status", statusField); status.base() == r.status {
		r.writeStatus(c.s, status, c.at)
	} else {
		r.patchStatus(c.s, zero, status, true, c.at, c.at)
	}
}

func (r *run) writeSubresource(c *invocation) []*state {
	s, object := c.s, c.object()
	if writer := c.arg(ir.Receiver); writer.isHandle(hSubResource) && writer.text != "status" && writer.text != "" {
		return r.writeOther(c, unknown, false)
	}
	if !r.isPrimary(s, object) {
		if r.mayBePrimary(c, object) {
			r.writesStatus = true
			r.escape(s, c.at, "may be the one whose status is written here, which could not be traced")
		} else if base := r.deref(s, object).base(); base != nil && base.key != nil {
			r.fetchedAndWritten = appendNew(r.fetchedAndWritten, base.typ)
		}
		return r.writeOther(c, object, false)
	}
	r.sawSubresource = true
	addr := r.address(object)
	status, whole := r.statusAt(s, addr), r.load(s, addr).base() == r.object
	switch patch := c.operand(); {
	case c.model.Effect != ir.SubPatch && !isApplyConfiguration(r.typeOf(object)):
		r.writeStatus(s, status, c.at)
	case c.model.Effect == ir.SubPatch && patch.isHandle(hMergeFrom):
		r.patchStatus(s, r.selectField(r.deref(s, patch.items[0]), "Status", statusField), status, false, *patch.at, c.at)
	case c.model.Effect == ir.SubPatch && patch.isHandle(hEncoded):
		r.applyEncoded(c, patch)
	case c.model.Effect == ir.SubPatch && (patch.kind != kSymbol || patch.node.root.global == ""):
		r.writesStatus = true
		r.escape(s, c.at, "is sent a patch that is not followed")
	case whole: // client.Apply or client.Merge
		r.writeStatus(s, status, c.at)
	default:
		r.patchStatus(s, zero, status, true, c.at, c.at)
	}
	if len(c.call.Results) == 1 && whole {
		r.put(s, r.child(addr, "Status", statusField), r.storedStatus(s))
	} else if len(c.call.Results) == 1 && !isApplyConfiguration(r.typeOf(object)) {
		r.put(s, addr, s.stored) // the reply fills in what the patch left out
	}
	return r.replyWithStored(c)
}

// mayBePrimary reports whether an object that is no known copy of the primary may still be one.
func (r *run) mayBePrimary(c *invocation, object *value) bool {
	switch typ := r.typeOf(object); {
	case r.shape == nil:
		return false
	case model.IsUnstructured(typ):
		// The dynamic client is for kinds that the program has no Go type for.
		return (r.encoded || c.model.Effect != ir.UpdateStatus) && !r.namesPeer(r.metaField(c.s, object, "Name", c.at))
	default:
		return (typ == "" || r.isPrimaryType(typ)) && !r.namesPeer(r.metaField(c.s, object, "Name", c.at))
	}
}

// namesPeer reports whether a name is another object's: it comes out of a list, or the primary refers to it.
func (r *run) namesPeer(name *value) bool {
	for range 4 { // a re-fetch in a loop is named by itself
		if name == nil || name.kind != kSymbol {
			break
		}
		if root := name.node.root; root.listed || name.node.under(r.somePeer) || root == r.object && name.node != r.name {
			return true
		}
		name = name.node.root.key
	}
	return false
}

// patchWithHelper runs the patch helper of Flux, Cluster API or lib-common.
func (r *run) patchWithHelper(c *invocation) []*state {
	s, patcher := c.s, c.arg(ir.Receiver)
	if !r.isPrimary(s, c.object()) {
		if typ := r.typeOf(c.object()); r.shape != nil && typ == "" {
			r.escape(s, c.at, "may be the one that is patched here, which could not be traced")
		}
		return r.writeOther(c, c.object(), true)
	}
	if !patcher.isHandle(hPatcher) {
		r.writesStatus = true
		r.escape(s, c.at, "is patched by a helper whose base is not known")
		return returning(s, zero)
	}
	addr := r.address(c.object())
	status := r.statusAt(s, addr)
	if options := c.operand(); r.observed != nil && slices.ContainsFunc(options.items, func(v *value) bool { return model.IsGenerationOption(v.typ.Name) }) {
		// The option bumps a copy, and leaves the caller's object alone.
		scratch := r.allocate(s, c.at, 0, ir.Type{}, r.load(s, addr)).node
		r.bump(s, scratch, r.object, c.at)
		status = r.statusAt(s, scratch)
		r.noteIntent(c.at, "a patch option records the generation")
	} else if len(c.args) > 3 && options.kind != kZero && options.kind != kSlice {
		defer r.loseGeneration(s)
	}
	r.patchStatus(s, r.statusAt(s, patcher.node), status, true, *patcher.at, c.at)
	if patcher.open {
		s.setContent(patcher.node, r.load(s, addr))
	}
	return returning(s, zero)
}

// loseGeneration notes that a write may have bumped, by an option that is not followed.
func (r *run) loseGeneration(s *state) {
	if r.generationState(s, r.storedStatus(s)) == trace.GenerationOld {
		r.replaceStored(s, r.observed, unknown)
	}
}

// createOrUpdate fetches an object, lets a callback change it, and writes it if that did.
func (r *run) createOrUpdate(c *invocation) []*state {
	s, addr := c.s, r.address(c.object())
	primary := r.isPrimary(s, c.object())
	r.mark(c.at, mWork)
	out := r.failed(c, writeClass)
	write := r.stepAt(c.at, c.name(), writeClass)
	write.object = r.typeOf(c.object())
	if primary {
		out = nil
		r.refresh(s, addr, c.at, false)
	} else if addr != nil {
		name := r.metaField(s, c.object(), "Name", c.at)
		object := r.otherObject(s, c.at, write.object, name)
		s.markWritten(object.node, c.at)
		r.put(s, addr, r.withField(object, "ObjectMeta", r.withField(symbol(r.child(object.node, "ObjectMeta", nil)), "Name", name)))
	}
	mutated := returning(s, zero)
	if c.operand().kind != kZero {
		mutated = r.callback(s, c.at, c.operand(), nil, c.object())
	}
	for _, s := range mutated {
		if s.ret.kind == kError {
			// The callback's failure is the call's.
			if len(out) == 0 {
				out = append(out, returning(s, tuple(unknown, s.ret))...)
			}
			continue
		}
		if primary && (c.model.Effect == ir.CreateOrPatch || !r.subresource) {
			r.writeStatus(s, r.statusAt(s, addr), c.at)
		} else if primary {
			r.refresh(s, addr, c.at, true)
		}
		operation := r.fresh(s, c.at, 1).withClue(clue{kind: cWriteResult, step: write, at: c.at})
		out = append(out, returning(s, tuple(operation, zero))...)
	}
	return out
}

// updateOperator edits and stores the status of the resource behind a library-go operator client.
func (r *run) updateOperator(c *invocation) []*state {
	s := c.s
	if r.shape != model.OperatorShape {
		return r.writeOther(c, unknown, false)
	}
	if c.model.Effect == ir.OperatorApply {
		r.patchStatus(s, zero, r.deref(s, c.operand()), true, c.at, c.at)
		return returning(s, zero)
	}
	edits := c.operand()
	if edits.kind != kZero && (edits.kind != kSlice || edits.open && len(edits.items) == 0) {
		r.writesStatus = true
		r.escape(s, c.at, "is edited by callbacks that are not followed")
	}
	// A static pod operator's status embeds the common one.
	holder := r.allocate(s, c.at, 0, ir.Type{}, r.storedStatus(s))
	status := holder.node
	if c.model.Text != "" {
		s.setContent(holder.node, r.withField(r.fresh(s, c.at, 1), c.model.Text, r.storedStatus(s)))
		status = r.child(holder.node, c.model.Text, nil)
	}
	states := []*state{s}
	for _, edit := range edits.items {
		var next []*state
		for _, s := range states {
			next = append(next, r.callback(s, c.at, edit, []*value{holder}, holder, edits)...)
		}
		states = next
	}
	for _, s := range states {
		r.writeStatus(s, r.load(s, status), c.at)
		s.ret = r.packResults(c, nil, zero)
	}
	return states
}

const applyConfiguration = "ApplyConfiguration"

func isApplyConfiguration(typ ir.TypeName) bool {
	return strings.HasSuffix(string(typ), applyConfiguration)
}

func isConditionConfiguration(typ ir.TypeName) bool {
	return strings.HasSuffix(string(typ), "Condition"+applyConfiguration)
}
