package explore

import (
	"strconv"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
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
		r.fillsMap(s, in.Field)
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
	case in.IsArray:
		v = &value{kind: kStruct, fields: []field{{arrayLength, integer(int64(in.Index))}}}
	case in.Sort == ir.SortCondition && in.Type.Pointer, handlerType(in.Type):
		v = &value{kind: kStruct, at: new(at)}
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
		v.at = new(at)
	}
	if in.Sort == ir.SortConditions && v.kind == kSlice {
		v = listValue(r.asList(v))
	}
	if in.Field != nil {
		r.noteHandlerStore(in.Field, v)
		r.loseBuilders([]*value{v})
		if v.isCode() {
			v = v.clone()
			v.at = new(at)
		}
	}
	r.store(s, addr, v, at)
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
