package trace

import "github.com/reconcilelint/reconcilelint/internal/engine/ir"

// An Action is a set of things that code does, by which exits and branches are told apart.
type Action uint8

// The actions.
const (
	SetsGeneration Action = 1 << iota
	RaisesReady
	WritesStatus
	EditsStatus
	Works   // writes another object, leaves the process or queues something
	Logs    // or sends an event, or counts
	LooksUp // reads from the API server

	// Succeeds is what a pass does to say that it went well.
	Succeeds = SetsGeneration | RaisesReady
	// TouchesStatus is all that it does to the status.
	TouchesStatus = Succeeds | WritesStatus | EditsStatus
)

// A Goal is an action that an early return can give up.
type Goal uint8

// The goals, and their number.
const (
	ToGeneration Goal = iota
	ToReady
	ToWrite
	Goals
)

// Action returns the action that reaches the goal.
func (g Goal) Action() Action {
	return [Goals]Action{ToGeneration: SetsGeneration, ToReady: RaisesReady, ToWrite: WritesStatus}[g]
}

// A Context is a function as called from one chain of call sites, with what any path did in it.
type Context struct {
	ID   uint32
	Func *ir.Func
	Flow *ir.Flow
	// Caller is the zero site for the function that the run starts from.
	Caller   Site
	Depth    int
	Deferred bool // runs in a deferred call, or after the reconciler has returned
	Repeats  bool // may run more than once in a pass
	// Handed holds the constant strings that the caller passed in.
	Handed []string
	// HandedPrimary is set if it passed in the primary, or a part of it.
	HandedPrimary bool

	// Did is what any path did in it, callees included, and ReadyStates what any made the ready condition.
	Did         Action
	ReadyStates ir.States
	Blocks      []Block
	// Unsettled is set if a loop in it was left while it still found something new.
	Unsettled bool

	source *Source
	edited map[*Path]ir.Bits
}

// A Block is what any path did in a basic block, callees included.
type Block struct {
	Did Action
	// Onward is Did without the goals that callees only reach while they handle a failure of their own.
	Onward Action
	// Reached counts the instructions that some path came to.
	Reached int32
	// Returned is set if some path left the function from here.
	Returned bool
	// Branch is the one that ends the block, if that has been reached.
	Branch *Branch

	// These count the instructions up to the last that touched the status, and that reached each goal.
	touched int32
	reached [Goals]int32
	work    *Site
}

// NewContext is the engine's. It returns the context of a call.
func NewContext(id uint32, source *Source, caller Site, fn *ir.Func) *Context {
	ctx := &Context{ID: id, Func: fn, Flow: fn.Flow(), Caller: caller, Blocks: make([]Block, len(fn.Blocks)), source: source}
	if parent := caller.Context; parent != nil {
		ctx.Depth, ctx.Repeats, ctx.Deferred = parent.Depth+1, caller.Repeats(), parent.Deferred || caller.IsDefer()
	}
	return ctx
}

// Mark is the engine's. It notes that something was done at a site, and so at each call that led there.
// What a deferred call does to the status is not noted in the function that deferred it: no path of that
// leads there more than any other.
func (at Site) Mark(did Action) {
	for call := range at.Stack {
		if call.IsDefer() {
			did &^= TouchesStatus
		}
		b := &call.Context.Blocks[call.Block]
		b.Did, b.Onward = b.Did|did, b.Onward|did&^Succeeds
		call.Context.Did |= did
		if did&TouchesStatus != 0 {
			b.touched = max(b.touched, call.Index+1)
		}
		for goal := range Goals {
			if did&goal.Action() != 0 {
				b.reached[goal] = max(b.reached[goal], call.Index+1)
			}
		}
		if did&Works != 0 && b.work == nil {
			b.work = new(call)
		}
	}
}

// MarkEdited is the engine's. It notes an edit of a part of the status at a site, and at each call that led there.
func (at Site) MarkEdited(part *Path) {
	for call := range at.Stack {
		ctx := call.Context
		if ctx.edited == nil {
			ctx.edited = map[*Path]ir.Bits{}
		}
		if ctx.edited[part] == nil {
			ctx.edited[part] = ir.NewBits(len(ctx.Blocks))
		}
		ctx.edited[part].Add(call.Block)
	}
}

// Edited returns the blocks that edit a part of the primary's status.
func (ctx *Context) Edited(part *Path) ir.Bits { return ctx.edited[part] }

// IsOwn reports whether the function is in the package being analyzed.
func (ctx *Context) IsOwn() bool { return ctx.source.Declares(ctx.Func) }

// IsSetter reports whether a callee has done no more than edit memory.
func (ctx *Context) IsSetter() bool {
	return ctx.Depth > 0 && ctx.Did&(Works|LooksUp|WritesStatus) == 0
}

// Ahead returns what is done in the blocks that can be reached from one.
func (ctx *Context) Ahead(from int32) Action {
	var did Action
	for b := range ctx.Blocks {
		if more := ctx.Blocks[b].Did; more&^did != 0 && ctx.Flow.Reaches(from, int32(b)) {
			did |= more
		}
	}
	return did
}

// Between returns the onward actions of the blocks on some way from one block to another, without going
// round a loop.
func (ctx *Context) Between(from, to int32) Action {
	var did Action
	for b := from; b <= to; b++ {
		if more := ctx.Blocks[b].Onward; more&^did != 0 && ctx.Flow.Reaches(from, b) && ctx.Flow.Reaches(b, to) {
			did |= more
		}
	}
	return did
}

// GoalsAfter returns the goals that a function may still reach once a site has run.
func (at Site) GoalsAfter() Action {
	var did Action
	for goal := range Goals {
		if at.Context.Blocks[at.Block].reached[goal] > at.Index+1 {
			did |= goal.Action()
		}
	}
	for _, next := range at.Context.Func.Blocks[at.Block].Succs {
		did |= at.Context.Ahead(next) & (Succeeds | WritesStatus)
	}
	return did
}

// TouchesStatusAfter reports whether a later instruction of the site's block edits or writes the status.
func (at Site) TouchesStatusAfter() bool { return at.Context.Blocks[at.Block].touched > at.Index+1 }
