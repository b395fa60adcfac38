package alias

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
)

// A join is where paths meet: the start of a block, or the end of the function.
type join struct {
	*run
	// at is nil for the end of the function.
	at *ssa.BasicBlock
	// from are the blocks that lead here, and fork the last that all their paths pass.
	from []*ssa.BasicBlock
	fork *ssa.BasicBlock
	// inHeap is set while cells are joined, and not registers.
	inHeap bool
}

func (j *join) values(values []*value) *value { return merge(values, false, j.partial) }

// partial decides what becomes of a ref that only some paths bring.
func (j *join) partial(r ref, from int, values []*value, inElement bool) (ref, bool) {
	guards := guardsOfEdge(j.from[from], j.at, j.fork)
	if slices.ContainsFunc(guards, func(g guard) bool { return j.showsEmpty(g, r.place) }) {
		return r, false
	}
	doubt := ir.Sure
	for _, other := range values {
		switch {
		case other == nil || other.isAt(r.place):
		case other.has(func(p *place) bool { return p.root.kind == ir.RootCopy }):
			doubt = ir.OrCopy
		default:
			doubt = max(doubt, ir.OrOther)
		}
	}
	if doubt == ir.Sure {
		return r, true // the other paths have nil, which nothing is written through
	}
	lost := ref{place: nowhere}
	switch {
	case r.root.kind == ir.RootCached && slices.ContainsFunc(guards, guard.showsFailure):
		// What a lookup returns beside an error is nil:
		//
		//	pod, err := lister.Get(name)
		//	if err == nil { pod = pod.DeepCopy() }
		return r, false
	case r.isShared() && inElement:
		return lost, true
	}
	if j.isLoop() {
		// A loop that replaces something in memory may do so for each of many, which are not told apart.
		if j.inHeap && r.isShared() {
			return lost, true
		}
	} else if (r.root.block == nil || r.root.block.Dominates(j.fork)) && (r.isShared() || doubt == ir.OrCopy) && j.isChosenByState() {
		// The flag may well say that it has been replaced before:
		//
		//	if !copied { pod, copied = pod.DeepCopy(), true }
		return lost, true
	}
	return r.doubted(doubt, j.at), true
}

func (j *join) isLoop() bool { return j.at != nil && slices.ContainsFunc(j.from, j.at.Dominates) }

// isChosenByState reports whether the code's own bookkeeping has a say in which path is taken.
func (j *join) isChosenByState() bool {
	return slices.ContainsFunc(j.from, func(b *ssa.BasicBlock) bool {
		for ; b != nil; b = b.Idom() {
			if cond := condition(b); cond != nil && isState(cond) {
				return true
			} else if b == j.fork {
				break
			}
		}
		return false
	})
}

// heaps joins the heaps with which the paths arrive.
func (j *join) heaps() heap {
	first := j.exits[j.from[0].Index]
	same := true
	for _, b := range j.from[1:] {
		same = same && slices.Equal(first.cells, j.exits[b.Index].cells)
	}
	if same {
		return heap{cells: first.cells}
	}
	seen := make([]*place, j.stored+1)
	for _, b := range j.from {
		for _, c := range j.exits[b.Index].cells {
			seen[c.at.order] = c.at
		}
	}
	places := slices.DeleteFunc(seen, func(p *place) bool { return p == nil })

	j.inHeap = true
	out := heap{cells: make([]cell, 0, len(places)), owned: true}
	next, values := make([]int, len(j.from)), make([]*value, len(j.from))
	for _, at := range places {
		var made *value
		for i, b := range j.from {
			if cells := j.exits[b.Index].cells; next[i] < len(cells) && cells[next[i]].at == at {
				values[i], made = cells[next[i]].value, cells[next[i]].value
				next[i]++
			} else {
				values[i] = absent
			}
		}
		for i, b := range j.from {
			switch {
			case values[i] != absent:
			case at.root.block != nil && !at.root.block.Dominates(b):
				values[i] = made // it does not exist on that path
			default:
				values[i] = initial(at)
			}
		}
		out.cells = append(out.cells, cell{at, j.values(values)})
	}
	j.inHeap = false
	return out
}

// absent marks a cell that a path has not stored to.
var absent = &value{}
