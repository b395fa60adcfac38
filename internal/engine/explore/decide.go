package explore

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
)

// An outcome is a state that has taken one edge, with what that says. A nil state cannot take it.
type outcome struct {
	s     *state
	clues clues
}

// outcomes is the true edge, then the false one.
type outcomes [2]outcome

func (o outcomes) swapped() outcomes { return outcomes{o[1], o[0]} }

func (o outcomes) with(edge int, c clue) outcomes {
	o[edge].clues = o[edge].clues.union(clues{&c})
	return o
}

func (o outcomes) withBoth(cs clues) outcomes {
	o[0].clues, o[1].clues = o[0].clues.union(cs), o[1].clues.union(cs)
	return o
}

func certainly(s *state, b bool) outcomes {
	if b {
		return outcomes{{s: s}, {}}
	}
	return outcomes{{}, {s: s}}
}

func either(s *state) outcomes { return outcomes{{s: s.fork()}, {s: s}} }

func possibly(s *state, canTrue, canFalse bool) outcomes {
	switch {
	case canTrue && canFalse:
		return either(s)
	case canTrue || canFalse:
		return certainly(s, canTrue)
	}
	return outcomes{}
}

func not(v *value) *value {
	switch v.kind {
	case kZero:
		return trueValue.withClues(v.clues)
	case kTrue:
		return zero.withClues(v.clues)
	}
	return &value{kind: kNot, items: []*value{v}}
}

// test puts off a comparison until it is branched on.
func (r *run) test(in *ir.Instr, x, y *value, at site) *value {
	return &value{
		kind: kTest, relation: in.Relation, items: []*value{x, y}, at: &at,
		n: int64(in.Sort), open: in.Args[0] < 0 || in.Args[1] < 0,
	}
}

func equalTest(x, y *value, at site) *value {
	return &value{kind: kTest, relation: ir.Equal, items: []*value{x, y}, at: &at, open: true}
}

// decide splits a state by the truth of a value.
func (r *run) decide(s *state, v *value, at site) outcomes {
	var o outcomes
	switch v.kind {
	case kTrue, kZero:
		return certainly(s, v.kind == kTrue).withBoth(v.clues)
	case kNot:
		o = r.decide(s, v.items[0], at).swapped()
	case kTest:
		o = r.compare(s, v)
	case kHandle:
		o = r.deepEqual(s, v.items[0], v.items[1], at)
	case kSymbol:
		o = r.equal(s, v, trueValue, true, at).withBoth(v.clues)
	default:
		o = either(s)
	}
	o = o.withBoth(v.clues)
	for _, edge := range o {
		if edge.s != nil && edge.clues.kinds()&cCompared != 0 {
			edge.s.compared = true
		}
	}
	return o
}

func (r *run) compare(s *state, t *value) outcomes {
	x, y := t.items[0], t.items[1]
	var o outcomes
	switch t.relation {
	case ir.Equal:
		o = r.equal(s, x, y, t.open, *t.at)
	case ir.NotEqual:
		o = r.equal(s, x, y, t.open, *t.at).swapped()
	case ir.Less:
		o = r.less(s, x, y, *t.at)
	case ir.LessOrEqual:
		o = r.less(s, y, x, *t.at).swapped()
	}
	if ir.Sort(t.n) == ir.SortError && x.kind == kSymbol && x.node.field != nil && y.kind == kZero {
		// A step has handed its error back in a struct.
		edge := int(bit(t.relation == ir.Equal))
		st := r.stepAt(*t.at, x.node.name, stepClass{remoteStep, ir.OtherReason})
		o = o.with(edge, clue{kind: cFailed, step: st, at: st.at})
	}
	o = o.withBoth(flowingClues(x, y))
	// A comparison of constants means what chose them, except that a nil error means nothing more.
	for _, side := range t.items {
		if side.isConstant() && ir.Sort(t.n) != ir.SortError || side.kind == kPointer || side.kind == kStruct || side.kind == kError {
			o = o.withBoth(side.clues.only(^cRequest))
		}
	}
	r.noteChildCheck(x, y)
	return o
}

// rank orders the operands of an equality, so that the one that decides how to treat it is first.
func rank(v *value) int {
	switch v.kind {
	case kAnyType:
		return 6
	case kState:
		return 5
	case kLength, kIndex:
		return 4
	case kSymbol:
		return 3
	case kUnknown:
		return 2
	case kZero, kTrue, kInt, kString:
		return 0
	}
	return 1
}

// equal splits a state by whether x equals y. A literal comparison has a constant in the source.
func (r *run) equal(s *state, x, y *value, literal bool, at site) outcomes {
	if rank(x) < rank(y) || y.kind == kSymbol && y.node == r.observed && x.kind == kSymbol {
		x, y = y, x
	}
	if x.kind == kSymbol && y.kind == kStruct {
		return r.deepEqual(s, x, y, at)
	}
	switch x.kind {
	case kAnyType:
		return r.compareType(s, x, s.resolve(y))
	case kState:
		return r.compareState(s, x, s.resolve(y), literal, at)
	case kLength:
		if y.kind == kZero {
			return r.empty(s, x.items[0], at)
		}
		if l := x.items[0]; l.kind == kSlice && !l.open && y.kind == kInt {
			return certainly(s, l.n == y.n)
		}
	case kIndex:
		if y.kind == kInt && y.n < 0 {
			return certainly(s, false)
		}
	case kSymbol:
		return r.equalSymbol(s, x, y, literal, at)
	case kError:
		if y.kind == kZero {
			return r.failing(certainly(s, false), 1, x)
		}
	case kPointer, kClosure, kBound, kHandle:
		if y.kind == kZero || y.kind == kPointer && x.kind == kPointer {
			return certainly(s, x.node == y.node && y.kind == kPointer)
		}
	case kList, kSlice:
		if y.kind == kZero {
			return r.empty(s, x, at)
		}
	case kStruct:
		if y.kind == kZero {
			return r.isZero(s, x, at)
		}
		return r.deepEqual(s, x, y, at)
	case kTest, kNot:
		switch y.kind {
		case kTrue:
			return r.decide(s, x, at)
		case kZero:
			return r.decide(s, x, at).swapped()
		}
	}
	if xs, ys := x.constants(), y.constants(); xs != nil && ys != nil {
		some := false
		for _, a := range xs {
			for _, b := range ys {
				some = some || sameConstant(a, b)
			}
		}
		return possibly(s, some, !some || len(xs)*len(ys) > 1)
	}
	return either(s)
}

func (r *run) equalSymbol(s *state, x, y *value, literal bool, at site) outcomes {
	n := x.node
	switch {
	case y.kind == kZero && (n.nonEmpty || n.name == arrayLength && n.parent.nonEmpty):
		return certainly(s, false)
	case y.kind == kZero && n.root == r.object && !n.inStatus && n.field != nil && n.field.Required:
		return certainly(s, false)
	case n.root == r.opaque:
		return either(s)
	case y.is(n):
		return certainly(s, true)
	case n == r.observed && y.is(r.generation):
		return r.compareGeneration(s, at)
	case n == r.deletion && y.kind == kZero:
		o := possibly(s, s.deleting != yes, s.deleting != no)
		for edge, deleting := range [2]truth{no, yes} {
			if o[edge].s != nil {
				o[edge].s.deleting = deleting
			}
		}
		return o
	}
	if bound := s.resolve(x); bound != x {
		return r.explainEquality(r.equal(s, bound, y, literal, at), x, y, literal, at)
	}
	if y = s.resolve(y); y.isConstant() && s.differs(n, y) {
		return r.explainEquality(certainly(s, false), x, y, literal, at)
	}
	o := either(s)
	if y.isConstant() {
		o[0].s.learn(fact{node: n, kind: fEquals, v: y})
		if y.kind == kTrue {
			o[1].s.learn(fact{node: n, kind: fEquals, v: zero})
		} else {
			o[1].s.learn(fact{node: n, kind: fDiffers, v: y})
		}
	} else if y.kind == kChoice {
		o[0].s.learn(fact{node: n, kind: fEquals, v: y})
	}
	return r.explainEquality(o, x, y, literal, at)
}

// explainEquality adds what it means for a symbol to equal something.
func (r *run) explainEquality(o outcomes, x, y *value, literal bool, at site) outcomes {
	n := x.node
	if c := x.clues.first(cWriteResult); c != nil && y.kind == kString {
		wrote := 0
		if y.text == "unchanged" { // OperationResultNone
			wrote = 1
			if same := o[0].s; same != nil {
				same.written = slices.DeleteFunc(slices.Clone(same.written), func(w childWrite) bool { return w.at == c.step.at })
			}
		}
		return o.with(wrote, clue{kind: cWrote, step: c.step, at: c.at})
	}
	if n.root != r.object && y.kind == kSymbol && y.node.root == r.object {
		n = y.node
	}
	switch {
	case n == r.generation && y.kind == kInt && y.n == 1:
		return o.with(0, clue{kind: cFirstGeneration, at: at})
	case n == r.observed && y.kind == kZero:
		return o.with(0, clue{kind: cNeverObserved, at: at})
	case n.root == r.object && n.inStatus && o[0].s != nil:
		o[0].s.dropEdits(n)
		if !literal || n == r.topField && r.fieldState(o[0].s, y) == raised {
			return o.with(0, clue{kind: cUnchanged, node: n, at: at})
		}
	}
	return o
}

func (r *run) compareGeneration(s *state, at site) outcomes {
	o := possibly(s, s.sameGeneration != no, s.sameGeneration != yes)
	for edge, same := range [2]truth{yes, no} {
		if o[edge].s != nil {
			o[edge].s.sameGeneration = same
		}
	}
	return o.with(1, clue{kind: cNewGeneration, at: at})
}

func (r *run) less(s *state, x, y *value, at site) outcomes {
	number := func(v *value) bool { return v.kind == kInt || v.kind == kZero }
	switch {
	case number(x) && number(y):
		return certainly(s, x.n < y.n)
	case x.kind == kSymbol && x.node == r.observed && y.is(r.generation):
		return r.compareGeneration(s, at).swapped()
	case y.kind == kSymbol && y.node == r.observed && x.is(r.generation), x.kind == kSymbol && y.is(x.node) && x.node.root != r.opaque:
		return certainly(s, false)
	case x.kind == kIndex && number(y) && y.n <= 0:
		return certainly(s, false)
	case y.kind == kIndex && number(x) && x.n < 0:
		return certainly(s, true)
	case x.is(r.generation) && y.n == 2 && number(y):
		return r.equal(s, x, integer(1), true, at)
	case y.is(r.generation) && x.n == 1 && number(x):
		return r.equal(s, y, integer(1), true, at).swapped()
	// Lengths, counts, durations and generations are not negative.
	case x.kind == kZero && (y.kind == kLength || y.kind == kSymbol):
		return r.equal(s, y, zero, true, at).swapped()
	case y.kind == kInt && y.n == 1 && (x.kind == kLength || x.kind == kSymbol):
		return r.equal(s, x, zero, true, at)
	}
	return either(s)
}

// empty splits a state by whether a slice has no elements.
func (r *run) empty(s *state, v *value, at site) outcomes {
	if v.kind == kList {
		return r.noConditions(s, v, at)
	}
	if !v.open || v.n > 0 {
		return certainly(s, v.n == 0)
	}
	return either(s)
}

// isZero splits a state by whether a struct, such as a Result, has only zero fields.
func (r *run) isZero(s *state, v *value, at site) outcomes {
	if v.kind != kStruct {
		return r.equal(s, v, zero, true, at)
	}
	sure := v.node == nil
	for _, f := range v.fields {
		x := s.resolve(f.v)
		if x.isConstant() && x.kind != kZero || x.kind == kSymbol && s.differs(x.node, zero) {
			return certainly(s, false)
		}
		// An interval that is not a constant was still put there to ask for another pass.
		if f.name == "RequeueAfter" && x.kind == kSymbol && x.node.root != r.opaque {
			return certainly(s, false)
		}
		sure = sure && x.kind == kZero
	}
	return possibly(s, true, !sure)
}

// booleans turns outcomes into states that return true and false.
func booleans(o outcomes) []*state {
	var out []*state
	for edge, e := range o {
		if e.s != nil {
			e.s.ret = boolean(edge == 0).withClues(e.clues)
			out = append(out, e.s)
		}
	}
	return out
}
