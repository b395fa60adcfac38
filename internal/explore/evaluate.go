package explore

import (
	"slices"
	"strconv"

	"github.com/reconcilelint/reconcilelint/internal/ir"
)

// evaluate runs an instruction that neither calls nor forks, and returns its result.
func (r *run) evaluate(s *state, at site, in *ir.Instr) *value {
	arg := func(i int) *value { return r.operand(s, at.ctx, in.Args[i]) }
	switch in.Op {
	case ir.OpAlloc:
		return r.declare(s, at, in)
	case ir.OpLoad:
		return r.loadInstruction(s, at, in, arg(0))
	case ir.OpStore:
		r.storeInstruction(s, at, in, arg(0), arg(1))
	case ir.OpFieldAddr:
		x := arg(0)
		r.checkDereference(x, at)
		addr := r.address(x)
		if addr == nil {
			part := r.vague(s, at)
			part.node.listed = x.is(r.somePeer)
			addr = r.address(part)
		}
		return pointer(r.child(addr, in.Field.Name, in.Field)).withClues(x.clues.only(flowing | cRequest))
	case ir.OpField:
		x := arg(0)
		if x.kind == kUnknown {
			x = r.vague(s, at).withClues(x.clues)
		}
		return r.read(s, r.selectField(x, in.Field.Name, in.Field).withClues(x.clues.only(resultClues)), in.Field, at)
	case ir.OpIndexAddr:
		return r.indexAddress(s, at, arg(0), arg(1))
	case ir.OpIndex:
		if i, ok := position(arg(1)); ok {
			return r.selectField(arg(0), strconv.Itoa(i), nil)
		}
	case ir.OpSlice:
		return r.slice(s, at, in, arg(0), arg(1), arg(2))
	case ir.OpMakeSlice:
		if arg(0).kind == kZero {
			return zero
		}
	case ir.OpMakeMap:
		return r.fresh(s, at, 0)
	case ir.OpLookup:
		return r.lookup(s, at, in, arg(0), arg(1))
	case ir.OpMapUpdate:
		r.noteHandlerStore(in.Field, arg(2))
		r.noteCollected(s, arg(2))
	case ir.OpLen:
		return r.length(s, in, arg(0), at)
	case ir.OpAppend:
		return r.appended(s, at, in, arg(0), arg(1))
	case ir.OpCopy:
		if home := arg(0).node; arg(0).kind == kList && home != nil {
			r.store(s, home, listValue(r.view(s, arg(1))), at)
		}
		s.set(in.Args[0], listValue(r.view(s, arg(1))))
	case ir.OpCompare:
		return r.test(in, arg(0), arg(1), at)
	case ir.OpAdd:
		return r.add(s, at, arg(0), arg(1))
	case ir.OpNot:
		return not(arg(0))
	case ir.OpConvert:
		return r.convert(s, at, in, arg(0))
	case ir.OpAssert:
		return r.assert(s, at, in, arg(0))
	case ir.OpExtract:
		if x := arg(0); x.kind == kTuple && int(in.Index) < len(x.items) {
			return x.items[in.Index]
		}
		return r.fresh(s, at, 0).withClues(flowingClues(arg(0)))
	case ir.OpClosure:
		return &value{kind: kClosure, fn: arg(0).fn, text: arg(0).text, items: r.operands(s, at.ctx, in.Args[1:])}
	case ir.OpBound:
		return &value{kind: kBound, call: in.Call, items: []*value{arg(0)}}
	case ir.OpDefer:
		// Deferring in a loop is taken to run the call once.
		for d := s.defers; d != nil; d = d.prev {
			if d.at == at {
				return nil
			}
		}
		s.defers = &deferred{s.defers, at, r.operands(s, at.ctx, in.Args)}
	case ir.OpGo:
		r.spawn(s, at, in)
	case ir.OpSend:
		r.mark(at, mWork)
		if r.reaches(s, arg(1)) {
			r.escape(s, at, "is sent on a channel")
		}
	case ir.OpUnknown:
		return r.fresh(s, at, 0).withClues(flowingClues(r.operands(s, at.ctx, in.Args)...))
	}
	return unknown
}

// resultClues pass from a struct to its fields, so that a test of Result.RequeueAfter means what
// the branch that built the Result meant.
const resultClues = flowing | cFailed | cRequest

func (r *run) declare(s *state, at site, in *ir.Instr) *value {
	v := zero
	switch {
	case in.CommaOK: // an array
		v = &value{kind: kStruct, fields: []field{{arrayLength, integer(int64(in.Index))}}}
	case in.Sort == ir.SortCondition && in.Type.Pointer, handlerType(in.Type):
		v = &value{kind: kStruct, at: &at}
	}
	return r.allocate(s, at, 0, in.Type, v)
}

// arrayLength is the field in which an array keeps its length. Its elements are "0", "1" and so on.
const arrayLength = "#"

func (r *run) loadInstruction(s *state, at site, in *ir.Instr, p *value) *value {
	r.checkDereference(p, at)
	addr := r.address(p)
	if addr == nil {
		return r.vague(s, at).withClues(flowingClues(p))
	}
	if addr.global != "" && in.Sort == ir.SortError {
		f := *r.fail(s, at, "", stepClass{builtStep, ir.OtherReason}).err
		f.sentinel = addr.global
		return r.errorValue(f)
	}
	v := r.load(s, addr).withClues(p.clues.only(flowing | cRequest))
	if addr.parent != nil {
		v = v.withClues(s.content(addr.root).clues.only(resultClues))
	}
	if in.Sort == ir.SortConditions {
		v = r.viewAt(s, v, addr)
	}
	if in.Type.Name != "" && v.typ.Name == "" {
		v = v.withType(in.Type)
	}
	return r.read(s, v, addr.field, at)
}

// read gives a value the clues that go with where it was read from.
func (r *run) read(s *state, v *value, f *ir.Field, at site) *value {
	n := v.base()
	switch v.kind {
	case kList:
		n = v.list.base
	case kState:
		n = v.items[0].list.base
	}
	if n != nil && n.inStatus && n.root != r.object && v.kind != kStruct {
		v = v.withClue(clue{kind: cOtherStatus, node: n, at: at})
	}
	if f == nil {
		return v
	}
	switch f.Role {
	case ir.RolePause:
		return v.withClue(clue{kind: cPaused, at: at})
	case ir.RoleFinalizers:
		return v.withClue(clue{kind: cFinalizer, at: at})
	}
	if v.kind == kSymbol && r.eventFields[f.Key()] {
		return v.withClue(clue{kind: cEventKind, text: f.Name, at: at})
	}
	return v
}

func (r *run) storeInstruction(s *state, at site, in *ir.Instr, p, v *value) {
	addr := r.address(p)
	if addr == nil {
		return
	}
	if in.Args[1] < 0 || v.kind == kTest {
		outer := s.decisions
		if outer != nil {
			outer = outer.prev
		}
		v = labelled(v, s.decisions, outer, s.wrote)
	}
	if r.generation != nil && v.is(r.generation) && v.at == nil && in.Field != nil && in.Field.Role != ir.RoleConditionField {
		v = v.clone()
		v.at = &at
	}
	if in.Sort == ir.SortConditions && v.kind == kSlice {
		v = listValue(r.asList(v))
	}
	if in.Field != nil {
		r.noteHandlerStore(in.Field, v)
		r.loseBuilders([]*value{v})
		if v.kind == kClosure || v.kind == kBound {
			v = v.clone()
			v.at = &at
		}
	}
	r.store(s, addr, v, at)
}

// position returns the index that a value stands for.
func position(v *value) (int, bool) {
	return int(v.n), v.kind == kZero || v.kind == kInt || v.kind == kIndex && v.node == nil
}

func (r *run) indexAddress(s *state, at site, x, index *value) *value {
	i, known := position(index)
	switch {
	case index.kind == kIndex && index.node != nil && x.kind != kSlice:
		if x.kind != kList || !r.aliases(s, x) {
			x = r.viewAt(s, x, r.allocate(s, at, 1, ir.Type{}, listValue(r.view(s, x))).node)
			s.set(at.instruction().Args[0], x)
		}
		return pointer(r.child(x.node, elementName(index.text), nil)).withClues(index.clues.union(flowingClues(x)))
	case x.kind == kList && x.node != nil:
		return pointer(r.child(x.node, elementName(someType), nil)).withClues(flowingClues(x))
	case x.kind == kPointer && known:
		return pointer(r.child(x.node, strconv.Itoa(i), nil))
	case x.kind == kSlice && known && !x.open && i >= 0 && i < len(x.items):
		return r.allocate(s, at, 0, ir.Type{}, x.items[i])
	case x.kind == kSymbol && x.node.root == r.object && x.node.inStatus:
		return pointer(r.address(symbol(r.child(x.node, "*", nil))))
	}
	return r.elementOf(s, at, x).withClues(flowingClues(x).union(x.clues.only(cRequest)))
}

// elementOf returns the element of a slice or a map that an instruction picks. Within one call, the
// same index names the same element.
func (r *run) elementOf(s *state, at site, x *value) *value {
	index := at.instruction().Args[1]
	if x.kind != kSymbol || x.node.root == r.opaque || index == 0 {
		element := r.vague(s, at)
		element.node.listed, element.node.sifted = !r.collected, x.kind == kSlice && !r.collected
		return element
	}
	element := r.rootFor(rootKey{at: site{ctx: at.ctx}, slot: int(index), of: x.node})
	// What a callback is run on may have been filtered.
	element.listed, element.vague = true, x.node.root.vague || x.node.root.given
	return symbol(element)
}

func (r *run) noteCollected(s *state, element *value) {
	r.collected = r.collected || r.deref(s, element).base() == r.object
}

func (r *run) slice(s *state, at site, in *ir.Instr, x, low, high *value) *value {
	if x.kind == kPointer {
		array := r.load(s, x.node)
		n, ok := position(r.selectField(array, arrayLength, nil))
		if limit, known := position(high); known && in.Args[2] != 0 {
			n = limit
		}
		if !ok || n > 256 || in.Args[1] != 0 {
			return unknown
		}
		out := &value{kind: kSlice, n: int64(n)}
		for i := range n {
			out.items = append(out.items, r.selectField(array, strconv.Itoa(i), nil))
			r.noteCollected(s, out.items[i])
		}
		return out
	}
	switch {
	case in.CommaOK: // x[:]
		return x
	case high.kind == kZero && in.Args[2] != 0:
		return zero
	case in.Sort == ir.SortConditions && high.kind == kIndex && high.node != nil:
		// The idiom append(list[:i], list[i+1:]...) removes one element.
		return listValue(r.removed(r.view(s, x), high.text, at))
	case in.Sort == ir.SortConditions && low.kind == kIndex:
		return zero
	}
	return unknown.withClues(flowingClues(x))
}

func (r *run) lookup(s *state, at site, in *ir.Instr, m, key *value) *value {
	cs := flowingClues(m, key)
	if key.kind == kString && ir.MeansPause(key.text) {
		cs = cs.union(clues{{kind: cPaused, at: at}})
	}
	if in.Sort == ir.SortSet && in.Field != nil && r.identifies(s, key) {
		cs = cs.union(clues{{kind: cSeen, text: in.Field.Name, at: at}})
	}
	v := r.elementOf(s, at, m).withClues(cs)
	if in.CommaOK {
		return tuple(v, r.fresh(s, at, 1).withClues(cs))
	}
	return v
}

func (r *run) length(s *state, in *ir.Instr, x *value, at site) *value {
	if in.Sort == ir.SortConditions && x.kind != kSlice && x.kind != kList {
		x = listValue(r.asList(x)).withClues(x.clues)
	}
	switch x.kind {
	case kZero:
		return zero.withClues(x.clues)
	case kString:
		return integer(int64(len(x.text)))
	case kSlice, kList:
		return &value{kind: kLength, items: []*value{x}}
	case kSymbol:
		return symbol(r.child(x.node, arrayLength, nil)).withClues(flowingClues(x))
	}
	return r.fresh(s, at, 0).withClues(flowingClues(x))
}

// maxItems bounds the elements that are remembered of a slice that grows.
const maxItems = 64

func (r *run) appended(s *state, at site, in *ir.Instr, x, more *value) *value {
	if in.Sort == ir.SortConditions {
		r.editing = at
		return listValue(r.concatenated(s, r.view(s, x), more))
	}
	out := &value{kind: kSlice}
	for _, part := range []*value{x, more} {
		switch part.kind {
		case kZero:
		case kSlice:
			out.n, out.open = out.n+part.n, out.open || part.open
			for _, item := range part.items {
				// Going round a loop again adds nothing new.
				if at.repeats() && part == more && slices.ContainsFunc(out.items, func(v *value) bool { return r.same(v, item) }) || len(out.items) >= maxItems {
					out.open = true
				} else {
					out.items = append(out.items, item)
				}
			}
		default:
			out.open, out.clues = true, out.clues.union(flowingClues(part))
		}
	}
	// How often a loop over something unknown has gone round is not known either.
	if at.ctx.flow.InLoop(at.block) {
		out.open, out.n = true, min(out.n, 1)
	}
	if d := s.decisions; d != nil {
		out.clues = out.clues.union(d.clues.only(flowing))
	}
	return out
}

func (r *run) add(s *state, at site, x, y *value) *value {
	switch {
	case x.kind == kLength && y.kind == kInt && y.n == -1 && x.items[0].kind == kList && x.items[0].list.last != "":
		return &value{kind: kIndex, node: r.opaque, text: x.items[0].list.last}
	case x.kind == kIndex && y.kind == kInt:
		return &value{kind: kIndex, n: x.n + y.n, node: x.node, text: someType}
	case (x.kind == kInt || x.kind == kZero) && y.kind == kInt && (x.n < 0 || at.ctx.flow.InLoop(at.block) && feedsLoop(at)):
		return integer(x.n + y.n)
	case x.kind == kString && y.kind == kString && !at.repeats():
		return text(x.text + y.text)
	}
	sum := r.fresh(s, at, 0).withClues(flowingClues(x, y))
	// A counter says what the branch that it is counted under says.
	if d := s.decisions; d != nil && y.kind == kInt && y.n > 0 {
		sum = sum.withClues(d.clues.only(cOtherStatus))
	}
	return sum
}

// feedsLoop reports whether an addition is the step of a range loop, which compares it at once.
func feedsLoop(at site) bool { return at.ctx.fn.Blocks[at.block].LoopHead }

func (r *run) convert(s *state, at site, in *ir.Instr, x *value) *value {
	if in.Sort == ir.SortError && x.kind != kError && x.kind != kZero {
		return r.typed(r.builtError(s, at, x), in.Type.Name, x)
	}
	if in.Type.Name == "" {
		return x
	}
	return x.withType(in.Type)
}

func (r *run) assert(s *state, at site, in *ir.Instr, x *value) *value {
	if !in.CommaOK {
		if x.kind == kError && in.Call == nil {
			return r.payload(s, at, x)
		}
		if in.Type.Name != "" {
			return x.withType(in.Type)
		}
		return x
	}
	ok := r.fresh(s, at, 1)
	switch {
	case x.kind == kZero && x.typ.Name == "":
		ok = zero
	case x.kind == kError:
		if x.err.typ != "" && in.Type.Name != "" {
			ok = boolean(x.err.typ == in.Type.Name)
		}
		if ok.kind != kZero {
			s.single(at)
		}
		if in.Call != nil {
			return tuple(x, ok)
		}
		return tuple(r.payload(s, at, x), ok)
	case x.typ.Name != "" && in.Type.Name != "":
		ok = boolean(x.typ == in.Type)
	case x.typ.Name != "" && in.Call != nil:
		if in.Call.Method == "" {
			if r.shapeOf(x.typ.Name) != nil {
				ok = trueValue
			}
		} else if fn, _ := r.method(x.typ.Name, in.Call.Method); fn != nil {
			ok = trueValue
		} else if r.program.Declaring(string(x.typ.Name)) != nil && r.shapeOf(x.typ.Name) != nil {
			ok = zero
		}
	}
	if ok.kind == kZero {
		return tuple(zero, zero)
	}
	if in.Type.Name != "" {
		x = x.withType(in.Type)
	}
	return tuple(x, ok)
}
