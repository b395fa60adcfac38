package explore

import (
	"cmp"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/ir"
	"github.com/reconcilelint/reconcilelint/internal/result"
)

// A state stands for a group of paths that have reached one point.
type state struct {
	frame
	heap  []cell // sorted by id; copied on write
	facts *fact
	// ret is the result of the call that has just returned.
	ret *value

	ledger
	// edits may have been made and not stored.
	edits []edit
	// written holds the other objects whose spec may have been changed.
	written []childWrite
}

// A ledger is what a path has done to the primary. States are joined only if theirs agree in
// everything but places and may-flags.
type ledger struct {
	// stored is the primary as the API server has it, or nil before it is fetched.
	stored *value
	// sameGeneration says whether the pass began with the generation already observed.
	sameGeneration truth
	deleting       truth
	exempt         result.Exemption
	escaped        bool
	cause          *cause

	// bumpAt and loweredAt are the latest such edits of any copy; nil once taken back.
	bumpAt, loweredAt *site
	memoryTop         result.TopState
	// changed is set once a write has stored something new.
	changed bool

	writeAt *site
	// summaryAt is where the top was raised because all present conditions are True.
	summaryAt *site
	// compared is set if the path branched on a comparison of status that was not followed.
	compared bool
	// finalizing is set if the path may have looked at or edited the finalizers.
	finalizing bool
}

// A truth is a boolean that may be unknown.
type truth uint8

const (
	maybe truth = iota
	yes
	no
)

func truthOf(b bool) truth {
	if b {
		return yes
	}
	return no
}

// A frame is one activation. Those of callers are frozen, and shared between states.
type frame struct {
	caller    *frame
	registers []register
	decisions *decision
	defers    *deferred
	// wrote is an API write that every path has made since the function was entered.
	wrote *step
	// complaint is an error log or Warning event outside any branch.
	complaint *site
}

type register struct {
	id ir.Operand
	v  *value
}

type deferred struct {
	prev *deferred
	at   site
	args []*value
}

type cell struct {
	root *node
	v    *value
}

func (s *state) fork() *state {
	c := *s
	c.registers = append(make([]register, 0, len(s.registers)+4), s.registers...)
	return &c
}

func (f *frame) get(id ir.Operand) *value {
	for i := len(f.registers) - 1; i >= 0; i-- {
		if f.registers[i].id == id {
			return f.registers[i].v
		}
	}
	return unknown
}

func (s *state) set(id ir.Operand, v *value) {
	if id <= 0 {
		return
	}
	for i := range s.registers {
		if s.registers[i].id == id {
			s.registers[i].v = v
			return
		}
	}
	s.registers = append(s.registers, register{id, v})
}

// prune drops the registers that are not read at or after an instruction.
func (s *state) prune(flow *ir.Flow, block int32, instr int) {
	s.registers = slices.DeleteFunc(s.registers, func(reg register) bool { return !flow.Live(reg.id, block, instr) })
}

func (s *state) findCell(root *node) (int, bool) {
	return slices.BinarySearchFunc(s.heap, root.id, func(c cell, id uint32) int { return cmp.Compare(c.root.id, id) })
}

// content returns what a variable holds.
func (s *state) content(root *node) *value {
	if i, ok := s.findCell(root); ok {
		return s.heap[i].v
	}
	if root.initial != nil {
		return root.initial
	}
	return unknown
}

func (s *state) setContent(root *node, v *value) {
	i, ok := s.findCell(root)
	heap := make([]cell, 0, len(s.heap)+1)
	heap = append(append(heap, s.heap[:i]...), cell{root, v})
	if ok {
		i++
	}
	s.heap = append(heap, s.heap[i:]...)
}

// A fact is what a branch showed about a symbol. Facts form a list that states share.
type fact struct {
	prev  *fact
	depth int
	node  *node
	kind  factKind
	mask  uint8
	v     *value
}

type factKind uint8

const (
	fEquals  factKind = iota // v
	fDiffers                 // v
	fMask                    // a condition's states, or an error's reasons
	fEmpty                   // a list has no elements
	fOpaque                  // code that is not followed has seen the root
	fForget                  // the root has been made anew, in a loop
)

func (s *state) learn(f fact) {
	f.prev = s.facts
	if f.prev != nil {
		f.depth = f.prev.depth + 1
	}
	s.facts = &f
}

// about yields the facts about a symbol, latest first.
func (s *state) about(n *node) func(func(*fact) bool) {
	return func(yield func(*fact) bool) {
		for f := s.facts; f != nil; f = f.prev {
			if f.kind == fForget && f.node == n.root {
				return
			}
			if f.node == n && !yield(f) {
				return
			}
		}
	}
}

func (s *state) knows(n *node, k factKind) bool {
	for f := range s.about(n) {
		if f.kind == k {
			return true
		}
	}
	return false
}

func (s *state) mask(n *node, all uint8) uint8 {
	for f := range s.about(n) {
		if f.kind == fMask {
			return f.mask
		}
	}
	return all
}

// resolve replaces a symbol by the value that it was found equal to.
func (s *state) resolve(v *value) *value {
	if v.kind == kSymbol {
		for f := range s.about(v.node) {
			if f.kind == fEquals {
				return f.v
			}
		}
	}
	return v
}

func (s *state) differs(n *node, c *value) bool {
	for f := range s.about(n) {
		if f.kind == fDiffers && sameConstant(f.v, c) {
			return true
		}
	}
	return false
}

// fresh returns the symbol for a value that an instruction makes and that is not followed.
func (r *run) fresh(s *state, at site, slot int) *value {
	root := r.rootAt(at, slot)
	if at.repeats() {
		for f := s.facts; f != nil && (f.kind != fForget || f.node != root); f = f.prev {
			if f.node.root == root {
				s.learn(fact{node: root, kind: fForget})
				break
			}
		}
	}
	return symbol(root)
}
