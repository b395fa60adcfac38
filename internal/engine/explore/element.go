package explore

import (
	"cmp"
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
)

// element returns a condition of a list as a struct.
func (r *run) element(v *value, name string) *value {
	l := r.asList(v)
	if v.kind != kList {
		v = listValue(l)
	}
	e, typ := l.entry(name), text(name)
	switch n := r.scans[name]; {
	case strings.HasPrefix(name, anyType):
		typ = &value{kind: kAnyType, text: name, node: n, items: []*value{v}}
	case n != nil:
		typ = symbol(n)
	case name == someType:
		typ = unknown
	}
	out := &value{kind: kStruct, node: r.opaque, at: e.literal, clues: v.clues.only(flowing)}
	if l.base != nil && e.set == 0 {
		out.node = r.child(l.base, elementName(name), nil)
	}
	switch {
	case e.set != 0 && e.stamp == yes && r.generation != nil:
		out.fields = append(out.fields, field{"ObservedGeneration", symbol(r.generation)})
	case e.set != 0 && e.stamp == no:
		out.fields = append(out.fields, field{"ObservedGeneration", zero})
	}
	status := &value{kind: kState, text: name, items: []*value{v}, clues: out.clues}
	out.fields = append(out.fields, field{"Status", status}, field{"Type", typ})
	return out
}

// withElement returns a list after a store into one of its elements, or into the given field of it.
func (r *run) withElement(s *state, v *value, name string, element *value, path []*node) *value {
	l := r.asList(v)
	out := &value{kind: kList, node: v.aliasedList()}
	what := ""
	if len(path) > 0 {
		what = path[0].name
	}
	switch {
	case isConstantType(name) || r.scans[name] != nil && name[0] == someType[0]:
		if what == "" && r.conditionType(s, r.selectField(element, "Type", nil)) != name {
			l = l.blur()
		}
		e := r.entryOf(s, name, element)
		if what != "" && what != "Status" {
			// Touching a condition confirms it. That it is being touched shows that it is there.
			e.set, e.old = (e.set|e.old)&ir.Present, 0
			e.edited, e.touched = r.editSite(), l.entry(name).set == 0 || l.entry(name).touched
		}
		out.list = r.withEntry(l, e)
	case what == "ObservedGeneration":
		r.stampsAll = true
		out.list = l
	case what == "" || what == "Status" || what == "Type":
		out.list = l.blur()
	default:
		out.list = l
	}
	return out
}

// withEntry writes a condition. One whose type is a symbol is tracked by that, but may be any other.
func (r *run) withEntry(l *list, e entry) *list {
	if !isConstantType(e.name) && (l.own || e.name == someType) {
		l = l.blur()
	}
	if e.name == someType {
		return l
	}
	if was := l.find(e.name); was != nil && was.set != 0 && e.set != 0 {
		e.flipped = was.flipped || was.old == 0 && e.set&ir.Absent == 0 && was.set&e.set == 0
	}
	return l.with(e)
}

func (r *run) editSite() *site {
	at := r.editing
	return &at
}

// entryOf reads a condition struct.
func (r *run) entryOf(s *state, name string, c *value) entry {
	e := entry{name: name, literal: c.at, edited: r.editSite()}
	status := s.resolve(r.selectField(c, "Status", nil))
	if status.kind == kState && status.text == name {
		// A condition that is only being moved from one list to another keeps its history.
		if from := r.stateSource(s, status); from.own {
			e = r.settle(s, from, name)
			e.set, e.old = e.set&ir.Present, e.old&ir.Present
			if e.set|e.old != 0 && e.set == 0 && !r.selectField(c, "ObservedGeneration", nil).is(r.generation) {
				return e
			}
			e.set, e.old, e.edited = e.set|e.old, 0, cmp.Or(e.edited, r.editSite())
		}
	}
	if e.set == 0 {
		e.set = r.statesOf(s, status)
	}
	if reason := r.selectField(c, "Reason", nil); reason.kind == kString {
		e.reason = reason.text
	}
	if reason, message := r.selectField(c, "Reason", nil), r.selectField(c, "Message", nil); reason.kind == kString && message.isConstant() && status.isConstant() {
		e.words = reason.text + " " + message.text
	}
	if e.set&ir.True != 0 {
		r.noteChildTrust(s, name, status.clues)
		e.inputs = r.inheritedInputs(s, name, e.inputs, status.clues.union(c.clues))
	}
	switch own := r.selectField(c, "ObservedGeneration", nil); {
	case own.is(r.generation):
		e.stamp = yes
	case own.kind == kZero:
		e.stamp = no
	default:
		e.stamp = maybe
	}
	return e
}

// statesOf returns the states that a value may stand for as a condition's status.
func (r *run) statesOf(s *state, v *value) ir.States {
	if v.kind == kState {
		return cmp.Or(r.elementStates(s, v)&ir.Present, ir.Present)
	}
	if v.constants() == nil {
		return ir.Present
	}
	var states ir.States
	for _, c := range v.constants() {
		states |= stateNamed(c.text)
	}
	return states
}

func stateNamed(status string) ir.States {
	switch status {
	case "True":
		return ir.True
	case "False":
		return ir.False
	}
	return ir.Unknown
}

func (r *run) removed(l *list, name string, at site) *list {
	if !isConstantType(name) && r.scans[name] == nil {
		return l.blur()
	}
	return r.reallocated(r.withEntry(l, entry{name: name, set: ir.Absent, edited: &at}))
}

// concatenated returns a list with conditions appended, each replacing any of its type.
func (r *run) concatenated(s *state, l *list, more *value) *list {
	switch more.kind {
	case kZero:
		return l
	case kSlice:
		last := ""
		for _, item := range more.items {
			l, last = r.upserted(s, l, r.deref(s, item)), s.resolve(r.selectField(r.deref(s, item), "Type", nil)).text
		}
		if more.open {
			l = l.blur()
		}
		l = r.reallocated(l)
		l.last = last
		return l
	}
	return r.reallocated(r.overlaid(l, r.view(s, more), nil))
}

func (r *run) upserted(s *state, l *list, c *value) *list {
	// An apply configuration holds its fields by pointer.
	for _, name := range []string{"Type", "Status"} {
		if p := r.selectField(c, name, nil); p.kind == kPointer {
			c = r.withField(c, name, r.deref(s, p))
		}
	}
	typ := r.selectField(c, "Type", nil)
	if typ.kind == kAnyType {
		return r.overlaid(l, r.view(s, typ.items[0]), r.focus(s, typ.node))
	}
	if choice := s.resolve(typ); choice.kind == kChoice {
		for _, name := range choice.items {
			l = l.with(r.settle(s, l, name.text).join(r.entryOf(s, name.text, c)))
		}
		return l
	}
	return r.withEntry(l, r.entryOf(s, r.conditionType(s, typ), c))
}

// overlaid returns l with the conditions of another list, other than those excepted.
func (r *run) overlaid(l, other *list, except []*value) *list {
	out := *l
	out.blurred = l.blurred || other.blurred
	switch {
	case other.base == nil || other.base == l.base:
	case l.base == nil:
		out.base, out.own = other.base, l.own || other.own
		for _, name := range except {
			if l.find(name.text) == nil {
				out = *out.with(entry{name: name.text, set: ir.Absent, edited: r.editSite()})
			}
		}
	default:
		out.blurred = true
	}
	for _, e := range other.entries {
		if slices.ContainsFunc(except, func(v *value) bool { return v.text == e.name }) {
			continue
		}
		if mine := l.find(e.name); mine != nil && mine.set != ir.Absent && e.set == ir.Absent && e.old == 0 {
			continue
		}
		out = *out.with(e)
	}
	return &out
}
