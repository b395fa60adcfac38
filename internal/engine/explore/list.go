package explore

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
)

// A list is an immutable list of conditions, keyed by type.
type list struct {
	// base names the list that it started as. Conditions without an entry are as they were there,
	// or absent if base is nil.
	base    *node
	entries []entry // sorted by name
	// backing identifies the array, so that a slice read earlier sees stores into its elements.
	backing int32
	// own is set for the primary's conditions, and for copies of them.
	own bool
	// blurred is set once a condition of unknown type has been written.
	blurred bool
	// last is the type of the condition that has just been appended.
	last string
}

const noBacking = -1

// An entry is a condition. It may be in the states that the pass set, or in those that it had.
type entry struct {
	name     string
	set, old ir.States
	stamp    truth // whether it carries the generation
	literal  *site // where the condition was declared
	edited   *site
	// inputs are the inherited conditions that it was computed from; anyType stands for all.
	inputs []string
	// touched is set if only its reason, message or the like was assigned.
	touched bool
	// flipped is set once the pass has given it two statuses, which moves its transition time.
	flipped bool
	// words are its reason and message, if both are constants.
	words  string
	reason string // if it is a constant
}

// Types that are not constants.
const (
	anyType  = "*" // followed by a number: the element that stands for all others in that scan
	someType = "?" // followed by a number: the value of that symbol; alone: any one element
)

// noType is the type of a condition that was left empty.
const noType = `""`

func isConstantType(name string) bool {
	return name != "" && !strings.HasPrefix(name, anyType) && !strings.HasPrefix(name, someType)
}

// conditionType returns the key that a value is as a condition's type.
func (r *run) conditionType(s *state, v *value) string {
	switch v = s.resolve(v); v.kind {
	case kZero:
		return noType
	case kString:
		if v.text[0] != anyType[0] && v.text[0] != someType[0] {
			return v.text
		}
	case kAnyType:
		return v.text
	case kSymbol:
		if v.node.root != r.opaque {
			name := someType + strconv.Itoa(int(v.node.id))
			r.scans[name] = v.node
			return name
		}
	}
	return someType
}

func listValue(l *list) *value { return &value{kind: kList, list: l} }

func (l *list) index(name string) (int, bool) {
	return slices.BinarySearchFunc(l.entries, name, func(e entry, name string) int { return cmp.Compare(e.name, name) })
}

func (l *list) find(name string) *entry {
	if i, ok := l.index(name); ok {
		return &l.entries[i]
	}
	return nil
}

// entry returns the entry for a type, or the one that its absence implies.
func (l *list) entry(name string) entry {
	switch e := l.find(name); {
	case e != nil:
		return *e
	case l.base == nil && !l.blurred:
		return entry{name: name, set: ir.Absent}
	}
	return entry{name: name, old: ir.AnyState}
}

func (l *list) with(e entry) *list {
	out := *l
	i, ok := l.index(e.name)
	out.entries = make([]entry, 0, len(l.entries)+1)
	out.entries = append(append(out.entries, l.entries[:i]...), e)
	if ok {
		i++
	}
	out.entries = append(out.entries, l.entries[i:]...)
	return &out
}

func (l *list) blur() *list {
	out := *l
	out.blurred = true
	return &out
}

func (r *run) reallocated(l *list) *list {
	out := *l
	r.backings++
	out.backing, out.last = r.backings, ""
	return &out
}

func (l *list) same(m *list) bool {
	if l == m {
		return true
	}
	if l.base != m.base || l.blurred || m.blurred {
		return false
	}
	return !slices.ContainsFunc(entryNames(l, m), func(name string) bool { return !l.entry(name).same(m.entry(name)) })
}

// mayBeSame reports whether two lists differ only in conditions that the pass has set in both, perhaps
// to the same. Transition times are in whole seconds, so even a flip and back need not show on the wire.
func (l *list) mayBeSame(m *list) bool {
	return l.base == m.base && !l.blurred && !m.blurred && !slices.ContainsFunc(entryNames(l, m), func(name string) bool {
		e, f := l.entry(name), m.entry(name)
		return !e.same(f) && (e.set&f.set == 0 || e.words != "" && f.words != "" && e.words != f.words)
	})
}

// same reports whether two entries are the work of the same edit, of edits that say the same, or of none.
func (e entry) same(f entry) bool {
	return e.edited == f.edited && (e.set == 0) == (f.set == 0) || e.set == ir.Absent && f.set == ir.Absent && e.old|f.old == 0 ||
		e.words != "" && e.words == f.words && e.set == f.set && e.old|f.old == 0 && e.stamp == f.stamp && e.flipped == f.flipped
}

func entryNames(l, m *list) []string {
	names := make([]string, 0, len(l.entries)+len(m.entries))
	for _, e := range l.entries {
		names = append(names, e.name)
	}
	for _, e := range m.entries {
		if l.find(e.name) == nil {
			names = append(names, e.name)
		}
	}
	slices.Sort(names)
	return names
}

func (e entry) join(f entry) entry {
	if e.edited == nil {
		e.edited, e.literal, e.stamp, e.touched = f.edited, f.literal, f.stamp, f.touched
	} else if f.edited != nil {
		e.touched = e.touched && f.touched
		if e.stamp != f.stamp {
			e.stamp = maybe
		}
	}
	if e.words != f.words || e.set != f.set {
		e.words = ""
	}
	e.set, e.old, e.flipped = e.set|f.set, e.old|f.old, e.flipped && f.flipped
	var grew bool
	e.inputs = unionOf(e.inputs, f.inputs, &grew)
	return e
}

// class is what keeps two paths apart when the entry is the top's.
func (e *entry) class() uint64 {
	return bit(e.set&ir.True != 0) | bit(e.set&^ir.True != 0)<<1 | bit(len(e.inputs) > 0)<<2 | bit(e.old != 0)<<3
}

// settle returns the entry for a type, narrowed by what the state knows of the original list.
func (r *run) settle(s *state, l *list, name string) entry {
	e := l.entry(name)
	if e.old != 0 && l.base != nil && l.base.root != r.opaque && !l.blurred {
		if s.knows(l.base, fEmpty) {
			e.old &= ir.Absent
		} else if element := l.base.children[elementName(name)]; element != nil {
			e.old &= ir.States(s.mask(element, uint8(ir.AnyState)))
		}
	}
	return e
}

// states returns the states that a condition may be in.
func (r *run) states(s *state, l *list, name string) ir.States {
	if name == someType {
		return ir.AnyState
	}
	e := r.settle(s, l, name)
	return e.set | e.old
}

// narrow records that a condition is in one of the given states.
func (r *run) narrow(s *state, v *value, name string, to ir.States) {
	l := r.view(s, v)
	e := l.entry(name)
	if name == someType || (e.set|e.old)&^to == 0 {
		return
	}
	if e.set == 0 && l.base != nil && l.base.root != r.opaque && !l.blurred {
		element := r.child(l.base, elementName(name), nil)
		s.learn(fact{node: element, kind: fMask, mask: s.mask(element, uint8(ir.AnyState)) & uint8(to)})
		return
	}
	if r.aliases(s, v) {
		e = r.settle(s, l, name)
		e.set, e.old = e.set&to, e.old&to
		narrowed := listValue(l.with(e))
		narrowed.node = r.load(s, v.node).aliasedList()
		r.put(s, v.node, narrowed)
	}
}

func (v *value) aliasedList() *node {
	if v.kind == kList {
		return v.node
	}
	return nil
}

// asList reads a value as a list of conditions.
func (r *run) asList(v *value) *list {
	switch v.kind {
	case kList:
		return v.list
	case kZero:
		return &list{}
	case kSymbol:
		return &list{base: v.node, own: v.node == r.conditions}
	case kSlice:
		return r.concatenated(&state{}, &list{}, v)
	}
	return &list{base: r.opaque, blurred: true, backing: noBacking}
}

// viewAt returns a list as read from an address.
func (r *run) viewAt(s *state, v *value, addr *node) *value {
	if v.kind == kList && v.node != nil && v.node != addr && r.aliases(s, v) {
		return v
	}
	if v.kind == kSlice {
		return v
	}
	return &value{kind: kList, list: r.asList(v), node: addr, clues: v.clues}
}

// aliases reports whether a slice still shares its array with the one at the address it was read from.
func (r *run) aliases(s *state, v *value) bool {
	if v.kind != kList || v.node == nil || v.list.backing == noBacking {
		return false
	}
	home := r.load(s, v.node)
	if home.kind == kList {
		return home.list.backing == v.list.backing && home.list.base == v.list.base
	}
	return home.kind == kSymbol && home.node == v.list.base && v.list.backing == 0
}

// view returns what a slice of conditions holds now.
func (r *run) view(s *state, v *value) *list {
	if r.aliases(s, v) {
		return r.asList(r.load(s, v.node))
	}
	return r.asList(v)
}
