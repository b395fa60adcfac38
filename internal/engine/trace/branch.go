package trace

import "github.com/reconcilelint/reconcilelint/internal/engine/ir"

// A Branch is an If in a context, with what the paths that took each edge knew.
type Branch struct {
	At Site
	// Edges are the true edge, then the false one.
	Edges [2]Edge
	// TestsError is set if it tests an error, and Foreign if that came from outside the function.
	TestsError, Foreign bool
	// Varies is set if it was ever reached with a condition that was not a plain constant.
	Varies bool
}

// An Edge sums up the paths that took one way out of a branch.
type Edge struct {
	Taken bool
	// Always holds the kinds of origin that every path had directly, and Provenance what any had.
	Always     OriginKind
	Provenance Provenance
	// Bare is set if a path took it for no known reason, and not during deletion.
	Bare bool
	// Unobserved is set if a path that is not exempt took it without knowing observedGeneration to be current.
	Unobserved bool
	// Conditions holds the states that each of the primary's conditions, if tested, may have been in.
	Conditions map[string]ir.States
}

// Add is the engine's. It notes one more group of paths.
func (e *Edge) Add(why Provenance, known Knowledge) {
	var direct OriginKind
	for _, o := range why {
		if o.Indirect {
			continue
		}
		direct |= o.Kind
		if o.Kind == FromCondition && IsConstantType(o.Text) {
			if e.Conditions == nil {
				e.Conditions = map[string]ir.States{}
			}
			e.Conditions[o.Text] |= why.StatesOf(o)
		}
	}
	if !e.Taken {
		e.Taken, e.Always = true, direct
	}
	e.Always, e.Provenance = e.Always&direct, e.Provenance.Union(why)
	e.Bare = e.Bare || why.Kinds()&^FromLost == 0 && !known.Deleting
	e.Unobserved = e.Unobserved || !known.Observed && !known.Exempt
}

// Target returns the block that an edge leads to.
func (b *Branch) Target(edge int) int32 { return b.At.Context.Func.Blocks[b.At.Block].Succs[edge] }

// EdgeTo returns the edge that leads to a block.
func (b *Branch) EdgeTo(block int32) *Edge {
	if b.Target(1) == block {
		return &b.Edges[1]
	}
	return &b.Edges[0]
}

// IsBody reports whether an edge leads into the body of an if, else or case, as opposed to the code after one.
func (b *Branch) IsBody(edge int) bool { return b.At.Context.Func.Blocks[b.Target(edge)].Body }

// Alone reports whether an edge is taken for one kind of reason alone. It is not if an earlier operand
// of the same condition leads to the same place for another:
//
//	if drifted(w) || w.Generation != w.Status.ObservedGeneration {
func (b *Branch) Alone(edge int, kind OriginKind) bool {
	ctx := b.At.Context
	for _, pred := range ctx.Func.Blocks[b.Target(edge)].Preds {
		earlier := ctx.Blocks[pred].Branch
		if earlier == nil || pred >= b.At.Block || !ctx.Flow.Dominates(pred, b.At.Block) || ctx.Func.Blocks[b.At.Block].Body {
			continue
		}
		if e := earlier.EdgeTo(b.Target(edge)); e.Taken && e.Always&kind == 0 {
			return false
		}
	}
	return true
}

// ahead returns the blocks that an edge leads to.
func (b *Branch) ahead(edge int) ir.Bits {
	if b.Target(edge) <= b.At.Block {
		// A continue: all that is ahead is what follows the loop.
		return b.At.Context.Flow.AfterLoop(b.Target(edge))
	}
	return b.At.Context.Flow.ReachesForward(b.Target(edge))
}

// Exclusive returns the blocks that only one edge leads to.
func (b *Branch) Exclusive(edge int) []int32 {
	mine, other := b.ahead(edge), b.ahead(1-edge)
	var blocks []int32
	for i := range int32(len(b.At.Context.Blocks)) {
		if mine.Has(i) && !other.Has(i) {
			blocks = append(blocks, i)
		}
	}
	return blocks
}

// IsExclusive reports whether only one edge leads to a block.
func (b *Branch) IsExclusive(edge int, block int32) bool {
	return b.ahead(edge).Has(block) && !b.ahead(1-edge).Has(block)
}

// Controls reports whether a site is in the blocks that only one edge leads to, or is called from them.
func (b *Branch) Controls(edge int, at Site) bool {
	in := at.In(b.At.Context)
	return in.IsValid() && b.IsExclusive(edge, in.Block)
}

// Rejoins reports whether the edges meet again before the function returns.
func (b *Branch) Rejoins() bool {
	flow := b.At.Context.Flow
	return flow.ReachesForward(b.Target(0)).Meets(flow.ReachesForward(b.Target(1)))
}

// DidOn returns what is done in the blocks that only one edge leads to.
func (b *Branch) DidOn(edge int) Action {
	var did Action
	for _, block := range b.Exclusive(edge) {
		did |= b.At.Context.Blocks[block].Did
	}
	return did
}

// WorkOn returns the first call that works and that only one edge leads to, or the zero note.
func (b *Branch) WorkOn(edge int) Note {
	for _, block := range b.Exclusive(edge) {
		if call := b.At.Context.Blocks[block].work; call != nil {
			return Note{At: call.Place(), Text: call.Callee()}
		}
	}
	return Note{}
}

// A Control is an edge of a branch, with a block under it in which something was done.
type Control struct {
	Branch *Branch
	Edge   int
	Block  int32
}
