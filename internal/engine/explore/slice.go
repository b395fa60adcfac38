package explore

import (
	"slices"
	"strconv"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
)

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
	case in.Whole:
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
