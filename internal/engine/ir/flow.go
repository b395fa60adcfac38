package ir

import (
	"sync"
	"sync/atomic"
)

// A Bits is a set of small integers.
type Bits []uint64

// NewBits returns an empty set with room for the integers below n.
func NewBits(n int) Bits { return make(Bits, (n+63)/64) }

// Has reports whether i is in the set.
func (b Bits) Has(i int32) bool { return int(i>>6) < len(b) && b[i>>6]&(1<<(i&63)) != 0 }

// Add puts i in the set.
func (b Bits) Add(i int32) { b[i>>6] |= 1 << (i & 63) }

// Meets reports whether two sets of one size have an element in common.
func (b Bits) Meets(other Bits) bool {
	for i, w := range b {
		if w&other[i] != 0 {
			return true
		}
	}
	return false
}

func (b Bits) remove(i int32) { b[i>>6] &^= 1 << (i & 63) }

func (b Bits) union(other Bits) (grew bool) {
	for i, w := range other {
		grew = grew || w&^b[i] != 0
		b[i] |= w
	}
	return grew
}

// Flow answers questions about a function's control flow. It is derived, and never encoded.
type Flow struct {
	fn      *Func
	liveIn  []Bits // after the block's phis
	liveOut []Bits
	reach   []Bits
	// forward holds each result of [Flow.ReachesForward], once it has been asked for.
	forward []atomic.Pointer[Bits]
	// lastReads has, for each instruction of each block, a bit for each argument that nothing reads after it.
	lastReads [][]uint64
}

type flowCache struct {
	once sync.Once
	flow *Flow
}

// Flow returns the control-flow facts of a function that has a body.
func (f *Func) Flow() *Flow {
	f.flow.once.Do(func() {
		fl := &Flow{fn: f, forward: make([]atomic.Pointer[Bits], len(f.Blocks))}
		fl.computeLiveness()
		fl.computeReach()
		f.flow.flow = fl
	})
	return f.flow.flow
}

// Live reports whether a register may be read in or after a block, once its phis are set.
func (fl *Flow) Live(r Operand, block int32) bool { return fl.liveIn[block].Has(int32(r)) }

// LastReads returns a bit for each of an instruction's first 64 arguments that is a register which
// nothing reads after it.
func (fl *Flow) LastReads(block, instr int32) uint64 { return fl.lastReads[block][instr] }

// Reaches reports whether control can go from one block to another, or they are the same.
func (fl *Flow) Reaches(from, to int32) bool { return fl.reach[from].Has(to) }

// Dominates reports whether every path to block b passes through block a.
func (fl *Flow) Dominates(a, b int32) bool {
	for b > a {
		b = fl.fn.Blocks[b].Idom
	}
	return a == b
}

// InLoop reports whether a block can run twice in one call.
func (fl *Flow) InLoop(block int32) bool {
	for _, s := range fl.fn.Blocks[block].Succs {
		if fl.Reaches(s, block) {
			return true
		}
	}
	return false
}

// ReachesForward returns the blocks that control can get to from one without starting another
// iteration of a loop that it is in. The result must not be changed.
func (fl *Flow) ReachesForward(from int32) Bits {
	known := fl.forward[from].Load()
	if known == nil {
		known = new(fl.searchForward(from))
		fl.forward[from].Store(known)
	}
	return *known
}

func (fl *Flow) searchForward(from int32) Bits {
	seen := NewBits(len(fl.fn.Blocks))
	seen.Add(from)
	for b := from; int(b) < len(fl.fn.Blocks); b++ {
		if !seen.Has(b) {
			continue
		}
		for _, s := range fl.fn.Blocks[b].Succs {
			if s > b {
				seen.Add(s)
			} else if exit, ok := fl.loopExit(s); ok && exit > b {
				seen.Add(exit)
			}
		}
	}
	return seen
}

// AfterLoop returns the blocks that follow the loop with the given head.
func (fl *Flow) AfterLoop(head int32) Bits {
	if exit, ok := fl.loopExit(head); ok {
		return fl.ReachesForward(exit)
	}
	return NewBits(len(fl.fn.Blocks))
}

// loopExit returns the first block after the loop with the given head. A loop that ends the body of another
// leaves by a back edge, straight to the head of that, so what follows it is what follows the outer loop:
//
//	for _, pool := range pools {
//		for _, node := range pool.Nodes { drain(node) }
//	}
func (fl *Flow) loopExit(head int32) (int32, bool) {
	for {
		block := &fl.fn.Blocks[head]
		if len(block.Succs) != 2 || !block.LoopTest {
			return 0, false
		}
		outer := min(block.Succs[0], block.Succs[1])
		if outer >= head { // a loop with an empty body is its own successor
			return max(block.Succs[0], block.Succs[1]), true
		}
		head = outer
	}
}

func (fl *Flow) computeReach() {
	blocks := fl.fn.Blocks
	fl.reach = make([]Bits, len(blocks))
	for i := range blocks {
		fl.reach[i] = NewBits(len(blocks))
		fl.reach[i].Add(int32(i))
	}
	for grew := true; grew; {
		grew = false
		for i := len(blocks) - 1; i >= 0; i-- {
			for _, s := range blocks[i].Succs {
				grew = fl.reach[i].union(fl.reach[s]) || grew
			}
		}
	}
}

func (fl *Flow) computeLiveness() {
	blocks, n := fl.fn.Blocks, int(fl.fn.Registers)+1
	fl.liveIn, fl.liveOut = make([]Bits, len(blocks)), make([]Bits, len(blocks))
	fl.lastReads = make([][]uint64, len(blocks))
	for i, b := range blocks {
		fl.liveIn[i], fl.liveOut[i] = NewBits(n), NewBits(n)
		fl.lastReads[i] = make([]uint64, len(b.Instrs))
	}
	scratch := NewBits(n)
	for grew := true; grew; {
		grew = false
		for i := len(blocks) - 1; i >= 0; i-- {
			for _, s := range blocks[i].Succs {
				fl.liveOnEdge(scratch, int32(i), s)
				fl.liveOut[i].union(scratch)
			}
			copy(scratch, fl.liveOut[i])
			for j := len(blocks[i].Instrs) - 1; j >= 0; j-- {
				in := &blocks[i].Instrs[j]
				scratch.remove(int32(in.Dst))
				var last uint64
				for k, a := range in.Args {
					if a > 0 && !scratch.Has(int32(a)) {
						scratch.Add(int32(a))
						last |= 1 << k
					}
				}
				fl.lastReads[i][j] = last
			}
			grew = fl.liveIn[i].union(scratch) || grew
		}
	}
}

func (fl *Flow) liveOnEdge(live Bits, from, to int32) {
	target := &fl.fn.Blocks[to]
	copy(live, fl.liveIn[to])
	for _, phi := range target.Phis {
		live.remove(int32(phi.Dst))
	}
	for _, phi := range target.Phis {
		for k, pred := range target.Preds {
			if pred == from && phi.Edges[k] > 0 {
				live.Add(int32(phi.Edges[k]))
			}
		}
	}
}
