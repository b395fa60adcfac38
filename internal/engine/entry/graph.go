package entry

import (
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
)

// A graph builds an effect graph that has no source: what a library does around the functions that it calls.
type graph struct {
	f *ir.Func
	// pos is given to the instructions that are added.
	pos ir.Pos
}

func newGraph(f *ir.Func) *graph {
	f.Registers, f.Blocks = f.Params+f.FreeVars, []ir.Block{{}}
	return &graph{f: f, pos: f.Pos}
}

func (g *graph) current() int32 { return int32(len(g.f.Blocks) - 1) }

// do adds an instruction that has no result.
func (g *graph) do(in ir.Instr) {
	block := &g.f.Blocks[g.current()]
	in.Pos = g.pos
	block.Instrs = append(block.Instrs, in)
	g.f.Weight++
	if in.Call != nil {
		g.f.Traits |= in.Call.Model.Effect.Traits()
	}
}

// value adds an instruction, and returns its result.
func (g *graph) value(in ir.Instr) ir.Operand {
	g.f.Registers++
	in.Dst = ir.Operand(g.f.Registers)
	g.do(in)
	return in.Dst
}

func (g *graph) constant(c ir.Const) ir.Operand {
	g.f.Consts = append(g.f.Consts, c)
	return ir.Operand(-len(g.f.Consts))
}

// effect adds a call to a function of the library that cannot fail.
func (g *graph) effect(name ir.FuncName, m ir.Model, args ...ir.Operand) {
	g.do(ir.Instr{Op: ir.OpCall, Call: &ir.Call{Name: name, Model: m, Harmless: true}, Args: args})
}

// call adds a call, and returns each of its results.
func (g *graph) call(callee *ir.Call, args ...ir.Operand) []ir.Operand {
	results := g.value(ir.Instr{Op: ir.OpCall, Call: callee, Args: args})
	if len(callee.Results) == 1 {
		return []ir.Operand{results}
	}
	each := make([]ir.Operand, len(callee.Results))
	for i, sort := range callee.Results {
		each[i] = g.value(ir.Instr{Op: ir.OpExtract, Sort: sort, Index: int32(i), Args: []ir.Operand{results}})
	}
	return each
}

func (g *graph) not(x ir.Operand) ir.Operand {
	return g.value(ir.Instr{Op: ir.OpNot, Sort: ir.SortBool, Args: []ir.Operand{x}})
}

// failed returns whether the last of a call's results is an error.
func (g *graph) failed(results []ir.Operand) ir.Operand {
	return g.value(ir.Instr{Op: ir.OpCompare, Sort: ir.SortBool, Relation: ir.NotEqual, Args: []ir.Operand{results[len(results)-1], g.constant(ir.Const{})}})
}

// when adds an if statement without an else.
func (g *graph) when(condition ir.Operand, body func()) {
	head := g.current()
	g.do(ir.Instr{Op: ir.OpIf, Args: []ir.Operand{condition}})
	g.f.Blocks = append(g.f.Blocks, ir.Block{Idom: head, Body: true})
	g.link(head, g.current())
	body()
	end := g.current()
	instrs := g.f.Blocks[end].Instrs
	goesOn := len(instrs) == 0 || instrs[len(instrs)-1].Op != ir.OpReturn
	if goesOn {
		g.do(ir.Instr{Op: ir.OpJump})
	}
	g.f.Blocks = append(g.f.Blocks, ir.Block{Idom: head})
	if g.link(head, g.current()); goesOn {
		g.link(end, g.current())
	}
}

func (g *graph) link(from, to int32) {
	g.f.Blocks[from].Succs = append(g.f.Blocks[from].Succs, to)
	g.f.Blocks[to].Preds = append(g.f.Blocks[to].Preds, from)
}
