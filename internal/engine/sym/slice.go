package sym

import (
	"slices"
)

// slices joins slices of different lengths, into one with a sample of each kind of element.
func (j *Joiner) slices(a, b *Value) *Value {
	if a.IsCovered() && b.IsCovered() && (j.a.HasParts(a) || j.b.HasParts(b)) {
		if out := j.parts(a, b); len(out.Items) <= maxParts {
			return out
		}
	}
	out := &Value{Kind: KindSlice, Partial: true, N: min(a.N, b.N), Items: a.Items}
	for _, item := range b.Items {
		like := func(v *Value) bool { return v.Kind == item.Kind && v.Type == item.Type && v.Text == item.Text }
		if len(out.Items) < maxChoices && !slices.ContainsFunc(out.Items, like) {
			out.Items = append(slices.Clip(out.Items), item)
		}
	}
	if a.Partial && !a.Covered && a.N == out.N && len(a.Items) == len(out.Items) {
		return a
	}
	j.Grew = true
	return out
}

// maxParts is the number of bits in [Value.Optional].
const maxParts = 64

// IsCovered reports whether a slice has no elements but its Items.
func (v *Value) IsCovered() bool {
	return v.IsZero() || v.Kind == KindSlice && (!v.Partial || v.Covered)
}

// HasParts reports whether a slice has elements that are worth telling apart: code, the holders of the
// primary, errors, or other objects that the pass has fetched by name.
func (m *Memory) HasParts(v *Value) bool {
	return slices.ContainsFunc(v.Items, func(item *Value) bool {
		base := m.Deref(item).Base()
		return item.IsCode() || item.Kind == KindError || base != nil && base.Key != nil || m.Reaches(item)
	})
}

func samePart(a, b *Value) bool {
	return a.Kind == b.Kind && a.Type == b.Type && a.Text == b.Text && a.Node == b.Node && a.Call == b.Call
}

// parts joins two covered slices into one that has the elements of both, in order. Which of the optional ones
// go together is lost.
//
//	if w.Spec.Backups {
//		parts = append(parts, &backups{w})
func (j *Joiner) parts(a, b *Value) *Value {
	out := &Value{Kind: KindSlice, Partial: true, Covered: true, N: min(a.N, b.N)}
	emit := func(v *Value, optional uint64) {
		// Alternatives are listed in the order of their joining, which need not be the same on both sides.
		if optional&1 != 0 && slices.ContainsFunc(out.Items, func(w *Value) bool { return samePart(v, w) }) {
			return
		}
		out.Optional |= optional & 1 << len(out.Items)
		out.Items = append(out.Items, v)
	}
	for x, y := 0, 0; x < len(a.Items) || y < len(b.Items); {
		switch {
		case x < len(a.Items) && y < len(b.Items) && samePart(a.Items[x], b.Items[y]):
			emit(j.Value(a.Items[x], b.Items[y]), a.Optional>>x|b.Optional>>y)
			x, y = x+1, y+1
		case x == len(a.Items) || slices.ContainsFunc(b.Items[y:], func(v *Value) bool { return samePart(a.Items[x], v) }):
			emit(b.Items[y], 1)
			y++
		default:
			emit(a.Items[x], 1)
			x++
		}
	}
	if a.Covered && a.N == out.N && a.Optional == out.Optional && slices.Equal(a.Items, out.Items) {
		return a
	}
	j.Grew = j.Grew || !a.Covered || a.Optional != out.Optional || len(a.Items) != len(out.Items)
	return out
}
