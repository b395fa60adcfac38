package alias

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
)

// A root is a value that memory is reached from: a parameter, a pointer to something new, or a cached object.
type root struct {
	kind ir.Root
	// index is the position of a parameter.
	index int32
	// block is where it comes to be. It is nil for what the function is given.
	block *ssa.BasicBlock
	// zeroed is set for new memory that holds nothing until it is assigned. Other new memory holds the unknown.
	zeroed bool
	// function is set for a function value: an *ssa.Function or an *ssa.MakeClosure.
	function ssa.Value
	// source and got say where a cached object came from, as in [ir.CacheWrite].
	source ir.Source
	got    ir.Spot
}

// A place is a root and a path from it. As a value it stands for what was there before the function wrote to
// it. Places are interned, so they are compared as pointers.
type place struct {
	root     *root
	parent   *place
	step     string
	depth    int
	children []*place
	// order sorts the heap. It is given when the place is first stored to.
	order int
}

// maxDepth bounds a path, which a loop over a recursive type would make longer and longer.
const maxDepth = 16

// nowhere is the place of whatever is not followed.
var nowhere = &place{root: &root{}}

func (p *place) child(step string) *place {
	switch {
	case p == nowhere || p.depth == maxDepth:
		return nowhere
	case step == ir.StepDeref && p.step == ir.StepAddress:
		return p.parent
	case step == "ObjectMeta" && p.step == step:
		return p // a metav1.Object may be the object, or only its metadata
	}
	for _, c := range p.children {
		if c.step == step {
			return c
		}
	}
	c := &place{root: p.root, parent: p, step: step, depth: p.depth + 1}
	p.children = append(p.children, c)
	return c
}

// cell returns the piece of memory that a place lies in, which is what its last pointer points to, or nil.
func (p *place) cell() *place {
	for p != nil && p.step != ir.StepDeref {
		p = p.parent
	}
	return p
}

// pathFrom returns the steps from an ancestor, or from the root if that is nil.
func (p *place) pathFrom(ancestor *place) []string {
	var steps []string
	for ; p != ancestor && p.parent != nil; p = p.parent {
		steps = append(steps, p.step)
	}
	slices.Reverse(steps)
	return steps
}

// isShared reports whether others may hold the place too: it is the cache's, or the caller's.
func (p *place) isShared() bool { return p.root.kind == ir.RootParam || p.root.kind == ir.RootCached }

func (p *place) isNew() bool { return p.root.kind == ir.RootNew || p.root.kind == ir.RootCopy }

func isElement(step string) bool { return step[0] == '[' }
