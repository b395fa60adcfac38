package alias

import (
	"cmp"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
)

// The bounds of a summary. Writes past them are not seen, and memory past them is unknown.
const (
	maxWrites = 24
	maxStores = 16
	maxNew    = 8
)

// write records a write to shared memory, which happens in the current block.
func (r *run) write(to ref, w ir.Mutation) {
	if !to.isShared() || to.cell() == nil || !r.canReach(to) {
		return
	}
	guards := guardsOf(r.block, nil)
	if slices.ContainsFunc(guards, func(g guard) bool { return g.showsUnstored() || g.showsGone(to) }) {
		return
	}
	w.To = ir.Ref{Root: to.root.kind, Index: to.root.index, Path: to.pathFrom(nil), As: to.as}
	if to.root.kind == ir.RootCached {
		r.record(ir.CacheWrite{Mutation: w, Source: to.root.source, Got: to.root.got})
		return
	}
	if found, ok := r.writeByHandler(w); ok {
		r.record(found) // and not again for each handler that calls this one
		return
	}
	if slices.ContainsFunc(guards, func(g guard) bool { return isOption(r.fn, g.cond) }) {
		return
	}
	w.Conditional = w.Conditional || slices.ContainsFunc(guards, func(g guard) bool { return !g.isRoutine() })
	w.Needs = append(slices.Clip(w.Needs), needsOf(r.fn, guards)...)
	// One write speaks for all to the same cell, except in a literal, whose writes are each reported.
	cell := w.To.Path[:to.cell().depth]
	i := slices.IndexFunc(r.writes, func(other ir.Mutation) bool {
		return other.To.Index == w.To.Index && other.To.As == w.To.As && slices.Equal(cellOf(other.To.Path), cell) &&
			(len(other.Needs) == 0 || slices.Equal(other.Needs, w.Needs)) && (r.fn.Parent() == nil || other.At == w.At)
	})
	if i < 0 {
		r.writes = append(r.writes, w)
	} else if r.writes[i].Conditional && !w.Conditional && len(w.Needs) == 0 {
		r.writes[i] = w
	}
}

func cellOf(path []string) []string {
	for len(path) > 0 && path[len(path)-1] != ir.StepDeref {
		path = path[:len(path)-1]
	}
	return path
}

func (a *analysis) record(w ir.CacheWrite) {
	if !slices.ContainsFunc(a.out.Writes, func(other ir.CacheWrite) bool { return other.At == w.At && other.Got == w.Got }) {
		a.out.Writes = append(a.out.Writes, w)
	}
}

// summarize runs the function, and returns what its callers need to know.
func (r *run) summarize() *ir.Aliasing {
	r.follow()
	s := &summarizer{run: r, out: &ir.Aliasing{Writes: r.writes}}
	if len(r.writes) > maxWrites {
		slices.SortStableFunc(r.writes, func(a, b ir.Mutation) int { return cmp.Compare(len(a.To.Path), len(b.To.Path)) })
		s.out.Writes = r.writes[:maxWrites]
	}
	if j := r.returns(); len(j.from) > 0 {
		r.heap = j.heaps()
		s.addResults(j)
		s.addStores()
	}
	if len(s.out.Writes)+len(s.out.Stores)+len(s.out.Results) == 0 {
		return noEffect
	}
	return s.out
}

// returns returns the join of the function's returns.
func (r *run) returns() *join {
	j := &join{run: r}
	for _, b := range r.fn.Blocks {
		if _, ok := b.Instrs[len(b.Instrs)-1].(*ssa.Return); ok && r.done[b.Index] {
			j.from = append(j.from, b)
			for j.fork = cmp.Or(j.fork, b); !j.fork.Dominates(b); {
				j.fork = j.fork.Idom()
			}
		}
	}
	return j
}

// A summarizer puts the state at the end of a run in terms that callers understand.
type summarizer struct {
	*run
	out *ir.Aliasing
	// made and cached are the roots that the summary has numbered.
	made, cached []*place
}

func (s *summarizer) addResults(j *join) {
	results, known := s.fn.Signature.Results(), 0
	for i := range results.Len() {
		v := unknown
		if s.isTracked(results.At(i).Type()) {
			values := make([]*value, len(j.from))
			for k, b := range j.from {
				values[k] = s.valueOf(b.Instrs[len(b.Instrs)-1].(*ssa.Return).Results[i])
			}
			v = j.values(values)
		}
		if s.out.Results = append(s.out.Results, s.held(v, true)); v != unknown {
			known = i + 1
		}
	}
	if s.out.Results = s.out.Results[:known]; known == 0 {
		s.out.Results = nil // as it is once it has been through a fact
	}
}

func (s *summarizer) addStores() {
	var changed []*place
	for _, c := range s.heap.cells {
		if c.at.root.kind == ir.RootParam {
			changed = append(changed, c.at)
			s.addChanges(c.at, c.value)
		}
	}
	if len(s.out.Stores) > maxStores {
		s.out.Stores = nil
		slices.SortStableFunc(changed, func(a, b *place) int { return cmp.Compare(a.depth, b.depth) })
		for _, at := range changed[:min(len(changed), maxStores)] {
			s.addStore(at, unknown)
		}
	}
	// The list grows while it is read.
	for i := 0; i < len(s.made); i++ {
		at := s.made[i].child(ir.StepDeref)
		if v := s.heap.content(at); s.leadsToShared(v, 0) {
			s.addStore(at, v)
		}
	}
}

// addChanges adds a store for each part of a cell that differs, so that the caller's other parts stay as they are.
func (s *summarizer) addChanges(at *place, v *value) {
	if len(v.all()) != 1 || v.refs[0].place != at {
		s.addStore(at, v)
		return
	}
	for _, p := range v.parts {
		if child := at.child(p.step); child != nowhere {
			s.addChanges(child, p.value)
		}
	}
}

func (s *summarizer) addStore(at *place, v *value) {
	s.out.Stores = append(s.out.Stores, ir.Stored{To: s.ref(ref{place: at}), Value: s.held(v, at.root.kind == ir.RootParam)})
}

// leadsToShared reports whether a value holds anything shared, itself or in new memory that it points to.
func (s *summarizer) leadsToShared(v *value, depth int) bool {
	const maxPointers = 3
	return v.has(func(p *place) bool {
		if !p.isNew() {
			return p.isShared()
		}
		return depth < maxPointers && s.leadsToShared(s.heap.load(ref{place: p.child(ir.StepDeref)}), depth+1)
	})
}

// held encodes a value. New memory is told apart if it leads to something shared, or if the caller holds it directly.
func (s *summarizer) held(v *value, direct bool) ir.Held {
	var h ir.Held
	if v == nil {
		return h
	}
	for _, x := range v.refs {
		if x.isNew() && (x.root.function != nil || !direct && !s.leadsToShared(valueOf(x), 0)) {
			x = ref{place: nowhere}
		}
		h.Refs = append(h.Refs, s.ref(x))
	}
	for _, p := range v.parts {
		h.Parts = append(h.Parts, ir.HeldPart{Step: p.step, Held: s.held(p.value, false)})
	}
	return h
}

func (s *summarizer) ref(x ref) ir.Ref {
	out := ir.Ref{Root: x.root.kind, Index: x.root.index, Path: x.pathFrom(nil), As: x.as, Doubt: x.doubt, Short: x.short}
	top := x.place
	for top.parent != nil {
		top = top.parent
	}
	switch {
	case x.isNew():
		if !slices.Contains(s.made, top) {
			if len(s.made) == maxNew {
				return ir.Ref{}
			}
			s.made = append(s.made, top)
		}
		out.Index = int32(slices.Index(s.made, top))
	case x.root.kind == ir.RootCached:
		if !slices.Contains(s.cached, top) {
			s.cached, s.out.Sources = append(s.cached, top), append(s.out.Sources, x.root.source)
		}
		out.Index = int32(slices.Index(s.cached, top))
	}
	return out
}
