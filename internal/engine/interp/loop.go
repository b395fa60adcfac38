package interp

import (
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// A loop over conditions cannot be unrolled, as the list is not known, so it first runs on one element
// that stands for all those that the loop does not single out. Each type that the loop compares that
// element's type with then gets an iteration of its own. That is how a project's getters, setters and
// filters are understood from their bodies:
//
//	for i := range list {
//		if list[i].Type == conditionType {
//			return &list[i]

// loopCondition runs a comparison "i < n" at the head of a loop.
func (s *State) loopCondition(at trace.Site) []*State {
	in := at.Instruction()
	next := func(s *State, index, goesOn *sym.Value) *State {
		s.SetRegister(in.Args[0], index)
		s.SetRegister(in.Dst, goesOn)
		return s
	}
	index, bound := s.operand(in.Args[0]), s.operand(in.Args[1])
	counted, ofLength := index.IsNumber() || index.Kind == sym.KindIndex, bound.Kind == sym.KindLength
	if counted && ofLength {
		if over := bound.Items[0]; over.Kind == sym.KindList {
			var out []*State
			for _, it := range s.iterate(over, int(index.N), at) {
				out = append(out, next(it.State, it.index, sym.Bool(it.index != sym.Unknown).WithOrigins(it.Provenance)))
			}
			return out
		} else if !over.Partial {
			bound = sym.Int(over.N)
		}
	}
	// A loop over a literal slice or array is unrolled, but not a count of attempts.
	isArray := func(r register) bool { return r.value.Assigned(trace.Length) != nil }
	if counted && (bound.IsZero() || bound.Kind == sym.KindInt && bound.N <= maxItems && (ofLength || slices.ContainsFunc(s.registers, isArray))) {
		return []*State{next(s, &sym.Value{Kind: sym.KindIndex, N: index.N}, sym.Bool(index.N < bound.N))}
	}
	// The loop runs any number of times, though at least once if its bound says so.
	goesOn := s.Fresh(at, 0)
	if isLost(bound) || sym.Flowing(bound).Kinds()&trace.FromLost != 0 {
		goesOn = goesOn.Lost()
	}
	if index.IsZero() && (bound.Kind == sym.KindInt || bound.Kind == sym.KindLength && bound.Items[0].N > 0) {
		goesOn = sym.True
	}
	if f, ok := s.finalizers(); ok && index.IsZero() && f.SearchFinalizers(s, bound) {
		goesOn = sym.True
	}
	return []*State{next(s, sym.Unknown, goesOn)}
}

// An iteration is a state at the start of one. Its index is Unknown if the loop is over.
type iteration struct {
	Outcome
	index *sym.Value
}

// loopSlot is that of the variable in which a loop keeps the types that it has looked for.
const loopSlot = -50

// iterate starts iteration n of a loop over conditions.
func (s *State) iterate(over *sym.Value, n int, at trace.Site) []iteration {
	loop := s.RootAt(at, loopSlot)
	if l := s.View(over); n == 0 {
		start := sym.NewHandle(sym.Loop)
		s.SetContent(loop, start)
		if l.Base != nil || l.Open || l.Own {
			return []iteration{{Outcome{State: s}, &sym.Value{Kind: sym.KindIndex, Node: loop, Text: s.NameType(trace.AnyType, loop)}}}
		}
		// A list that the pass built from nothing has no others.
		for _, c := range l.Entries {
			start.Items = append(start.Items, sym.String(c.Type))
		}
		n = 1
	}
	var out []iteration
	var missed trace.Provenance
	for types := s.Content(loop).Items; n <= len(types); n++ {
		o := s.Split(over, types[n-1].Text, ir.Present, at)
		if o[0].State != nil {
			out = append(out, iteration{o[0], &sym.Value{Kind: sym.KindIndex, N: int64(n), Node: loop, Text: types[n-1].Text}})
		}
		if s = o[1].State; s == nil {
			return out
		}
		missed = missed.Union(o[1].Provenance)
	}
	if done := s.Content(loop); done.AllGood {
		missed = missed.Union(done.Provenance)
	}
	return append(out, iteration{Outcome{s, missed}, sym.Unknown})
}

// compareType compares the type of the element that stands for all others. It is never the one asked
// for, which gets its own iteration.
func (s *State) compareType(x, y *sym.Value) Outcomes {
	name, loop := s.ConditionType(y), s.Content(x.Node)
	if !loop.IsHandle(sym.Loop) || name == trace.SomeType || strings.HasPrefix(name, trace.AnyType) {
		return s.Either()
	}
	if !slices.ContainsFunc(loop.Items, func(v *sym.Value) bool { return v.Text == name }) {
		// A test of the status that came before this one was about this type, and not about all.
		s.SetContent(x.Node, sym.NewHandle(sym.Loop, append(slices.Clip(loop.Items), sym.String(name))...))
	}
	return s.Certainly(false)
}

// compareOthers tests the status of the element that stands for all others. The edge that True takes is
// read as "all of them", and the other as "one of them", as that is how summaries are written:
//
//	for _, c := range list {
//		if c.Status != metav1.ConditionTrue {
//			return false
func (s *State) compareOthers(l *sym.List, loop *sym.Node, want ir.States, at trace.Site) Outcomes {
	good := ir.True
	if want != ir.True {
		good = ir.Present &^ want
	}
	var except []string
	for _, v := range s.Content(loop).Items {
		except = append(except, v.Text)
	}
	o := s.AllPresent(l, good, except, at)
	if o[0].State != nil {
		// The loop's end says so, as that is where the summary is made.
		done := s.Content(loop).Clone()
		done.AllGood, done.Provenance, o[0].Provenance = true, o[0].Provenance, nil
		o[0].State.SetContent(loop, done)
	}
	if want != ir.True {
		return o.Negated()
	}
	return o
}

// A Search says what a library function that runs a predicate on each condition of a list returns.
type Search struct {
	// Found gives the result for the first match. If it is nil the search goes on, and Keep says whether
	// it keeps the matches or the others.
	Found func(index, element *sym.Value, why trace.Provenance) *sym.Value
	Keep  bool
	// End gives the result at the end of the list.
	End func(kept *sym.List, why trace.Provenance) *sym.Value
}

// Search runs such a function.
func (s *State) Search(over, predicate *sym.Value, how Search, at trace.Site) []*State {
	if !s.Aliases(over) {
		over = s.addressable(over, at)
	}
	var out []*State
	var visit func(s *State, n int, kept *sym.List)
	visit = func(s *State, n int, kept *sym.List) {
		for _, it := range s.iterate(over, n, at) {
			if it.index == sym.Unknown {
				out = append(out, it.State.Return(how.End(kept, it.Provenance))...)
				continue
			}
			element := s.Element(it.State.View(over).ValueAt(over.Node), it.index.Text)
			for _, tested := range it.State.Callback(at, predicate, []*sym.Value{element, sym.Unknown}, it.index, over) {
				for edge, o := range tested.Decide(tested.Result, at).Taken {
					switch matched, s := edge == 0, o.State; {
					case how.Found != nil && matched:
						out = append(out, s.Return(how.Found(it.index, element, it.Provenance.Union(o.Provenance)))...)
					case how.Found == nil && matched == how.Keep:
						visit(s, int(it.index.N)+1, s.Reallocated(s.Upsert(kept, element, s.Edit(at))))
					default:
						visit(s, int(it.index.N)+1, kept)
					}
				}
			}
		}
	}
	visit(s, 0, &sym.List{})
	return out
}
