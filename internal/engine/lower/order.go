package lower

import (
	"slices"

	"golang.org/x/tools/go/ssa"
)

// orderBlocks returns the blocks in a reverse postorder in which a loop's body precedes its exits,
// so that an interpreter that always takes the first pending block finishes a loop before going on.
// The recover block is left out.
func orderBlocks(fn *ssa.Function) []*ssa.BasicBlock {
	depth := loopDepths(fn)
	seen := make([]bool, len(fn.Blocks))
	var post []*ssa.BasicBlock
	var visit func(*ssa.BasicBlock)
	visit = func(b *ssa.BasicBlock) {
		seen[b.Index] = true
		succs := b.Succs
		// What is visited first comes last.
		if len(succs) == 2 && depth[succs[1].Index] <= depth[succs[0].Index] {
			succs = []*ssa.BasicBlock{succs[1], succs[0]}
		}
		for _, s := range succs {
			if !seen[s.Index] {
				visit(s)
			}
		}
		post = append(post, b)
	}
	visit(fn.Blocks[0])
	slices.Reverse(post)
	return post
}

// loopDepths counts the natural loops that each block is in.
func loopDepths(fn *ssa.Function) []int {
	depth := make([]int, len(fn.Blocks))
	for _, head := range fn.Blocks {
		var work []*ssa.BasicBlock
		for _, pred := range head.Preds {
			if head.Dominates(pred) {
				work = append(work, pred)
			}
		}
		if work == nil {
			continue
		}
		inside := map[*ssa.BasicBlock]bool{head: true}
		depth[head.Index]++
		for len(work) > 0 {
			b := work[len(work)-1]
			work = work[:len(work)-1]
			if !inside[b] {
				inside[b] = true
				depth[b.Index]++
				work = append(work, b.Preds...)
			}
		}
	}
	return depth
}
