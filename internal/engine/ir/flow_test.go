package ir

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// randomFunc returns a function whose blocks are in the order that [Block] promises. Its loops may
// have several entries. Some have over 64 blocks and registers, so that their sets take several words.
func randomFunc(seed uint64) *Func {
	r := rand.New(rand.NewPCG(seed, 0))
	n := 1 + r.Int32N(10)
	if seed%25 == 0 {
		n += 64
	}
	f := &Func{Params: 2, Registers: 2, Blocks: make([]Block, n)}
	link := func(from, to int32) {
		f.Blocks[from].Succs = append(f.Blocks[from].Succs, to)
		f.Blocks[to].Preds = append(f.Blocks[to].Preds, from)
	}
	for b := int32(1); b < n; b++ {
		from := r.Int32N(b)
		if len(f.Blocks[from].Succs) == 2 {
			from = b - 1
		}
		link(from, b)
	}
	for b := range n {
		if n > 1 && len(f.Blocks[b].Succs) < 2 && r.IntN(3) > 0 {
			link(b, 1+r.Int32N(n-1))
		}
	}

	define := func() Operand {
		f.Registers++
		return Operand(f.Registers)
	}
	for b := range n {
		block := &f.Blocks[b]
		for d := range b {
			if dominates(f, d, b) {
				block.Idom = d // the last is the nearest
			}
		}
		for range r.IntN(3) * min(len(block.Preds), 1) {
			block.Phis = append(block.Phis, Phi{Dst: define(), Edges: make([]Operand, len(block.Preds))})
		}
		for range r.IntN(4) {
			in := Instr{Args: make([]Operand, r.IntN(4))}
			if r.IntN(4) > 0 {
				in.Dst = define()
			}
			block.Instrs = append(block.Instrs, in)
		}
	}
	// Operands include a constant and a value that was sliced away. Only a phi may read its own result.
	fill := func(operands []Operand, not Operand) {
		for i := range operands {
			if op := Operand(r.Int32N(f.Registers+2) - 1); op != not {
				operands[i] = op
			}
		}
	}
	for _, block := range f.Blocks {
		for _, phi := range block.Phis {
			fill(phi.Edges, 0)
		}
		for _, in := range block.Instrs {
			fill(in.Args, in.Dst)
		}
	}
	return f
}

func eachRandomFunc(check func(seed uint64, f *Func, blocks int32)) {
	for seed := range uint64(200) {
		f := randomFunc(seed)
		check(seed, f, int32(len(f.Blocks)))
	}
}

// reaches searches for a path that takes only the edges that are allowed.
func reaches(f *Func, from, to int32, allowed func(from, to int32) bool) bool {
	seen := make([]bool, len(f.Blocks))
	var visit func(int32) bool
	visit = func(b int32) bool {
		seen[b] = true
		return b == to || slices.ContainsFunc(f.Blocks[b].Succs, func(s int32) bool { return !seen[s] && allowed(b, s) && visit(s) })
	}
	return visit(from)
}

func anyEdge(_, _ int32) bool { return true }

func dominates(f *Func, a, b int32) bool {
	return a == 0 || !reaches(f, 0, b, func(_, to int32) bool { return to != a })
}

// isRead searches for a read of a register, from an instruction on, that comes before it is set again.
func isRead(f *Func, r Operand, block int32, instr int, seen map[int32]bool) bool {
	for _, in := range f.Blocks[block].Instrs[instr:] {
		if slices.Contains(in.Args, r) {
			return true
		}
		if in.Dst == r {
			return false
		}
	}
	for _, s := range f.Blocks[block].Succs {
		set := false
		for _, phi := range f.Blocks[s].Phis {
			set = set || phi.Dst == r
			for i, pred := range f.Blocks[s].Preds {
				if pred == block && phi.Edges[i] == r {
					return true
				}
			}
		}
		if !set && !seen[s] {
			seen[s] = true
			if isRead(f, r, s, 0, seen) {
				return true
			}
		}
	}
	return false
}

func TestReachability(t *testing.T) {
	eachRandomFunc(func(seed uint64, f *Func, blocks int32) {
		for a := range blocks {
			inLoop := slices.ContainsFunc(f.Blocks[a].Succs, func(s int32) bool { return reaches(f, s, a, anyEdge) })
			if f.Flow().InLoop(a) != inLoop {
				t.Fatalf("seed %d: InLoop(%d) is not %t", seed, a, inLoop)
			}
			forward := f.Flow().ReachesForward(a)
			for b := range blocks {
				if want := reaches(f, a, b, anyEdge); f.Flow().Reaches(a, b) != want {
					t.Fatalf("seed %d: Reaches(%d, %d) is not %t", seed, a, b, want)
				}
				// No block is a LoopTest, so a back edge leads nowhere.
				if want := reaches(f, a, b, func(from, to int32) bool { return from < to }); forward.Has(b) != want {
					t.Fatalf("seed %d: ReachesForward(%d).Has(%d) is not %t", seed, a, b, want)
				}
			}
		}
	})
}

func TestDominance(t *testing.T) {
	eachRandomFunc(func(seed uint64, f *Func, blocks int32) {
		for a := range blocks {
			for b := range blocks {
				if want := dominates(f, a, b); f.Flow().Dominates(a, b) != want {
					t.Fatalf("seed %d: Dominates(%d, %d) is not %t", seed, a, b, want)
				}
			}
		}
	})
}

func TestLiveness(t *testing.T) {
	eachRandomFunc(func(seed uint64, f *Func, blocks int32) {
		for b := range blocks {
			for r := Operand(1); r <= Operand(f.Registers); r++ {
				if want := isRead(f, r, b, 0, map[int32]bool{}); f.Flow().Live(r, b) != want {
					t.Fatalf("seed %d: Live(%d, %d) is not %t", seed, r, b, want)
				}
			}
			for i, in := range f.Blocks[b].Instrs {
				var want uint64
				for k, arg := range in.Args {
					// A register that is given twice has the bit of its first place only.
					if arg > 0 && slices.Index(in.Args, arg) == k && !isRead(f, arg, b, i+1, map[int32]bool{}) {
						want |= 1 << k
					}
				}
				if got := f.Flow().LastReads(b, int32(i)); got != want {
					t.Fatalf("seed %d: LastReads(%d, %d) = %b, want %b", seed, b, i, got, want)
				}
			}
		}
	})
}

func TestTheEndOfALoopBodyLeadsPastTheLoop(t *testing.T) {
	f := &Func{Blocks: []Block{
		0: {Succs: []int32{1}},
		1: {Succs: []int32{2, 4}, LoopHead: true, LoopTest: true},
		2: {Succs: []int32{3}},
		3: {Succs: []int32{1}},
		4: {Succs: []int32{5}},
		5: {},
	}}
	for name, test := range map[string]struct{ got, want Bits }{
		"ReachesForward(3)": {f.Flow().ReachesForward(3), Bits{1<<3 | 1<<4 | 1<<5}},
		"AfterLoop(1)":      {f.Flow().AfterLoop(1), Bits{1<<4 | 1<<5}},
		"AfterLoop(2)":      {f.Flow().AfterLoop(2), Bits{0}},
	} {
		if !slices.Equal(test.got, test.want) {
			t.Errorf("%s = %b, want %b", name, test.got, test.want)
		}
	}
}

func TestALoopThatEndsAnotherLeadsPastBoth(t *testing.T) {
	f := &Func{Blocks: []Block{
		0: {Succs: []int32{1}},
		1: {Succs: []int32{2, 6}, LoopHead: true, LoopTest: true},
		2: {Succs: []int32{3}},
		3: {Succs: []int32{4, 1}, LoopHead: true, LoopTest: true},
		4: {Succs: []int32{3, 5}}, // a continue
		5: {Succs: []int32{3}},
		6: {},
	}}
	for name, test := range map[string]struct{ got, want Bits }{
		"ReachesForward(5)": {f.Flow().ReachesForward(5), Bits{1<<5 | 1<<6}},
		"AfterLoop(3)":      {f.Flow().AfterLoop(3), Bits{1 << 6}},
	} {
		if !slices.Equal(test.got, test.want) {
			t.Errorf("%s = %b, want %b", name, test.got, test.want)
		}
	}
}
