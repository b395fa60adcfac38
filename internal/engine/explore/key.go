package explore

import (
	"cmp"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
)

// keys hashes a state, and drops the variables that it can no longer reach.
func (r *run) keys(s *state, crowded bool) hash {
	k := r.newKeyer(s)
	var h hash
	depth := uint64(0)
	for f := &s.frame; f != nil; f = f.caller {
		depth += 1 << 32
		h.add(depth, k.frame(f))
	}
	if s.ret != nil {
		h.add(1, k.value(s.ret, false))
	}
	for _, c := range s.heap {
		if c.root.lasting {
			// What a reconciler keeps in its own fields splits no paths, unless it is the primary.
			k.visit(c, true)
		}
	}
	h.add(2, k.heap)
	if !r.initializing {
		k.collect()
	}

	if s.silent() {
		// Nothing is reported about these paths, so only what steers them counts.
		h.add(3, upTo(coarse, bit(s.escaped)<<1|bit(s.stored != nil)+hashText(string(s.exemption()))))
		return h
	}
	flags := bit(s.stored != nil) | bit(s.sameGeneration == yes && r.observed != nil)<<1 | bit(s.changed && r.observed != nil)<<2 | bit(s.bumpAt != nil)<<3 | bit(s.loweredAt != nil)<<4 | bit(s.reaffirmed)<<7 | bit(r.foundNotReady(s))<<42 | bit(s.terminal)<<41 | bit(s.memoryTop != "")<<40 |
		bit(slices.ContainsFunc(s.edits, func(e *edit) bool { return e.loss == refetched || e.loss == replaced }))<<5
	if s.stored != nil {
		h.add(5, k.value(s.stored, true))
	}
	switch c := s.cause; {
	case c != nil && s.blended:
		flags = mix(flags|1<<6, hashText(string(c.class))+hashText(string(c.exempt)))
	case c != nil && crowded:
		// Paths that left the same function in the same way, and set the same conditions, are alike.
		flags = mix(flags|bit(c.strong())<<6|uint64(c.last.ctx.id)<<8, hashText(string(c.class))+hashText(string(c.exempt))+s.settled)
	case c != nil:
		flags |= uint64(c.id) << 8
	}
	if r.small {
		h.add(6, r.specFacts(s))
	}
	h.add(4, upTo(coarse, flags+hashText(r.foundReason(s))))
	return h
}

// foundNotReady reports whether a path has seen that the pass did not begin with the top True.
func (r *run) foundNotReady(s *state) bool {
	if r.topElement == nil || s.memoryTop != "" {
		return false
	}
	return ir.States(s.mask(r.topElement, uint8(ir.AnyState)))&ir.True == 0
}

// specFacts hashes what a path has found the primary's spec to be, so that a later test of the same
// thing goes the same way.
func (r *run) specFacts(s *state) hash {
	var h hash
	for _, f := range s.facts[s.from(r.object):] {
		if f.node.root != r.object {
			break
		}
		if !f.node.inStatus && f.v != nil {
			h.add(uint64(f.node.id), upTo(fine, uint64(f.kind)<<8+uint64(f.v.kind)+hashText(f.v.text)))
		}
	}
	return h
}

// foundReason returns the reason that a path has seen the top to have, if it has.
func (r *run) foundReason(s *state) string {
	if r.topElement != nil && s.memoryTop == "" {
		if reason := r.topElement.children["Reason"]; reason != nil {
			return s.resolve(symbol(reason)).text
		}
	}
	return ""
}

// settledIn sums up the conditions that a path has certainly set in the copies that it can reach, and
// those of its results by which a caller may decide whether to go on.
func (r *run) settledIn(s *state, results []*value) uint64 {
	k := r.newKeyer(s)
	k.settling = true
	for _, c := range s.heap {
		k.variable(c.root, true)
	}
	k.value(s.stored, true)
	for _, v := range results {
		if v.kind <= kPointer && v.kind != kString || v.kind == kStruct {
			k.settled = mix(k.settled, uint64(v.kind)+uint64(v.n)<<8*bit(v.n < 8))
		}
	}
	return k.settled
}

type keyer struct {
	r                *run
	s                *state
	heap             hash
	live             int
	settled          uint64
	settling, silent bool
	// digesting collects the variables that are met, in place of visiting them.
	digesting *digest
}

func (r *run) newKeyer(s *state) keyer {
	r.visit++
	for _, c := range s.heap {
		c.root.held, c.root.heldAt = c.v, r.visit
	}
	return keyer{r: r, s: s, silent: s.silent()}
}

// content is [state.content] without the search.
func (k *keyer) content(root *node) *value {
	if root.heldAt == k.r.visit {
		return root.held
	}
	return cmp.Or(root.initial, unknown)
}

// frame hashes what a frame holds. Those of callers are frozen, so that is done once.
func (k *keyer) frame(f *frame) hash {
	if d := f.digest; d != nil && d.silent == k.silent {
		return k.replay(d)
	}
	if f != &k.s.frame && k.r.topField == nil {
		k.digesting = &digest{silent: k.silent}
	}
	var h hash
	for _, reg := range f.registers {
		h.add(uint64(reg.id), k.value(reg.v, false))
	}
	for d := f.defers; d != nil; d = d.prev {
		h.add(0, k.deferred(d))
	}
	for d := f.decisions; d != nil && !k.silent; d = d.prev {
		if step := d.failed(); step != nil && !d.weak {
			h.add(1<<31, upTo(medium, uint64(step.node.id)))
			h.add(1<<32, upTo(coarse, uint64(d.target())))
		}
	}
	if k.digesting == nil {
		return h
	}
	k.digesting.hash = h
	f.digest, k.digesting = k.digesting, nil
	return k.replay(f.digest)
}

// replay visits the variables that a digest points to, and returns its hash.
func (k *keyer) replay(d *digest) hash {
	for _, ref := range d.references {
		k.variable(ref.root, ref.quiet)
	}
	return d.hash
}

func (k *keyer) deferred(d *deferred) hash {
	var h hash
	// Code that only may reach status keeps paths apart for as long as there is room.
	var traits ir.Traits
	for i, arg := range d.args {
		h.add(uint64(i), k.value(arg, false))
		if arg.kind == kClosure && arg.fn != nil {
			traits |= arg.fn.Traits
		}
	}
	if call := d.at.instruction().Call; call.Name != "" {
		traits |= call.Model.Effect.Traits()
		if fn := k.r.function(call.Name); fn != nil {
			traits |= fn.Traits
		}
	}
	counts := coarse
	switch traits & statusTraits {
	case 0:
		counts, h[medium], h[coarse] = fine, 0, 0
	case ir.Forwards:
		counts, h[coarse] = medium, 0
	}
	h.add(1<<10, upTo(counts, uint64(d.at.block)<<16+uint64(d.at.instr)))
	return h
}

func (k *keyer) variable(root *node, quiet bool) {
	if d := k.digesting; d != nil {
		d.references = append(d.references, reference{root, quiet})
		return
	}
	if root.visit == k.r.visit {
		return
	}
	if root.heldAt == k.r.visit {
		k.visit(cell{root, root.held}, quiet)
	}
	root.visit = k.r.visit
}

func (k *keyer) visit(c cell, quiet bool) {
	if c.root.visit != k.r.visit {
		c.root.visit = k.r.visit
		k.live++
		k.heap.add(uint64(c.root.id), k.value(c.v, quiet))
	}
}

func (k *keyer) collect() {
	if k.live == len(k.s.heap) {
		return
	}
	heap := k.s.heap[:0]
	if !k.s.ownsHeap {
		heap = make([]cell, 0, k.live+2)
	}
	for _, c := range k.s.heap {
		if c.root.visit == k.r.visit {
			heap = append(heap, c)
		}
	}
	k.s.heap, k.s.ownsHeap = heap, true
}

// meaningful is the clues for which two equal constants are kept apart.
const meaningful = signals | cFailed | cAbsent | cPaused | cFinalizer | cUnchanged

// A digest is the hash of a struct or a frame, with the variables that it points to.
type digest struct {
	quiet, silent bool
	hash          hash
	references    []reference
}

type reference struct {
	root  *node
	quiet bool
}

// value hashes a value. In a quiet one, a copy of the primary say, only the generation and the top count.
func (k *keyer) value(v *value, quiet bool) hash {
	if v.kind <= kZero && len(v.clues) == 0 {
		return hash{}
	}
	// Whether a field says "ready" also depends on what the state has learned.
	if v.kind != kStruct || k.settling || k.r.topField != nil {
		return k.compute(v, quiet)
	}
	d := v.digest
	if d == nil || d.quiet != quiet || d.silent != k.silent {
		d = &digest{quiet: quiet, silent: k.silent}
		outer := k.digesting
		k.digesting = d
		d.hash = k.compute(v, quiet)
		k.digesting, v.digest = outer, d
	}
	return k.replay(d)
}

func (k *keyer) compute(v *value, quiet bool) hash {
	var h hash
	switch v.kind {
	case kStruct:
		quiet = quiet || v.node != nil && v.node.root == k.r.object && !isElement(v.node.name)
		if !quiet && !k.silent && isConditionLiteral(v) {
			h.add(15, upTo(coarse, hashText(k.r.selectField(v, "Type", nil).text))) // joining two would lose the type
		}
		for _, f := range v.fields {
			if k.r.topField != nil && f.name == k.r.topField.name && !k.silent {
				h.add(6, upTo(coarse, hashText(string(k.r.fieldState(k.s, f.v)))))
			}
			if part := k.value(f.v, quiet); part != (hash{}) {
				h.add(hashText(f.name), part)
			}
		}
	case kList:
		if v.node != nil {
			k.variable(v.node.root, quiet)
		}
		if v.list.own && k.settling {
			for i := range v.list.entries {
				if e := &v.list.entries[i]; e.old == 0 {
					k.settled += mix(hashText(e.name), uint64(e.set))
				}
			}
		}
		if e := v.list.find(k.r.top); e != nil && e.set != 0 && !k.silent {
			return upTo(coarse, e.class())
		}
	case kSymbol:
		if v.node == k.r.generation && v.at != nil && !k.silent {
			return upTo(coarse, 7)
		}
		if !quiet && v.clues.kinds()&cWriteResult != 0 {
			return upTo(medium, uint64(v.node.id))
		}
		if !quiet && v.node.key != nil {
			h = upTo(fine, uint64(v.node.id)) // another object, as fetched or as written
			h[medium] = 2
		}
	case kPointer:
		if !v.node.root.lasting {
			k.variable(v.node.root, false)
		}
		if base := k.content(v.node.root).base(); k.r.judged(base) && v.node.root.initial == nil {
			return upTo(coarse, uint64(v.node.id))
		}
		if !quiet {
			h = upTo(fine, uint64(v.node.id))
			h[medium] = 1
			if isConditionLiteral(k.content(v.node.root)) && !k.silent {
				h = upTo(coarse, uint64(v.node.id)) // joining two pointers would lose its type
			}
		}
	default:
		h = k.composite(v, quiet)
	}
	if kinds := v.clues.kinds() & meaningful; kinds != 0 && !quiet && v.kind != kSymbol {
		h.add(8, upTo(medium, uint64(kinds)))
	}
	return h
}

func (k *keyer) composite(v *value, quiet bool) hash {
	var h hash
	for i, item := range v.items {
		part := k.value(item, quiet || v.kind == kTest || v.kind == kChoice)
		if v.kind == kSlice && item.kind == kError {
			// Which errors were collected is noise; that there is one is not.
			h = upTo(coarse, 9)
			continue
		}
		if v.kind == kSlice && model.IsGenerationOption(item.typ.Name) {
			h.add(10, upTo(coarse, 10))
		}
		if !v.open || v.kind != kSlice {
			h.add(uint64(i)+16, part)
		}
	}
	switch v.kind {
	case kClosure:
		h.add(11, upTo(coarse, hashText(v.text)))
	case kBound:
		h.add(11, upTo(coarse, hashText(string(v.call.Name))))
	case kHandle:
		if v.node != nil {
			k.variable(v.node, true)
		}
		if v.handle == hScan {
			h = upTo(coarse, uint64(len(v.items))+1)
		}
	case kIndex:
		if v.node != nil {
			k.variable(v.node, false)
		}
		h = upTo(coarse, uint64(v.n)+hashText(v.text))
	case kAnyType:
		k.variable(v.node, false)
	case kError:
		h = upTo(medium, uint64(v.err.id))
		if h[coarse] = v.err.class(); k.silent {
			h = upTo(coarse, 1)
		}
	}
	if quiet {
		return h
	}
	switch v.kind {
	case kTrue:
		return upTo(medium, 1)
	case kInt:
		return upTo(medium, 2)
	case kString:
		if v.text == k.r.top && !k.silent {
			return upTo(coarse, 3) // it may be about to name a condition
		}
		return upTo(fine, hashText(v.text))
	case kTest, kNot, kState:
		h.add(12, upTo(medium, uint64(v.kind)))
	case kSlice:
		h.add(13, upTo(fine, bit(v.n > 0)))
		if !v.open && len(v.items) > 0 && v.items[0].typ.Pointer {
			h.add(14, upTo(medium, uint64(v.n))) // it may be a list of steps
		}
	}
	return h
}

func isConditionLiteral(v *value) bool {
	if v.kind != kStruct || v.at == nil {
		return false
	}
	i, ok := v.find("Type")
	return ok && v.fields[i].v.kind == kString
}
