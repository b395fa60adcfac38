package engine

import (
	"cmp"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// An auditor goes through what a run did not come to. Each such return and status write is ruled out for a
// reason that it can name, or is a gap.
type auditor struct {
	*candidate
	// contexts holds the calls of each function that was entered, and callees those made from each site.
	contexts map[*ir.Func][]*trace.Context
	callees  map[trace.Site][]*trace.Context
}

func (c *candidate) account() {
	a := auditor{c, map[*ir.Func][]*trace.Context{}, map[trace.Site][]*trace.Context{}}
	var funcs []*ir.Func
	for _, ctx := range c.found.Contexts {
		a.callees[ctx.Caller] = append(a.callees[ctx.Caller], ctx)
		if ctx.Func == c.fn || ctx.IsOwn() && ctx.Func.Name != "" && (ctx.Did&trace.TouchesStatus != 0 || ctx.Func.Traits&ir.WritesStatus != 0) {
			funcs = trace.With(funcs, ctx.Func)
		}
		a.contexts[ctx.Func] = append(a.contexts[ctx.Func], ctx)
	}
	for _, fn := range funcs {
		for b, block := range fn.Blocks {
			for i := range block.Instrs {
				a.audit(trace.Site{Context: a.contexts[fn][0], Block: int32(b), Index: int32(i)})
			}
		}
	}
	slices.SortStableFunc(c.found.RuledOut, func(x, y trace.RuledOut) int { return x.At.Compare(y.At) })
}

func (a auditor) audit(at trace.Site) {
	in, all := at.Instruction(), a.contexts[at.Context.Func]
	writes := a.writesStatus(in)
	if in.Op != ir.OpReturn && !writes || slices.ContainsFunc(all, func(ctx *trace.Context) bool {
		return ctx.Blocks[at.Block].Returned || ctx.Blocks[at.Block].Reached > at.Index
	}) {
		return
	}
	why, gap := a.reason(at)
	if gap {
		a.found.Gaps = trace.With(a.found.Gaps, trace.Gap{Kind: trace.GapLimit, Note: why})
	} else {
		a.found.RuledOut = trace.With(a.found.RuledOut, trace.RuledOut{At: at.Place(), Write: writes, By: why})
	}
}

func (a auditor) writesStatus(in *ir.Instr) bool {
	if in.Call == nil || in.Op != ir.OpCall && in.Op != ir.OpDefer && in.Op != ir.OpGo {
		return false
	}
	fn := a.code.Func(in.Call.Name)
	return in.Call.Model.Effect.Traits()&ir.WritesStatus != 0 || fn != nil && fn.Traits&ir.WritesStatus != 0
}

// reason finds the last place on the way to a site that some path came to.
func (a auditor) reason(at trace.Site) (why trace.Note, gap bool) {
	fn := at.Context.Func
	for b := at.Block; b >= 0; b-- {
		for _, ctx := range a.contexts[fn] {
			block, succs := &ctx.Blocks[b], fn.Blocks[b].Succs
			if block.Reached == 0 || !ctx.Flow.Reaches(b, at.Block) {
				continue
			}
			last := trace.Site{Context: ctx, Block: b, Index: block.Reached - 1}
			if int(block.Reached) < len(fn.Blocks[b].Instrs) {
				return a.stopsAt(last)
			}
			if !slices.ContainsFunc(succs, func(next int32) bool { return ctx.Blocks[next].Reached == 0 && ctx.Flow.Reaches(next, at.Block) }) {
				continue
			}
			if ctx.Unsettled && ctx.Flow.InLoop(b) {
				return trace.Note{At: last.Place(), Text: "a loop was not followed for long enough to take both arms of this branch"}, true
			}
			return trace.Note{At: last.Place(), Text: branchWords(block.Branch)}, false
		}
	}
	return trace.Note{At: at.Place(), Text: "no path was followed to here"}, true
}

func branchWords(b *trace.Branch) string {
	if b != nil && b.TestsError {
		return "no such error comes here; status writes and re-reads are taken to succeed"
	}
	return "a branch before it only goes the other way"
}

// stopsAt says why no path comes back from a call.
func (a auditor) stopsAt(at trace.Site) (why trace.Note, gap bool) {
	call := at.Instruction().Call
	switch {
	case slices.Contains(a.found.Excepted, trace.Excepted{Exception: trace.TestHook, At: at}):
		return trace.Note{At: at.Place(), Text: trace.Exceptions[trace.TestHook]}, false
	case call != nil && call.Model.Effect == ir.NoReturn, slices.ContainsFunc(a.callees[at], a.neverReturns):
		return trace.Note{At: at.Place(), Text: at.Callee() + " does not return"}, false
	}
	return trace.Note{At: at.Place(), Text: "no path was followed past " + at.Callee()}, true
}

// neverReturns reports whether the paths through a call all end in a panic, an exit or an endless loop.
func (a auditor) neverReturns(ctx *trace.Context) bool {
	for b, block := range ctx.Blocks {
		if block.Returned {
			return false
		}
		if block.Reached > 0 && int(block.Reached) < len(ctx.Func.Blocks[b].Instrs) {
			if _, gap := a.stopsAt(trace.Site{Context: ctx, Block: int32(b), Index: block.Reached - 1}); gap {
				return false
			}
		}
	}
	return !ctx.Unsettled
}

// noteUnknowns gives a reconciler a gap if an exit has a value that is not known, and nothing else says why.
func (c *candidate) noteUnknowns() {
	out := c.found
	for _, e := range out.Exits {
		text := ""
		switch {
		case e.Exempt != trace.NotExempt || !out.WritesStatus || len(out.Gaps) > 0:
		case e.Unknown:
			text = "the object has been handed to code that is not followed"
		case e.Stored.Generation == trace.GenerationUnknown:
			text = "it is not known what " + out.GenerationField + " holds at this exit"
		case e.Stored.Ready == trace.ReadyUnknown && out.Ready != "":
			text = "it is not known what " + out.Ready + " is at this exit"
		}
		if text != "" {
			out.Gaps = append(out.Gaps, trace.Gap{Kind: trace.GapLostValue, Note: trace.Note{At: cmp.Or(e.At, out.At), Text: text}})
		}
	}
}

// unrunWrite returns where a function that writes a status is declared, if a function that was entered takes it as
// a value, and no path has run it.
func (c *candidate) unrunWrite() trace.Place {
	for _, ctx := range c.found.Contexts {
		for _, constant := range ctx.Func.Consts {
			if constant.Kind != ir.ConstFunc {
				continue
			}
			if fn := c.code.Func(ir.FuncName(constant.Text)); fn != nil && fn.Traits&ir.WritesStatus != 0 && !c.entered[fn.Name] {
				return c.out.Source.PlaceOf(fn)
			}
		}
	}
	return trace.Place{}
}
