package interp

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// An Outcome is a state that has taken one edge, with what that says. A nil state cannot take it.
type Outcome struct {
	State      *State
	Provenance trace.Provenance
}

// Outcomes is the true edge, then the false one.
type Outcomes [2]Outcome

// Possibly returns the outcomes of a test that can be true, false, both or neither.
func (s *State) Possibly(canBeTrue, canBeFalse bool) Outcomes {
	var o Outcomes
	if canBeFalse {
		o[1].State = s
	}
	if canBeTrue && canBeFalse {
		o[0].State = s.Fork()
	} else if canBeTrue {
		o[0].State = s
	}
	return o
}

// Certainly returns the one outcome of a test.
func (s *State) Certainly(b bool) Outcomes { return s.Possibly(b, !b) }

// Either returns both outcomes of a test.
func (s *State) Either() Outcomes { return s.Possibly(true, true) }

// Taken yields the edges that can be taken.
func (o Outcomes) Taken(yield func(int, Outcome) bool) {
	for edge, taken := range o {
		if taken.State != nil && !yield(edge, taken) {
			return
		}
	}
}

// Negated swaps the edges.
func (o Outcomes) Negated() Outcomes { return Outcomes{o[1], o[0]} }

// With adds to what one edge says.
func (o Outcomes) With(edge int, origin trace.Origin) Outcomes {
	o[edge].Provenance = o[edge].Provenance.Union(trace.Provenance{&origin})
	return o
}

// WithBoth adds to what both edges say.
func (o Outcomes) WithBoth(p trace.Provenance) Outcomes {
	o[0].Provenance, o[1].Provenance = o[0].Provenance.Union(p), o[1].Provenance.Union(p)
	return o
}

// Return makes a call return a value on each edge, which then says what the edge does.
func (o Outcomes) Return(ifTrue, ifFalse *sym.Value) []*State {
	var out []*State
	for edge, taken := range o.Taken {
		taken.State.Result = [...]*sym.Value{ifTrue, ifFalse}[edge].WithOrigins(taken.Provenance)
		out = append(out, taken.State)
	}
	return out
}

// Booleans makes a call return the truth of the test.
func (o Outcomes) Booleans() []*State { return o.Return(sym.True, sym.Zero) }

// A Test asks whether two values are equal.
type Test struct {
	X, Y *sym.Value
	// Literal is set if one of them is a constant in the source.
	Literal bool
	At      trace.Site
}

// Decide splits a state by the truth of a value.
func (s *State) Decide(v *sym.Value, at trace.Site) Outcomes {
	var o Outcomes
	switch v.Kind {
	case sym.KindTrue, sym.KindZero:
		return s.Certainly(v.Kind == sym.KindTrue).WithBoth(v.Provenance)
	case sym.KindNot:
		o = s.Decide(v.Items[0], at).Negated()
	case sym.KindTest:
		o = s.compare(v)
	case sym.KindHandle:
		o = s.machine.Semantics.DeepEqual(s, v.Items[0], v.Items[1], at)
	case sym.KindSymbol:
		o = s.Equal(Test{v, sym.True, true, at})
	default:
		o = s.Either().WithBoth(trace.Lost)
	}
	o = o.WithBoth(v.Provenance)
	for _, taken := range o.Taken {
		taken.State.Compared = taken.State.Compared || taken.Provenance.Kinds()&trace.FromComparison != 0
	}
	return o
}

func (s *State) compare(test *sym.Value) Outcomes {
	x, y, at := test.Items[0], test.Items[1], *test.At
	s.NoteInspection(test)
	var o Outcomes
	switch test.Relation {
	case ir.Equal:
		o = s.Equal(Test{x, y, test.Literal, at})
	case ir.NotEqual:
		o = s.Equal(Test{x, y, test.Literal, at}).Negated()
	case ir.Less:
		o = s.less(x, y, at)
	case ir.LessOrEqual:
		o = s.less(y, x, at).Negated()
	}
	if test.Sort == ir.SortError && x.Kind == sym.KindSymbol && x.Node.Field != nil && y.IsZero() {
		// A step has handed its error back in a struct: if result.Err != nil {
		step := s.Step(at, x.Node.Name, trace.StepClass{Kind: trace.RemoteStep, Reasons: ir.OtherReason})
		o = o.With(int(sym.Bit(test.Relation == ir.Equal)), trace.Origin{Kind: trace.FromFailure, Step: step, At: at})
	}
	o = o.WithBoth(sym.Flowing(x, y))
	if !x.IsConstant() && y.IsZero() && (test.Relation == ir.Equal || test.Relation == ir.NotEqual) {
		// if complaint != "" {
		edge := &o[sym.Bit(test.Relation == ir.Equal)]
		edge.Provenance = edge.Provenance.Union(x.Provenance.Only(trace.FromChoice))
	}
	// A comparison of constants means what chose them, except that a nil error means nothing more.
	for _, v := range test.Items {
		if v.IsConstant() && test.Sort != ir.SortError || v.Kind == sym.KindPointer || v.Kind == sym.KindStruct || v.Kind == sym.KindError {
			o = o.WithBoth(v.Provenance.Only(^(trace.FromRequest | trace.FromChoice)))
		}
	}
	// An input can equal a lost value or not, whatever that is.
	if forked := o[0].State != nil && o[1].State != nil; test.Sort == ir.SortError || x.IsInput() || y.IsInput() {
		o[0].Provenance, o[1].Provenance = o[0].Provenance.Only(^trace.FromLost), o[1].Provenance.Only(^trace.FromLost)
	} else if forked && (isLost(x) || isLost(y)) {
		o = o.WithBoth(trace.Lost)
	}
	return o
}

// isLost reports whether the engine has dropped what a value was, without its provenance saying so.
func isLost(v *sym.Value) bool {
	switch v.Kind {
	case sym.KindUnknown, sym.KindChoice, sym.KindHandle, sym.KindIndex, sym.KindSlice:
		return true
	case sym.KindLength:
		return isLost(v.Items[0])
	}
	return v.Kind == sym.KindSymbol && v.Node.IsOpaque()
}

// rank orders the operands of an equality, so that the one that decides how to treat it is first.
func rank(v *sym.Value) int {
	switch v.Kind {
	case sym.KindAnyType:
		return 6
	case sym.KindStatus:
		return 5
	case sym.KindLength, sym.KindIndex:
		return 4
	case sym.KindSymbol:
		return 3
	case sym.KindUnknown:
		return 2
	}
	return int(sym.Bit(!v.IsConstant()))
}

// Equal splits a state by whether two values are equal.
func (s *State) Equal(t Test) Outcomes {
	if rank(t.X) < rank(t.Y) || t.Y.Is(s.Primary.Observed) && t.X.Kind == sym.KindSymbol {
		t.X, t.Y = t.Y, t.X
	}
	x, y := t.X, t.Y
	switch kind := x.Kind; {
	case kind == sym.KindSymbol && y.Kind == sym.KindStruct, kind == sym.KindStruct && !y.IsZero():
		return s.machine.Semantics.DeepEqual(s, x, y, t.At)
	case kind == sym.KindStruct:
		return s.isZero(x)
	case kind == sym.KindSymbol:
		return s.equalSymbol(t)
	case kind == sym.KindAnyType:
		return s.compareType(x, s.Resolve(y))
	case kind == sym.KindStatus:
		return s.compareStatus(Test{x, s.Resolve(y), t.Literal, t.At})
	case kind == sym.KindLength && y.IsZero():
		return s.isEmpty(x.Items[0], t.At)
	case kind == sym.KindLength && x.Items[0].Kind == sym.KindSlice && !x.Items[0].Partial && y.Kind == sym.KindInt:
		return s.Certainly(x.Items[0].N == y.N)
	case kind == sym.KindIndex && y.Kind == sym.KindInt && y.N < 0:
		return s.Certainly(false)
	case kind == sym.KindError && y.Kind == sym.KindError && (CannotBe(x, y) || CannotBe(y, x)):
		return s.Certainly(false)
	case kind == sym.KindPointer && y.Kind == sym.KindPointer:
		return s.Certainly(x.Node == y.Node)
	case (kind == sym.KindTest || kind == sym.KindNot) && y.Kind == sym.KindTrue:
		return s.Decide(x, t.At)
	case y.IsZero():
		switch kind {
		case sym.KindError:
			if !t.Literal && x.Err.Sentinel != "" {
				return s.Certainly(false) // it is the nil that is tested: if err == errBusy {
			}
			return s.Certainly(false).Failing(1, x)
		case sym.KindPointer, sym.KindClosure, sym.KindBound, sym.KindHandle:
			return s.Certainly(false)
		case sym.KindList, sym.KindSlice:
			return s.isEmpty(x, t.At)
		case sym.KindTest, sym.KindNot:
			return s.Decide(x, t.At).Negated()
		}
	}
	xs, ys := x.Constants(), y.Constants()
	if xs == nil || ys == nil {
		return s.Either()
	}
	some := slices.ContainsFunc(xs, func(v *sym.Value) bool { return slices.ContainsFunc(ys, v.SameConstant) })
	return s.Possibly(some, !some || len(xs)*len(ys) > 1)
}

func (s *State) equalSymbol(t Test) Outcomes {
	n, semantics := t.X.Node, s.machine.Semantics
	switch {
	case t.Y.IsZero() && (n.NonEmpty || n.Name == trace.Length && n.Parent.NonEmpty):
		return s.Certainly(false)
	case n.IsOpaque():
		return s.Either()
	case t.Y.Is(n):
		return s.Certainly(true)
	}
	if o, ok := semantics.Equal(s, t); ok {
		return o
	}
	if bound := s.Resolve(t.X); bound != t.X {
		return semantics.Explain(s.Equal(Test{bound, t.Y, t.Literal, t.At}), t)
	}
	if t.Y = s.Resolve(t.Y); t.Y.IsConstant() && s.Differs(n, t.Y) {
		return semantics.Explain(s.Certainly(false), t)
	}
	o := s.Either()
	if t.Y.Constants() != nil {
		o[0].State.LearnEqual(n, t.Y)
	}
	if t.Y.Kind == sym.KindTrue {
		o[1].State.LearnEqual(n, sym.Zero)
	} else if t.Y.IsConstant() {
		o[1].State.LearnDiffers(n, t.Y)
	}
	return semantics.Explain(o, t)
}

func (s *State) less(x, y *sym.Value, at trace.Site) Outcomes {
	p := &s.Primary
	equal := func(x, y *sym.Value) Outcomes { return s.Equal(Test{x, y, true, at}) }
	is := func(v *sym.Value, n int64) bool { return v.IsNumber() && v.N == n }
	counts := func(v *sym.Value) bool { return v.Kind == sym.KindLength || v.Kind == sym.KindSymbol }
	switch {
	case x.IsNumber() && y.IsNumber():
		return s.Certainly(x.N < y.N)
	// observedGeneration is never ahead of the generation, and that starts at 1.
	case x.Is(p.Observed) && y.Is(p.Generation):
		return equal(x, y).Negated()
	case y.Is(p.Observed) && x.Is(p.Generation), x.Kind == sym.KindSymbol && y.Is(x.Node) && !x.Node.IsOpaque():
		return s.Certainly(false)
	case x.Is(p.Generation) && is(y, 2):
		return equal(x, sym.Int(1))
	case y.Is(p.Generation) && is(x, 1):
		return equal(y, x).Negated()
	// Indexes, lengths, counts and durations are not negative.
	case x.Kind == sym.KindIndex && y.IsNumber() && y.N <= 0:
		return s.Certainly(false)
	case y.Kind == sym.KindIndex && x.IsNumber() && x.N < 0:
		return s.Certainly(true)
	case is(x, 0) && counts(y):
		return equal(y, sym.Zero).Negated()
	case is(y, 1) && counts(x):
		return equal(x, sym.Zero)
	}
	return s.Either()
}

// isEmpty splits a state by whether a slice has no elements.
func (s *State) isEmpty(v *sym.Value, at trace.Site) Outcomes {
	if v.Kind == sym.KindList {
		return s.noConditions(v, at)
	}
	return s.Possibly(v.N == 0, v.N != 0 || v.Partial)
}

// isZero splits a state by whether a struct, such as a Result, has only zero fields.
func (s *State) isZero(v *sym.Value) Outcomes {
	sure, lost := v.Node == nil, false
	for _, f := range v.Fields {
		x := s.Resolve(f.Value)
		// An interval that is no constant was still put there to ask for another pass: RequeueAfter: r.interval
		nonZero := x.Kind == sym.KindSymbol && (s.Differs(x.Node, sym.Zero) || f.Name == "RequeueAfter" && !x.Node.IsOpaque())
		if nonZero || x.IsConstant() && !x.IsZero() {
			return s.Certainly(false)
		}
		sure, lost = sure && x.IsZero(), lost || isLost(x)
	}
	if lost {
		return s.Either().WithBoth(trace.Lost)
	}
	return s.Possibly(true, !sure)
}
