package explore

import (
	"cmp"
	"slices"
)

// The methods here join values; those in join.go join states.

func (j *joiner) values(a, b []*value) []*value {
	out := a
	for i := range min(len(a), len(b)) {
		if v := j.value(a[i], b[i]); v != a[i] {
			if &out[0] == &a[0] {
				out = slices.Clone(a)
			}
			out[i] = v
		}
	}
	return out
}

// maxChoices bounds the constants that a joined value is known to be one of.
const maxChoices = 12

// value returns a itself if that covers b.
func (j *joiner) value(a, b *value) *value {
	if a == b {
		return a
	}
	out := j.shape(a, b)
	if out.kind != b.kind && b.kind <= kPointer && b.kind != kSymbol {
		for _, c := range b.clues {
			if c.kind == cCondition && j.r.shape != nil {
				j.untied = appendNew(j.untied, j.r.child(j.r.conditions, elementName(c.text), nil))
			} else if c.kind == cOtherStatus && c.text != "" {
				j.untied = appendNew(j.untied, j.r.child(c.node, elementName(c.text), nil))
			}
		}
	}
	if cs := a.clues.join(b.clues); len(cs) != len(out.clues) || cs.kinds() != out.clues.kinds() {
		out = out.clone()
		out.clues = cs
	}
	return out
}

func (j *joiner) shape(a, b *value) *value {
	switch {
	case a.kind == kUnknown:
		return a
	case (a.kind == kList || b.kind == kList) && listLike(a) && listLike(b):
		return j.lists(a, b)
	case (a.kind == kStruct || b.kind == kStruct) && structLike(a) && structLike(b):
		return j.structs(a, b)
	case (a.kind == kSlice || b.kind == kSlice) && (a.kind == kZero || b.kind == kZero || a.kind == b.kind):
		return j.slices(a, b)
	case a.kind == b.kind && j.alike(a, b):
		if items := j.values(a.items, b.items); len(items) > 0 && &items[0] != &a.items[0] {
			a = a.clone()
			a.items = items
		}
		return a
	case a.kind == kSymbol && b.kind == kSymbol && (a.node.key != nil || b.node.key != nil) && a.node.typ == b.node.typ:
		return j.objects(a, b)
	case a.kind == kSymbol && a.node.nonEmpty && (b.kind == kString || b.kind == kSymbol && b.node.nonEmpty):
		return j.widened(a, j.r.someText)
	case b.kind == kSymbol && b.node.nonEmpty && a.kind == kString:
		return j.widened(a, j.r.someText)
	case j.peerOrNil(a) && j.peerOrNil(b):
		return j.widened(a, j.r.somePeer)
	case a.kind == kError && b.kind == kError:
		// One witness is enough, if it is one that the rules do not excuse.
		if a.err.step.kind == readStep && b.err.step.kind != readStep || a.err.sentinel != "" && b.err.sentinel == "" && b.err.step.kind != readStep {
			return b
		}
		return a
	case a.constants() != nil && b.constants() != nil && a.kind != kInt && b.kind != kInt:
		choice := &value{kind: kChoice, items: a.constants()}
		for _, c := range b.constants() {
			if !slices.ContainsFunc(choice.items, func(v *value) bool { return sameConstant(v, c) }) {
				choice.items = append(slices.Clip(choice.items), c)
			}
		}
		if a.kind == kChoice && len(choice.items) == len(a.items) {
			return a
		}
		if j.grew = true; len(choice.items) <= maxChoices {
			return choice
		}
	}
	j.grew = true
	out := &value{kind: kUnknown}
	if a.typ == b.typ {
		out.typ = a.typ
	}
	return out
}

func (j *joiner) peerOrNil(v *value) bool {
	return v.kind == kZero || v.kind == kSymbol && (v.node.listed || v.node == j.r.somePeer)
}

// widened names a value by the node that stands for all of its kind.
func (j *joiner) widened(a *value, to *node) *value {
	if a.is(to) {
		return a
	}
	j.grew = true
	return symbol(to)
}

// objects names what is one of two other objects: the one fetched, say, or the reply to its update.
func (j *joiner) objects(a, b *value) *value {
	if slices.Contains(a.node.either, b.node) {
		return a
	}
	root := j.r.rootFor(rootKey{slot: int(a.node.id), of: b.node})
	root.typ, root.key, root.either = a.node.typ, cmp.Or(a.node.key, b.node.key), slices.Concat(a.node.either, b.node.either, []*node{a.node, b.node})
	root.vague = root.vague || a.node.vague || b.node.vague || j.a.knowsOf(a.node) || j.b.knowsOf(b.node)
	j.grew = true
	return symbol(root).withType(a.typ)
}

// alike reports whether two values of one kind differ at most in their items.
func (j *joiner) alike(a, b *value) bool {
	return a.kind != kChoice && a.n == b.n && a.text == b.text && a.node == b.node && a.err == b.err &&
		a.handle == b.handle && a.relation == b.relation && a.call == b.call && len(a.items) == len(b.items)
}

// field joins the values of a struct's field. Two copies of a status are compared field by field, and
// values that are not followed by identity. So copies share the result just if they did on both sides.
func (j *joiner) field(a, b *value) *value {
	if a == b || !j.inPrimary {
		return j.value(a, b)
	}
	for _, known := range j.joined {
		if known.a == a && known.b == b {
			return known.out
		}
	}
	out := j.value(a, b)
	if out == a && a != unknown && a.kind != kStruct && a.kind != kList && !j.r.same(a, b) {
		out = a.clone()
	}
	if a == unknown || b == unknown {
		return out // each use of it is another value
	}
	j.joined = append(j.joined, joinedField{a, b, out})
	return out
}

func (j *joiner) structs(a, b *value) *value {
	if base := a.base(); base != nil && base.root == j.r.object && !j.inPrimary {
		j.inPrimary = true
		defer func() { j.inPrimary = false }()
	}
	if out, ok := j.likeStructs(a, b); ok {
		return out
	}
	out := &value{kind: kStruct, node: a.base(), at: a.at, typ: a.typ}
	changed := a.kind != kStruct
	if a.base() != b.base() && out.node != j.r.opaque {
		// A status that one path replaced with a literal is still the primary's.
		if out.node = j.r.opaque; a.base() != nil && a.base().root == j.r.object {
			out.node = a.base()
		} else if b.base() != nil && b.base().root == j.r.object {
			out.node = b.base()
		}
		changed, j.grew = true, j.grew || out.node != a.base()
	}
	for _, name := range fieldNames(a, b) {
		x := j.r.selectField(a, name, nil)
		v := j.field(x, j.r.selectField(b, name, nil))
		out.fields, changed = append(out.fields, field{name, v}), changed || v != x
	}
	if !changed {
		return a
	}
	return out
}

// likeStructs is the short way for structs that have had the same fields assigned.
func (j *joiner) likeStructs(a, b *value) (*value, bool) {
	if a.kind != b.kind || a.node != b.node || !slices.EqualFunc(a.fields, b.fields, func(x, y field) bool { return x.name == y.name }) {
		return nil, false
	}
	out := a
	for i, f := range a.fields {
		if v := j.field(f.v, b.fields[i].v); v != f.v {
			if out == a {
				out = &value{kind: kStruct, node: a.node, at: a.at, typ: a.typ, fields: slices.Clone(a.fields)}
			}
			out.fields[i].v = v
		}
	}
	return out, true
}

func (j *joiner) slices(a, b *value) *value {
	if a.kind == b.kind && len(a.items) == len(b.items) && a.open == b.open && a.n == b.n && !a.open {
		if items := j.values(a.items, b.items); len(items) > 0 && &items[0] != &a.items[0] {
			a = a.clone()
			a.items = items
		}
		return a
	}
	out := &value{kind: kSlice, open: true, n: min(a.n, b.n), items: a.items}
	for _, item := range b.items {
		if len(out.items) < maxChoices && !slices.ContainsFunc(out.items, func(v *value) bool {
			return v.kind == item.kind && v.typ == item.typ && v.text == item.text
		}) {
			out.items = append(slices.Clip(out.items), item)
		}
	}
	if a.open && a.n == out.n && len(a.items) == len(out.items) {
		return a
	}
	j.grew = true
	return out
}

func listLike(v *value) bool {
	return v.kind == kList || v.kind == kSymbol || v.kind == kZero || v.kind == kSlice || v.kind == kUnknown
}

func (j *joiner) lists(a, b *value) *value {
	x, y := j.r.asList(a), j.r.asList(b)
	if x == y && a.node == b.node {
		return a
	}
	out := &list{base: x.base, backing: x.backing, own: x.own || y.own, blurred: x.blurred || y.blurred}
	if x.backing != y.backing {
		out.backing = memo(j.r.joinedBackings, [2]int32{x.backing, y.backing}, func([2]int32) int32 {
			j.r.backings++
			return j.r.backings
		})
	}
	if x.base == nil {
		out.base = y.base
	} else if y.base != nil && y.base != x.base {
		out.base, out.blurred = j.r.opaque, out.own
	}
	changed := out.base != x.base || out.blurred != x.blurred
	names := entryNames(x, y)
	out.entries = make([]entry, 0, len(names))
	for _, name := range names {
		// What each side knows of an inherited condition goes into the entry, as the facts that
		// say so may not survive the join.
		e, f := j.r.settle(j.a, x, name), j.r.settle(j.b, y, name)
		joined := e.join(f)
		out.entries, changed = append(out.entries, joined), changed || joined.set != e.set || joined.old != e.old
	}
	j.grew = j.grew || changed
	v := listValue(out)
	if a.node == b.node && a.kind == b.kind {
		v.node = a.node
	}
	return v
}
