package explore

import (
	"slices"
	"strconv"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
)

// A loop over conditions is a scan. It cannot be unrolled, as the list is not known, so it first
// runs on one element that stands for all those that the loop does not single out. Each type that
// the loop compares that element's type with becomes part of its focus, and gets an iteration of
// its own. That is how a project's getters, setters and filters are understood from their bodies.

// loopCondition runs a comparison "i < n" at the head of a loop.
func (r *run) loopCondition(s *state, at site) []*state {
	in := at.instruction()
	index, bound := r.operand(s, at.ctx, in.Args[0]), r.operand(s, at.ctx, in.Args[1])
	counted := index.kind == kZero || index.kind == kInt || index.kind == kIndex
	if counted && bound.kind == kLength {
		if over := bound.items[0]; over.kind == kList {
			var out []*state
			for _, it := range r.advance(s, over, int(index.n), at) {
				it.s.set(in.Args[0], it.index)
				it.s.set(in.Dst, boolean(it.index != unknown).withClues(it.clues))
				out = append(out, it.s)
			}
			return out
		} else if !over.open {
			bound = integer(over.n)
		}
	}
	if counted && (bound.kind == kZero || bound.kind == kInt && bound.n <= maxItems && r.indexesLiteral(s, at)) {
		s.set(in.Args[0], &value{kind: kIndex, n: index.n})
		s.set(in.Dst, boolean(index.n < bound.n))
		return []*state{s}
	}
	// The loop runs any number of times, though at least once if its bound says so.
	condition := r.fresh(s, at, 0)
	if index.kind == kZero && (bound.kind == kInt || bound.kind == kLength && bound.items[0].n > 0) {
		condition = trueValue
	}
	s.set(in.Args[0], unknown)
	s.set(in.Dst, condition)
	return []*state{s}
}

// indexesLiteral reports whether a loop's bound is the length of a literal slice or array, as
// opposed to a count of attempts.
func (r *run) indexesLiteral(s *state, at site) bool {
	if r.operand(s, at.ctx, at.instruction().Args[1]).kind == kLength {
		return true
	}
	return slices.ContainsFunc(s.registers, func(reg register) bool {
		return reg.v.kind == kStruct && len(reg.v.fields) > 0 && reg.v.fields[0].name == arrayLength
	})
}

// An iteration is a state at the start of one. Its index is unknown if the scan is over.
type iteration struct {
	s     *state
	index *value
	clues clues
}

// advance starts iteration n of a scan.
func (r *run) advance(s *state, over *value, n int, at site) []iteration {
	scan := r.rootAt(at, -50)
	l := r.view(s, over)
	if n == 0 {
		start := &value{kind: kHandle, handle: hScan}
		// A list that the pass built from nothing has no others.
		closed := l.base == nil && !l.blurred && !l.own
		if closed {
			for _, e := range l.entries {
				start.items = append(start.items, text(e.name))
			}
		}
		s.setContent(scan, start)
		if !closed {
			name := anyType + strconv.Itoa(int(scan.id))
			r.scans[name] = scan
			return []iteration{{s: s, index: &value{kind: kIndex, node: scan, text: name}}}
		}
		n = 1
	}
	var out []iteration
	var missed clues
	for focus := r.focus(s, scan); n <= len(focus); n++ {
		name := focus[n-1].text
		o := r.split(s, over, name, ir.Present, at)
		if o[0].s != nil {
			out = append(out, iteration{o[0].s, &value{kind: kIndex, n: int64(n), node: scan, text: name}, o[0].clues})
		}
		if s = o[1].s; s == nil {
			return out
		}
		missed = missed.union(o[1].clues)
	}
	if done := s.content(scan); done.open {
		missed = missed.union(done.clues)
	}
	return append(out, iteration{s, unknown, missed})
}

func (r *run) focus(s *state, scan *node) []*value { return s.content(scan).items }

// compareType compares the type of the element that stands for all others. It is never the one
// asked for, which gets its own iteration.
func (r *run) compareType(s *state, x, y *value) outcomes {
	name := r.conditionType(s, y)
	scan := s.content(x.node)
	if !scan.isHandle(hScan) || name == someType || strings.HasPrefix(name, anyType) {
		return either(s)
	}
	if !slices.ContainsFunc(scan.items, func(v *value) bool { return v.text == name }) {
		// A test of the status that came before this one was about this type, and not about all.
		s.setContent(x.node, &value{kind: kHandle, handle: hScan, items: append(slices.Clip(scan.items), text(name))})
	}
	return certainly(s, false)
}

// split divides a state by whether a condition is in the given states.
func (r *run) split(s *state, v *value, name string, want ir.States, at site) outcomes {
	l := r.view(s, v)
	if l.base != nil && !l.own {
		r.tested[name] = appendNew(r.tested[name], l.base.root)
	}
	have := r.states(s, l, name)
	o := possibly(s, have&want != 0, have&^want != 0)
	for edge, states := range [2]ir.States{have & want, have &^ want} {
		if o[edge].s == nil {
			continue
		}
		r.narrow(o[edge].s, v, name, states)
		o[edge].clues = r.conditionClues(s, l, name, states, at).union(v.clues.only(flowing &^ cOtherStatus))
	}
	return o
}

// conditionClues says that a condition was found to be in the given states.
func (r *run) conditionClues(s *state, l *list, name string, states ir.States, at site) clues {
	var cs clues
	switch {
	case l.own:
		cs = clues{{kind: cCondition, text: name, states: states, at: at}}
		if ir.MeansPause(name) {
			cs = append(cs, &clue{kind: cPaused, at: at})
		}
	case l.base != nil && l.base.root != r.object && l.base.root != r.opaque:
		cs = clues{{kind: cOtherStatus, node: l.base, text: name, states: states, at: at}}
	}
	if states == ir.Absent && !l.blurred && (!l.own || !s.escaped) && (l.base == nil && l.own || l.base != nil && l.base.root != r.opaque && !r.mayBeTested(l.base.root, name) && !s.knows(l.base.root, fOpaque) && !s.knows(r.child(l.base, elementName(name), nil), fOpaque)) {
		cs = append(cs, &clue{kind: cAbsent, text: name, at: at})
	}
	return cs
}

// mayBeTested reports whether the code may know of an object's condition under another name, as when
// the object comes out of a slice that was filtered by it.
func (r *run) mayBeTested(object *node, name string) bool {
	other := func(n *node) bool { return n != object && n.listed }
	return object.vague && (!object.sifted || slices.ContainsFunc(r.tested[name], other) || slices.ContainsFunc(r.tested[anyType], other))
}

// stateSource returns the list that a status was read from, as it is now unless the condition has
// been written since.
func (r *run) stateSource(s *state, v *value) *list {
	then := v.items[0].list
	if now := r.view(s, v.items[0]); now.entry(v.text).edited == then.entry(v.text).edited {
		return now
	}
	return then
}

func (r *run) elementStates(s *state, v *value) ir.States {
	if strings.HasPrefix(v.text, anyType) {
		return ir.Present
	}
	return r.states(s, r.stateSource(s, v), v.text)
}

// compareState compares a condition's status with a value.
func (r *run) compareState(s *state, x, y *value, literal bool, at site) outcomes {
	if y.kind == kZero {
		return certainly(s, false)
	}
	want, source := r.statesOf(s, y), r.stateSource(s, x)
	if strings.HasPrefix(x.text, anyType) {
		return r.compareOthers(s, source, x.text, want, y.isConstant(), at)
	}
	from := x.items[0]
	if source != r.view(s, from) {
		from = listValue(source)
	}
	// The status was read, so the condition is there.
	r.narrow(s, from, x.text, ir.Present)
	if literal {
		r.noteRead(source, x.text, at)
	}
	var o outcomes
	if y.isConstant() || want == ir.True || want == ir.False || want == ir.Unknown {
		o = r.split(s, from, x.text, want, at)
	} else if o = possibly(s, r.states(s, source, x.text)&want != 0, true); o[0].s != nil {
		r.narrow(o[0].s, from, x.text, want)
	}
	if !literal && source.own && o[0].s != nil {
		o[0].s.dropEdits(r.child(r.conditions, elementName(x.text), nil))
		r.reaffirm(o[0].s, x.text, want)
		if x.text == r.top && want&ir.True != 0 {
			o[0].s.confirmedAt = at
		}
		o = o.with(0, clue{kind: cUnchanged, text: x.text, at: at})
	}
	return o
}

// compareOthers tests the status of the element that stands for all others. The edge that True
// takes is read as "all of them", and the other as "one of them": that is how summaries are written.
func (r *run) compareOthers(s *state, l *list, name string, want ir.States, exact bool, at site) outcomes {
	scan := r.scans[name]
	if !exact || !s.content(scan).isHandle(hScan) {
		return either(s)
	}
	good, all := want, 0
	if want != ir.True {
		good, all = ir.Present&^want, 1
	}
	var except []string
	for _, v := range r.focus(s, scan) {
		except = append(except, v.text)
	}
	o := r.allPresent(s, l, good, except, at)
	if o[0].s != nil {
		// The loop's end says so, as that is where the summary is made.
		done := s.content(scan).clone()
		done.open, done.clues = true, o[0].clues
		o[0].s.setContent(scan, done)
		o[0].clues = nil
	}
	if all == 1 {
		return o.swapped()
	}
	return o
}

// allPresent splits a state by whether every condition that is there is in a good state.
func (r *run) allPresent(s *state, l *list, good ir.States, except []string, at site) outcomes {
	canAll, canOne := true, l.blurred || l.base != nil && !s.knows(l.base, fEmpty)
	for _, e := range l.entries {
		if !slices.Contains(except, e.name) {
			have := r.states(s, l, e.name)
			canAll = canAll && have&(good|ir.Absent) != 0
			canOne = canOne || have&ir.Present&^good != 0
		}
	}
	o := possibly(s, canAll, canOne)
	if l.own {
		return o.with(0, clue{kind: cAllPresent, at: at})
	}
	if l.base != nil && l.base.root != r.opaque {
		return o.withBoth(clues{{kind: cOtherStatus, node: l.base, at: at}})
	}
	return o
}

// noConditions splits a state by whether a list is empty.
func (r *run) noConditions(s *state, v *value, at site) outcomes {
	l := r.view(s, v)
	canEmpty, canHold := true, l.blurred || l.base != nil && !s.knows(l.base, fEmpty)
	for _, e := range l.entries {
		have := r.states(s, l, e.name)
		canEmpty, canHold = canEmpty && have&ir.Absent != 0, canHold || have&ir.Present != 0
	}
	known := l.base != nil && l.base.root != r.opaque
	if known && s.differs(l.base, zero) {
		canEmpty = false
	}
	o := possibly(s, canEmpty, canHold)
	if known && o[0].s != nil && o[1].s != nil {
		o[0].s.learn(fact{node: l.base, kind: fEmpty})
		o[1].s.learn(fact{node: l.base, kind: fDiffers, v: zero})
	}
	if l.own {
		return o.with(0, clue{kind: cNoConditions, at: at})
	}
	return o
}

// search runs a library function that scans a list with a predicate.
func (r *run) search(c *invocation) []*state {
	over, predicate, how := c.object(), c.operand(), c.model.Text
	if over.kind != kList {
		return r.opaqueCall(c)
	}
	if !r.aliases(c.s, over) {
		over = r.viewAt(c.s, over, r.allocate(c.s, c.at, 1, ir.Type{}, listValue(r.view(c.s, over))).node)
	}
	var out []*state
	var visit func(s *state, n int, kept *list)
	visit = func(s *state, n int, kept *list) {
		for _, it := range r.advance(s, over, n, c.at) {
			if it.index == unknown {
				out = append(out, returning(it.s, unmatched(how, kept, it.clues))...)
				continue
			}
			element := r.element(&value{kind: kList, list: r.view(it.s, over), node: over.node}, it.index.text)
			for _, t := range r.callback(it.s, c.at, predicate, []*value{element, unknown}, it.index, over) {
				for edge, o := range r.decide(t, t.ret, c.at) {
					switch matched := edge == 0; {
					case o.s == nil:
					case how == "delete" || how == "filter":
						next := kept
						if r.editing = c.at; matched == (how == "filter") {
							next = r.reallocated(r.upserted(o.s, kept, element))
						}
						visit(o.s, int(it.index.n)+1, next)
					case matched:
						out = append(out, returning(o.s, found(how, it.index, element, it.clues.union(o.clues)))...)
					default:
						visit(o.s, int(it.index.n)+1, kept)
					}
				}
			}
		}
	}
	visit(c.s, 0, &list{})
	return out
}

func found(how string, index, element *value, cs clues) *value {
	switch how {
	case "index":
		return index.withClues(cs)
	case "find":
		return tuple(element, trueValue.withClues(cs))
	}
	return trueValue.withClues(cs)
}

func unmatched(how string, kept *list, cs clues) *value {
	switch how {
	case "index":
		return integer(-1).withClues(cs)
	case "find":
		return tuple(zero, zero.withClues(cs))
	case "contains":
		return zero.withClues(cs)
	}
	return listValue(kept)
}
