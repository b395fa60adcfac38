package alias

import (
	"cmp"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
)

// A heap has the cells that the function has stored to, in their order.
type heap struct {
	cells []cell
	// owned is set once cells is no longer shared with another block's heap.
	owned bool
}

type cell struct {
	at    *place
	value *value
}

func (h *heap) find(at *place) (int, bool) {
	return slices.BinarySearchFunc(h.cells, at.order, func(c cell, order int) int { return cmp.Compare(c.at.order, order) })
}

// content returns what a cell holds.
func (h *heap) content(at *place) *value {
	if i, ok := h.find(at); ok {
		return h.cells[i].value
	}
	return initial(at)
}

func initial(at *place) *value {
	switch {
	case at.isShared():
		return valueOf(ref{place: at})
	case at.root.zeroed:
		return nil
	}
	return unknown
}

// load returns what is at a location. What the pointer's ref is doubted for, or known as, holds of that too.
func (h *heap) load(at ref) *value {
	c := at.cell()
	if c == nil {
		return unknown
	}
	i, stored := h.find(c)
	switch {
	case !stored && c.isShared():
		return valueOf(at)
	case !stored:
		return initial(c)
	}
	v := h.cells[i].value
	for _, step := range at.pathFrom(c) {
		v = v.part(step)
	}
	if at.as == "" && at.doubt == ir.Sure {
		return v
	}
	return v.mapped(func(r ref) (ref, bool) {
		if r.root == at.root && r.as == "" {
			r.as = at.as
		}
		return r.doubted(at.doubt, at.since), true
	})
}

// loadAll returns what is at any of some locations.
func (h *heap) loadAll(locations []ref) *value {
	var v *value
	for _, at := range locations {
		v = union(v, h.load(at))
	}
	return v
}

// pointees returns the locations that a pointer, a slice or a map leads to, and then some steps.
func pointees(pointer *value, steps ...string) []ref {
	locations := slices.Clone(pointer.all())
	for i := range locations {
		locations[i] = locations[i].child(ir.StepDeref)
		for _, step := range steps {
			locations[i] = locations[i].child(step)
		}
	}
	return locations
}

// store puts a value at one of some locations. With several, it is mixed with what each had, so that neither
// a replaced map nor its replacement is taken for the cache's.
func (r *run) store(locations []ref, v *value) {
	for _, at := range locations {
		c := at.cell()
		if c == nil {
			continue
		}
		to := v
		if len(locations) > 1 {
			to = mix(r.heap.load(ref{place: at.place}), v)
		}
		r.set(c, r.heap.content(c).with(at.pathFrom(c), to))
	}
}

func (r *run) set(at *place, v *value) {
	h := &r.heap
	i, ok := h.find(at)
	if ok && h.cells[i].value == v || !ok && !at.isShared() && v == initial(at) {
		return
	}
	if at.order == 0 {
		r.stored++
		at.order, i = r.stored, len(h.cells)
	}
	if !h.owned {
		h.cells, h.owned = append(make([]cell, 0, len(h.cells)+4), h.cells...), true
	}
	if ok {
		h.cells[i].value = v
	} else {
		h.cells = slices.Insert(h.cells, i, cell{at, v})
	}
}

// forget makes unknown the memory that code which is not followed may assign through a value. An object that is
// shared stays so, since replacing a field of it would be a write as well.
func (r *run) forget(v *value) {
	if v == nil || v == unknown {
		return
	}
	for _, at := range pointees(v) {
		if at.isNew() || at.root.kind == ir.RootParam && at.depth == 1 && !r.isObject(at.root) {
			old := r.heap.load(ref{place: at.place})
			r.store([]ref{at}, unknown)
			if at.isNew() && old != unknown && r.heap.load(ref{place: at.place}) == unknown {
				r.forget(old)
			}
		}
	}
	for _, p := range v.parts {
		r.forget(p.value)
	}
}
