package explore

import (
	"math/bits"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// A state stands for a group of paths that have reached one point.
type state struct {
	frame
	heap  []cell  // sorted by id; copied on write, unless ownsHeap
	facts []*fact // sorted; copied on write
	// ret is the result of the call that has just returned.
	ret *value
	// ownsHeap is set while no other state shares the array of heap.
	ownsHeap bool

	ledger
	// edits may have been made and not stored.
	edits []*edit // interned
	// statusWrites may have been made.
	statusWrites []site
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
	exempt         trace.Exemption
	escaped        bool
	cause          *cause
	// others are the causes of like paths that have been joined with this one. They share its fate.
	others []*cause
	// settled sums up the conditions that had been set when the cause was last passed on.
	settled uint64
	// blended is set once paths that differ in those may have been joined.
	blended bool
	// stepsSince counts the fallible steps taken since then.
	stepsSince int

	// bumpAt and loweredAt are the latest such edits of any copy; nil once taken back.
	bumpAt, loweredAt *site
	memoryTop         trace.ReadyState
	// changed is set once a write has stored something new.
	changed bool
	// reaffirmed is set if a setter found that a condition other than the top holds its bad news already.
	reaffirmed bool

	writeAt *site
	// confirmedAt is where the top was found True by a comparison with a value that is no literal.
	confirmedAt site
	// summaryAt is where the top was raised because all present conditions are True.
	summaryAt *site
	// compared is set if the path branched on a comparison of status that was not followed.
	compared bool
	// singled is set if the code may have recognized the latest error by its type or identity.
	singled bool
	// forgiven is set if that was in deferred code, which then decides what the pass returns.
	forgiven bool
	// terminal is set if a test has shown that error to be one that is not retried.
	terminal bool
}

// A truth is a boolean that may be unknown.
type truth uint8

const (
	maybe truth = iota
	yes
	no
)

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
	// digest spares hashing a caller's frame again.
	digest *digest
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

func (s *state) single(at site) { s.singled, s.forgiven = true, s.forgiven || at.ctx.deferred }

func (s *state) fork() *state {
	s.ownsHeap = false
	c := *s
	c.registers = withRoom(s.registers)
	return &c
}

// withRoom copies a slice that is about to grow by a little.
func withRoom[T register | cell](list []T) []T { return append(make([]T, 0, len(list)+3), list...) }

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

// prune drops the registers that are not read in or after a block.
func (s *state) prune(flow *ir.Flow, block int32) {
	s.registers = slices.DeleteFunc(s.registers, func(reg register) bool { return !flow.Live(reg.id, block) })
}

// release drops the registers that an instruction was the last to read.
func (s *state) release(at site) {
	for last := at.ctx.flow.LastReads(at.block, at.instr); last != 0; last &= last - 1 {
		s.unset(at.instruction().Args[bits.TrailingZeros64(last)])
	}
}

func (s *state) unset(id ir.Operand) {
	for i := len(s.registers) - 1; i >= 0; i-- {
		if s.registers[i].id == id {
			s.registers = append(s.registers[:i], s.registers[i+1:]...)
			return
		}
	}
}

func (s *state) findCell(root *node) (int, bool) {
	// This is the hottest search of all, and the library's costs a call for each step.
	low, high := 0, len(s.heap)
	for low < high {
		if mid := (low + high) / 2; s.heap[mid].root.id < root.id {
			low = mid + 1
		} else {
			high = mid
		}
	}
	return low, low < len(s.heap) && s.heap[low].root == root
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
	switch i, ok := s.findCell(root); {
	case !ok:
		s.heap = slices.Insert(s.writableHeap(), i, cell{root, v})
	case s.heap[i].v != v:
		s.writableHeap()[i].v = v
	}
}

func (s *state) writableHeap() []cell {
	if !s.ownsHeap {
		s.heap, s.ownsHeap = withRoom(s.heap), true
	}
	return s.heap
}
