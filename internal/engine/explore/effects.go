package explore

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
)

// apply makes a call that has a model.
func (r *run) apply(c *invocation) []*state {
	r.editing = c.at
	if e := c.model.Effect; (e == ir.Paused || e == ir.Housekeeping) && c.model.Text == "owner" {
		r.pauseChecks = appendNew(r.pauseChecks, c.at)
	}
	switch e := c.model.Effect; {
	case e <= ir.Housekeeping:
		return r.applyAPIEffect(c)
	case e <= ir.PostProcess:
		return r.applyConditionEffect(c)
	case e <= ir.Remember:
		return r.applyValueEffect(c)
	case e <= ir.EventError:
		return r.applyErrorEffect(c)
	case e <= ir.Enqueue:
		return r.applyTellingEffect(c)
	}
	return r.applyWatchEffect(c)
}

func (r *run) applyTellingEffect(c *invocation) []*state {
	switch c.model.Effect {
	case ir.NoReturn:
		return nil
	case ir.Enqueue:
		// Queueing the object being reconciled only sets when its next pass runs.
		if !r.identifies(c.s, c.object()) && !r.reaches(c.s, c.object()) {
			r.mark(c.at, mWork)
		}
		return returning(c.s, unknown)
	case ir.LogError:
		c.s.complain(c.at)
	case ir.Event:
		if c.operand().text == "Warning" {
			c.s.complain(c.at)
		}
	}
	r.mark(c.at, mCosmetic)
	return returning(c.s, r.packResults(c, nil, zero))
}

func (r *run) applyValueEffect(c *invocation) []*state {
	s, x := c.s, c.object()
	var v *value
	switch c.model.Effect {
	case ir.MetaField:
		v = r.metaField(s, x, c.model.Text, c.at)
	case ir.SetMetaField:
		if addr := r.address(x); addr != nil {
			if addr.name != "ObjectMeta" {
				addr = r.child(addr, "ObjectMeta", nil)
			}
			r.put(s, r.child(addr, c.model.Text, nil), c.operand())
		}
	case ir.Encode:
		// What came from the API server can be encoded again, so this does not fail.
		if v = r.fresh(s, c.at, 0).withClues(r.argumentClues(c, x, false)); r.shape != nil && r.isPrimaryType(r.typeOf(x)) {
			r.encoded = true
			v = &value{kind: kHandle, handle: hEncoded, items: []*value{r.deref(s, x)}}
		}
	case ir.Message:
		v = r.fresh(s, c.at, 0)
		v.node.nonEmpty = true
	case ir.ObjectKey:
		v = r.withField(zero, "Name", r.metaField(s, x, "Name", c.at))
	case ir.SplitKey:
		return r.splitKey(c)
	case ir.Finalizer:
		v = r.fresh(s, c.at, 0).withClue(clue{kind: cFinalizer, at: c.at})
	case ir.Paused:
		v = r.fresh(s, c.at, 0).withClue(clue{kind: cPaused, at: c.at})
	case ir.Deleted:
		v = not(equalTest(r.metaField(s, x, "DeletionTimestamp", c.at), zero, c.at))
	case ir.Constant:
		v = text(c.model.Text)
	case ir.IsZero:
		v = equalTest(r.deref(s, x), zero, c.at)
	case ir.DeepCopy:
		v = r.deepCopy(s, x, c.at)
	case ir.CopyInto:
		if to := r.address(c.operand()); to != nil {
			r.copyInto(s, to, r.detached(s, r.deref(s, x)), c.at)
		}
	case ir.Equality:
		v = &value{kind: kHandle, handle: hEquality, items: []*value{r.compared(s, x), r.compared(s, c.operand())}}
	case ir.Identity:
		v = x
	case ir.PointerTo:
		v = r.allocate(s, c.at, 0, ir.Type{}, x)
	case ir.Deref:
		if v = r.deref(s, x); x.kind == kZero && len(c.args) > 1 {
			v = c.args[1]
		}
	case ir.Ternary:
		var out []*state
		for edge, o := range r.decide(s, x, c.at) {
			if o.s != nil {
				out = append(out, returning(o.s, c.arg(ir.Arg(1+edge)).withClues(o.clues))...)
			}
		}
		return out
	case ir.NewApply:
		v = r.newApplyConfiguration(c)
	case ir.ApplyField:
		v = r.applyField(c)
	case ir.Overwrite:
		if r.reaches(s, x) {
			r.escape(s, c.at, "is overwritten by "+c.name())
		}
		r.scramble(s, x, c.at, 0)
		return r.fallible(c, stepOf(0))
	case ir.Search:
		return r.search(c)
	case ir.Run:
		return r.callback(s, c.at, c.operand(), []*value{unknown})
	case ir.Poll:
		return r.poll(c)
	case ir.Seen:
		return r.seen(c)
	case ir.Remember:
		if x.kind == kPointer {
			r.noteHandlerStore(x.node.holder(), c.operand())
		}
	}
	if len(c.call.Results) == 1 {
		return returning(s, v)
	}
	return returning(s, r.packResults(c, []*value{v}, zero))
}

var (
	metaFields = map[string]*ir.Field{
		"Finalizers": {Name: "Finalizers", Role: ir.RoleFinalizers},
	}
)

// metaField reads a field of an object's metadata, given the object or the metadata.
func (r *run) metaField(s *state, object *value, name string, at site) *value {
	v := r.deref(s, object)
	if (object.kind != kPointer || object.node.name != "ObjectMeta") && (v.base() == nil || v.base().name != "ObjectMeta") {
		v = r.selectField(v, "ObjectMeta", nil)
	}
	return r.read(s, r.selectField(v, name, nil), metaFields[name], at)
}

// splitKey gives the parts of a key the key's identity.
func (r *run) splitKey(c *invocation) []*state {
	var cs clues
	if r.identifies(c.s, c.object()) {
		cs = clues{{kind: cRequest}}
		r.splitsKey = true
	}
	values := []*value{r.fresh(c.s, c.at, 0).withClues(cs), r.fresh(c.s, c.at, 1).withClues(cs)}
	return r.fallible(c, housekeepingClass, values...)
}

func (r *run) deepCopy(s *state, v *value, at site) *value {
	switch v.kind {
	case kPointer:
		typ := v.typ
		if typ.Name == "" && v.node.parent == nil {
			typ = ir.Type{Name: v.node.typ, Pointer: true}
		}
		p := r.allocate(s, at, 0, typ, r.detached(s, r.load(s, v.node)))
		p.node.copiedAt = &at
		return p.withClues(v.clues)
	case kSymbol:
		if addr := r.address(v); addr != nil && at.instruction().Call.Result.Pointer {
			return r.allocate(s, at, 0, v.typ, r.load(s, addr)).withClues(v.clues)
		}
	}
	return r.detached(s, v)
}

// detached returns a value that shares no list with any other.
func (r *run) detached(s *state, v *value) *value {
	if v.kind == kList {
		return listValue(r.reallocated(r.view(s, v))).withClues(v.clues)
	}
	return v
}

// copyInto replaces a whole variable. Filling a new object from the primary is no edit of it.
func (r *run) copyInto(s *state, to *node, v *value, at site) {
	if to.parent == nil && v.base() == r.object {
		r.put(s, to, v)
		return
	}
	r.store(s, to, v, at)
}

// compared returns what a deep comparison sees of a value.
func (r *run) compared(s *state, v *value) *value {
	if v = r.deref(s, v); v.kind == kList {
		return listValue(r.view(s, v))
	}
	return v
}

// poll runs the last attempt of a polling loop.
func (r *run) poll(c *invocation) []*state {
	f := c.args[len(c.args)-1]
	if !f.isCode() {
		return r.opaqueCall(c)
	}
	var out []*state
	for _, s := range r.callback(c.s, c.at, f, []*value{unknown}) {
		if s.ret.kind != kTuple || len(s.ret.items) != 2 {
			s.ret = r.fresh(s, c.at, 0)
		} else if done, err := s.ret.items[0], s.ret.items[1]; err.kind == kZero && done.kind == kZero {
			s.ret = r.fail(s, c.at, c.name(), stepOf(ir.Remote))
		} else {
			s.ret = err
		}
		out = append(out, s)
	}
	return out
}

// seen looks a key up in a sync.Map or a set that the reconciler keeps.
func (r *run) seen(c *invocation) []*state {
	var cs clues
	if holder := c.object().node.holder(); holder != nil && c.object().kind != kList {
		if r.eventFields[holder.Key()] {
			cs = clues{{kind: cEventKind, text: holder.Name, at: c.at}}
		} else if r.identifies(c.s, c.operand()) && !r.usesFirstResult(c) {
			cs = clues{{kind: cSeen, text: holder.Name, at: c.at}}
		}
	}
	return r.results(c, stepOf(0), cs.union(flowingClues(c.args...)))
}

// usesFirstResult reports whether what a lookup found is used, which makes the map a cache.
func (r *run) usesFirstResult(c *invocation) bool {
	dst := c.at.instruction().Dst
	return len(c.call.Results) > 1 && slices.ContainsFunc(c.at.ctx.fn.Blocks[c.at.block].Instrs, func(in ir.Instr) bool {
		return in.Op == ir.OpExtract && in.Index == 0 && in.Args[0] == dst
	})
}

// newApplyConfiguration makes an empty configuration. One for a whole object is named.
func (r *run) newApplyConfiguration(c *invocation) *value {
	v := &value{kind: kStruct, at: &c.at}
	if len(c.args) > 0 {
		v = r.withField(v, "ObjectMeta", r.withField(zero, "Name", c.operand()))
	}
	return r.allocate(c.s, c.at, 0, c.call.Result, v)
}

// applyField runs a With method. Configurations hold by value what they really point to, which
// gives them the shape of the object. That misses an edit made to one after it was added to another.
func (r *run) applyField(c *invocation) *value {
	s, v := c.s, r.deref(c.s, c.operand())
	addr := r.address(c.object())
	if addr == nil {
		return c.object()
	}
	switch c.model.Text {
	case "Name":
		if r.selectField(r.load(s, addr), "ObjectMeta", nil).kind == kStruct {
			addr = r.child(addr, "ObjectMeta", nil)
		}
	case "Conditions":
		v = listValue(r.concatenated(s, r.asList(r.load(s, r.child(addr, "Conditions", nil))), v))
	case "ObservedGeneration":
		if v.is(r.generation) && !isConditionConfiguration(addr.typ) {
			v = v.clone()
			v.at = &c.at
		}
	}
	r.put(s, r.child(addr, c.model.Text, nil), v)
	return c.object()
}
