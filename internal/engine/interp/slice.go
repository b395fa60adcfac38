package interp

import (
	"slices"
	"strconv"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// These bound the elements that are remembered of a slice that grows, and of a literal.
const maxItems, maxLiteral = 64, 256

// position returns the index that a value stands for.
func position(v *sym.Value) (int, bool) {
	return int(v.N), v.IsNumber() || v.Kind == sym.KindIndex && v.Node == nil
}

func (e evaluator) indexAddress(x, index *sym.Value) *sym.Value {
	i, known := position(index)
	switch {
	case x.IsHandle(sym.Errors):
		return x.Node.Pointer()
	case index.Kind == sym.KindIndex && index.Node != nil && x.Kind != sym.KindSlice:
		if !e.Aliases(x) {
			x = e.addressable(x, e.at)
			e.SetRegister(e.in.Args[0], x)
		}
		return x.Node.Element(index.Text).Pointer().WithOrigins(index.Provenance.Union(sym.Flowing(x)))
	case x.Kind == sym.KindList && x.Node != nil:
		return x.Node.Element(trace.SomeType).Pointer().WithOrigins(sym.Flowing(x))
	case x.Kind == sym.KindPointer && known:
		return x.Node.Child(strconv.Itoa(i)).Pointer()
	case x.Kind == sym.KindSlice && known && !x.Partial && i >= 0 && i < len(x.Items):
		return e.Allocate(e.at, 0, ir.Type{}, x.Items[i])
	case x.Kind == sym.KindSlice && x.Covered && index.Kind == sym.KindIndex && index.Covered && i < len(x.Items):
		e.forgetTests(x.Items[i], 2)
		return e.Allocate(e.at, 0, ir.Type{}, x.Items[i])
	case x.Kind == sym.KindSymbol && e.Primary.Owns(x.Node) && x.Node.InStatus:
		return x.Node.Child(trace.AnyElement).Symbol().Address().Pointer()
	}
	return e.element(x).WithOrigins(sym.Flowing(x).Union(x.Provenance.Only(trace.FromRequest)))
}

// addressable puts a list of conditions in a variable, so that its elements can be pointed to.
func (s *State) addressable(list *sym.Value, at trace.Site) *sym.Value {
	return s.ViewAt(list, s.Allocate(at, 1, ir.Type{}, s.View(list).Value()).Node)
}

// element returns the element of a slice or a map that the instruction picks. Within one call, the same
// index names the same element.
func (e evaluator) element(x *sym.Value) *sym.Value {
	index := e.in.Args[1]
	e.pickAny(x)
	if x.Kind != sym.KindSymbol || x.Node.IsOpaque() || index == 0 {
		v, peer := e.Vague(e.at), !e.machine.collected
		v.Node.Listed, v.Node.Filtered = peer, peer && x.Kind == sym.KindSlice
		if isLost(x) {
			return v.Lost()
		}
		return v
	}
	n := e.Indexed(x.Node, e.at.Context, index)
	n.Listed, n.Vague = true, x.Node.Root.Vague || x.Node.Root.Captured // what a callback is run on may have been filtered
	return n.Symbol()
}

// collect notes that a value is put in a slice or a map.
func (e evaluator) collect(v *sym.Value) {
	e.machine.collected = e.machine.collected || e.Deref(v).Base() == e.Primary.Object
}

func (e evaluator) slice(x, low, high *sym.Value) *sym.Value {
	hasLow, hasHigh := e.in.Args[1] != 0, e.in.Args[2] != 0
	switch {
	case x.Kind == sym.KindPointer: // a literal, or variadic arguments
		array := e.Load(x.Node)
		n, ok := position(array.Field(trace.Length))
		if limit, known := position(high); known && hasHigh {
			n = limit
		}
		if !ok || n > maxLiteral || hasLow {
			return sym.Unknown
		}
		out := &sym.Value{Kind: sym.KindSlice, N: int64(n)}
		for i := range n {
			out.Items = append(out.Items, array.Field(strconv.Itoa(i)))
			e.collect(out.Items[i])
		}
		return out
	case e.in.Whole:
		return x
	case x.Kind == sym.KindString && low.IsNumber() && high.IsNumber() && 0 <= low.N && low.N <= high.N && high.N <= int64(len(x.Text)):
		return sym.String(x.Text[low.N:high.N]) // as stringer generates
	case x.Is(e.Primary.Request) || x.Provenance.Kinds()&trace.FromRequest != 0:
		return e.computed().WithOrigin(trace.Origin{Kind: trace.FromRequest}) // key[slash+1:]
	case high.IsZero() && hasHigh:
		return sym.Zero
	case e.in.Sort == ir.SortConditions && high.Kind == sym.KindIndex && high.Node != nil:
		// append(list[:i], list[i+1:]...) removes one element. The first half stands for all the rest.
		return e.Remove(e.View(x), high.Text, e.at).Value()
	case e.in.Sort == ir.SortConditions && low.Kind == sym.KindIndex:
		return sym.Zero
	}
	return sym.Unknown.WithOrigins(sym.Flowing(x))
}

func (e evaluator) lookup(m, key *sym.Value) *sym.Value {
	if v := e.lookUpKey(m, key); v != nil {
		return v
	}
	why := sym.Flowing(m, key)
	if key.Kind == sym.KindString && ir.MeansPause(key.Text) { // w.Annotations["example.com/paused"]
		why = why.Union(trace.Provenance{{Kind: trace.FromPause, At: e.at}})
	}
	if e.in.Sort == ir.SortSet && e.in.Field != nil && e.Primary.Identifies(key) { // r.seen[req.Name]
		why = why.Union(trace.Provenance{{Kind: trace.FromSeen, Text: e.in.Field.Name, At: e.at}})
	}
	if isLost(m) {
		why = why.Union(trace.Lost)
	}
	v := e.element(m).WithOrigins(why)
	if e.in.CommaOK {
		return sym.Tuple(v, e.Fresh(e.at, 1).WithOrigins(why))
	}
	return v
}

func (e evaluator) length(x *sym.Value) *sym.Value {
	if e.in.Sort == ir.SortConditions && x.Kind != sym.KindSlice && x.Kind != sym.KindList {
		x = e.AsList(x).Value().WithOrigins(x.Provenance)
	}
	if x.IsHandle(sym.Errors) {
		x = &sym.Value{Kind: sym.KindSlice, Partial: true, Covered: true, N: 1, Items: []*sym.Value{e.Content(x.Node)}}
	}
	switch x.Kind {
	case sym.KindZero:
		return sym.Zero.WithOrigins(x.Provenance)
	case sym.KindString:
		return sym.Int(int64(len(x.Text)))
	case sym.KindSlice, sym.KindList:
		return &sym.Value{Kind: sym.KindLength, Items: []*sym.Value{x}}
	case sym.KindSymbol:
		return x.Node.Child(trace.Length).Symbol().WithOrigins(sym.Flowing(x))
	}
	return e.computed(x).Lost()
}

func (e evaluator) append(x, more *sym.Value) *sym.Value {
	if e.in.Sort == ir.SortConditions {
		e.Record(e.at, trace.AppendCondition{})
		return e.Append(e.View(x), more, e.Edit(e.at)).Value()
	}
	x, more = e.Collected(x), e.Collected(more)
	if x.IsCovered() && !more.IsCovered() && e.HasParts(x) && !e.HasParts(more) {
		// One unknown element stands for the rest, so that the parts can still be told apart.
		more = &sym.Value{Kind: sym.KindSlice, Partial: true, Covered: true, Optional: 1, Items: []*sym.Value{sym.Unknown}}
	}
	out := &sym.Value{Kind: sym.KindSlice, Covered: x.IsCovered() && more.IsCovered() && len(x.Items)+len(more.Items) <= maxItems}
	for _, part := range []*sym.Value{x, more} {
		switch part.Kind {
		case sym.KindZero:
		case sym.KindSlice:
			out.N, out.Partial = out.N+part.N, out.Partial || part.Partial
			for i, item := range part.Items {
				// Going round a loop again adds nothing new.
				again := e.at.Repeats() && part == more && slices.ContainsFunc(out.Items, func(v *sym.Value) bool { return e.Same(v, item) })
				if again || len(out.Items) >= maxItems {
					out.Partial = true
				} else {
					out.Optional |= part.Optional >> i & 1 << len(out.Items)
					out.Items = append(out.Items, item)
				}

			}
		default:
			out.Partial, out.Provenance = true, out.Provenance.Union(sym.Flowing(part))
		}
	}
	// How often a loop over something unknown has gone round is not known either.
	if e.at.Context.Flow.InLoop(e.at.Block) {
		out.Partial, out.N = true, min(out.N, 1)
	}
	if e.Decisions != nil {
		out.Provenance = out.Provenance.Union(e.Decisions.Provenance.Only(trace.Flowing))
	}
	return out
}

// nextPart is [State.loopCondition] for a loop over a covered slice. It runs once on each element, or not at
// all on an optional one. It returns nil for any other loop.
func (s *State) nextPart(at trace.Site) []*State {
	in := at.Instruction()
	index, bound := s.operand(in.Args[0]), s.operand(in.Args[1])
	if bound.Kind != sym.KindLength || !index.IsNumber() && index.Kind != sym.KindIndex {
		return nil
	}
	over := bound.Items[0]
	if !over.Partial || !over.Covered || !s.HasParts(over) {
		return nil
	}
	var out []*State
	for n := index.N; ; n++ {
		turn, last := s, int(n) >= len(over.Items) || over.Optional>>n&1 == 0
		if !last {
			turn = s.Fork()
		}
		turn.SetRegister(in.Args[0], &sym.Value{Kind: sym.KindIndex, N: n, Covered: true})
		turn.SetRegister(in.Dst, sym.Bool(int(n) < len(over.Items)))
		if out = append(out, turn); last {
			return out
		}
	}
}

// boundList returns the elements of a field that the program only ever gives one literal, or nil.
//
//	return &Reconciler{parts: []part{secrets{c}, workload{c}}}
func (s *State) boundList(list *sym.Node) *sym.Value {
	code, out := s.machine.Code, &sym.Value{Kind: sym.KindSlice}
	if list.Field == nil || len(code.targets(list.Field)) > 0 {
		return nil
	}
	for ; len(code.targets(list.Field.Element(len(out.Items)))) > 0; out.N++ {
		element := list.Field.Element(len(out.Items))
		out.Items = append(out.Items, list.Parent.Select(element).Symbol())
	}
	if out.N == 0 {
		return nil
	}
	return out
}

// forgetTests notes that what was tested or set in the other objects that an element is or holds, before it was
// collected, may have been joined away.
func (s *State) forgetTests(element *sym.Value, depth int) {
	v := s.Deref(element)
	if base := v.Base(); base != nil && !s.Primary.Owns(base) {
		s.LearnExamined(base.Root)
	}
	for i := 0; depth > 0 && i < len(v.Fields); i++ {
		s.forgetTests(v.Fields[i].Value, depth-1)
	}
}
