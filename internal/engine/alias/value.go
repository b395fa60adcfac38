package alias

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
)

// A ref is one thing that a value may be. Its fields are those of [ir.Ref].
type ref struct {
	*place
	as    ir.Dynamic
	doubt ir.Doubt
	// since is the block where the paths met that make it doubtful.
	since *ssa.BasicBlock
	short bool
}

func (r ref) child(step string) ref {
	if r.place, r.short = r.place.child(step), false; r.place == nowhere {
		return ref{place: nowhere}
	}
	return r
}

func (r ref) doubted(d ir.Doubt, since *ssa.BasicBlock) ref {
	if r.place != nowhere && d != ir.Sure {
		if r.doubt == ir.Sure {
			r.since = since
		}
		r.doubt = max(r.doubt, d)
	}
	return r
}

// narrowed returns the ref as one to an object of a dynamic type, and whether it can be that.
func (r ref) narrowed(want ir.Dynamic) (ref, bool) {
	have := r.as
	switch {
	case want == "" || r.place == nowhere:
		return r, true
	case r.depth > 0: // as speaks of the root only
		return r, want != ir.SeenUnstructured
	case have == "":
		r.as = want
		return r, want != ir.SeenUnstructured || r.root.kind == ir.RootParam
	case want == ir.Structured:
		return r, !isUnstructured(have)
	case want == ir.SeenUnstructured:
		return r, isUnstructured(have)
	case have == ir.LikelyUnstructured, have == ir.Structured && want != ir.Unstructured:
		r.as = want
		return r, true
	}
	return r, have == want || isUnstructured(have) && isUnstructured(want)
}

func isUnstructured(d ir.Dynamic) bool {
	return d == ir.Unstructured || d == ir.SeenUnstructured || d == ir.LikelyUnstructured
}

// A value is what a register or some memory may hold. It never changes, and nil stands for Go's nil and zero.
// A shallow copy with one field replaced has the original as its ref, and the field as a part:
//
//	c := *pod
//	c.Spec.Containers = nil
type value struct {
	refs  []ref
	parts []part
}

type part struct {
	step  string
	value *value
}

// maxRefs bounds what one value may be. Further refs are unknown.
const maxRefs = 6

// maxKeys bounds the elements that are told apart by a constant key.
const maxKeys = 16

var unknown = &value{refs: []ref{{place: nowhere}}}

func valueOf(r ref) *value {
	if r.place == nowhere {
		return unknown
	}
	return &value{refs: []ref{r}}
}

func (v *value) all() []ref {
	if v == nil {
		return nil
	}
	return v.refs
}

func (v *value) isAt(p *place) bool {
	return slices.ContainsFunc(v.all(), func(r ref) bool { return r.place == p })
}

// has reports whether the value or a part of it may be a place that passes a test.
func (v *value) has(test func(*place) bool) bool {
	return v != nil && (slices.ContainsFunc(v.refs, func(r ref) bool { return test(r.place) }) ||
		slices.ContainsFunc(v.parts, func(p part) bool { return p.value.has(test) }))
}

// mapped returns the value with each ref replaced. One that f refuses is left out.
func (v *value) mapped(f func(ref) (ref, bool)) *value {
	if v == nil || v == unknown {
		return v
	}
	out := &value{}
	for _, r := range v.refs {
		if r, ok := f(r); ok {
			out.add(r)
		}
	}
	for _, p := range v.parts {
		out.parts = append(out.parts, part{p.step, p.value.mapped(f)})
	}
	return out.normal()
}

func (v *value) doubted(d ir.Doubt, since *ssa.BasicBlock) *value {
	if d == ir.Sure {
		return v
	}
	return v.mapped(func(r ref) (ref, bool) { return r.doubted(d, since), true })
}

// add adds a ref to a value that is still being made.
func (v *value) add(r ref) {
	if r.place == nowhere || len(v.refs) >= maxRefs && !v.isAt(r.place) {
		r = ref{place: nowhere}
	}
	i := slices.IndexFunc(v.refs, func(have ref) bool { return have.place == r.place })
	if i < 0 {
		v.refs = append(v.refs, r)
		return
	}
	have := v.refs[i].doubted(r.doubt, r.since)
	if have.short = have.short && r.short; have.as != r.as && r.as == "" {
		have.as = ""
	}
	v.refs[i] = have
}

func (v *value) normal() *value {
	switch {
	case len(v.parts) > 0:
	case len(v.refs) == 0:
		return nil
	case len(v.refs) == 1 && v.refs[0].place == nowhere:
		return unknown
	}
	return v
}

func (v *value) index(step string) int {
	return slices.IndexFunc(v.parts, func(p part) bool { return p.step == step })
}

// part returns a field or an element. That with no constant key may be any of them.
func (v *value) part(step string) *value {
	if v == nil || v == unknown {
		return v
	}
	out := v.exactPart(step)
	if step == ir.StepElement {
		for _, p := range v.parts {
			if p.step != step && isElement(p.step) {
				out = mix(out, p.value)
			}
		}
	}
	return out
}

func (v *value) exactPart(step string) *value {
	if v == nil || v == unknown {
		return v
	}
	i := v.index(step)
	if i < 0 && isElement(step) {
		i = v.index(ir.StepElement)
	}
	if i >= 0 {
		return v.parts[i].value
	}
	out := &value{}
	for _, r := range v.refs {
		out.add(r.child(step))
	}
	return out.normal()
}

// with returns the value with a part replaced.
func (v *value) with(path []string, to *value) *value {
	if len(path) == 0 {
		return to
	}
	step := path[0]
	if v != nil && len(v.parts) >= maxKeys && isElement(step) {
		step = ir.StepElement
	}
	old := v.part(step)
	if to = old.with(path[1:], to); step == ir.StepElement {
		to = mix(old, to)
	}
	if to == old {
		return v
	}
	out := &value{refs: v.all()}
	if v != nil {
		out.parts = make([]part, 0, len(v.parts)+1)
		for _, p := range v.parts {
			if p.step != step && (step != ir.StepElement || !isElement(p.step)) {
				out.parts = append(out.parts, p)
			}
		}
	}
	out.parts = append(out.parts, part{step, to})
	return out
}

// merge joins values part by part. For a ref that only some of them have, partial is given the position
// of one that has it, and all the values at that part, and returns what becomes of the ref.
func merge(values []*value, inElement bool, partial func(r ref, from int, values []*value, inElement bool) (ref, bool)) *value {
	if !slices.ContainsFunc(values, func(v *value) bool { return v != values[0] }) {
		return values[0]
	}
	out := &value{}
	for i, v := range values {
		if v == nil {
			continue
		}
		for _, r := range v.refs {
			ok := true
			if r.place != nowhere && slices.ContainsFunc(values, func(other *value) bool { return !other.isAt(r.place) }) {
				r, ok = partial(r, i, values, inElement)
			}
			if ok {
				out.add(r)
			}
		}
		for _, p := range v.parts {
			if out.index(p.step) < 0 {
				parts := make([]*value, len(values))
				for j, other := range values {
					parts[j] = other.exactPart(p.step)
				}
				out.parts = append(out.parts, part{p.step, merge(parts, inElement || isElement(p.step), partial)})
			}
		}
	}
	return out.normal()
}

// union returns a value that may be either. The refs carry their own doubts.
func union(a, b *value) *value {
	if a == nil {
		return b
	}
	return merge([]*value{a, b}, false, func(r ref, _ int, _ []*value, _ bool) (ref, bool) { return r, true })
}

// mix joins the elements of one slice or map, which are not told apart. Where some are shared and some are
// not, none is taken to be:
//
//	for i := range pods { pods[i] = pods[i].DeepCopy() }
func mix(a, b *value) *value {
	if a == nil {
		return b
	}
	return merge([]*value{a, b}, true, func(r ref, from int, values []*value, _ bool) (ref, bool) {
		other := values[1-from]
		switch {
		case other == nil:
		case !r.isShared():
			r = r.doubted(ir.OrCopy, nil)
		case slices.ContainsFunc(other.refs, func(o ref) bool { return !o.isShared() }):
			r = ref{place: nowhere}
		}
		return r, true
	})
}
