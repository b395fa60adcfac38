package ir

import "sync"

// A Definition is where a register gets its value: from an instruction, from a phi or, with neither, from outside.
type Definition struct {
	Instr        *Instr
	Phi          *Phi
	Block, Index int32
}

type definitionCache struct {
	once       sync.Once
	byRegister []Definition
}

// Definition returns that of an operand.
func (f *Func) Definition(op Operand) Definition {
	f.definitions.once.Do(func() {
		all := make([]Definition, f.Registers+1)
		for b := range f.Blocks {
			block := &f.Blocks[b]
			for i := range block.Phis {
				all[block.Phis[i].Dst] = Definition{Phi: &block.Phis[i], Block: int32(b)}
			}
			for i := range block.Instrs {
				if in := &block.Instrs[i]; in.Dst > 0 {
					all[in.Dst] = Definition{Instr: in, Block: int32(b), Index: int32(i)}
				}
			}
		}
		f.definitions.byRegister = all
	})
	if op <= 0 {
		return Definition{}
	}
	return f.definitions.byRegister[op]
}

// Instrs yields the instructions of the function.
func (f *Func) Instrs(yield func(*Instr) bool) {
	for b := range f.Blocks {
		for i := range f.Blocks[b].Instrs {
			if !yield(&f.Blocks[b].Instrs[i]) {
				return
			}
		}
	}
}
