// Package taint works out which values of a package are made from the clock, from the order of a map or of a
// cached List, or from an error's text.
//
// Effect graphs leave out how messages and lists are computed, and most of the functions that compute them are
// never entered. So this is done on SSA, for all paths at once, with a summary for each function. A rule puts the
// result together with the paths: see trace.Site.Taints.
//
// Pointers are not told from what they point to, and two pointers are only known to be the same if they are
// reached from one value by the same fields. What is put in a map or a channel is not followed.
package taint

import (
	"go/token"
	"go/types"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
)

// A Source is a package that is being lowered.
type Source struct {
	Funcs   []*ssa.Function
	Graphs  map[*ssa.Function]*ir.Func
	Imports *ir.Program
	// Call describes a callee, and returns the arguments as the graph has them.
	Call func(*ssa.CallCommon) (*ir.Call, []ssa.Value)
	// Field describes a field of a struct, and Untracked reports whether it has no bearing on status.
	Field     func(types.Type, int) *ir.Field
	Untracked func(*ir.Field) bool
	Pos       func(token.Pos) ir.Pos
}

// A follower holds what is known of one package.
type follower struct {
	Source
	memory
	passages map[passageKey]model.Passage
	loops    map[*ssa.Function][]*loop
	// summed and used hold the functions whose summaries and uses have been begun.
	summed, used map[*ssa.Function]bool
	// known holds the taints of values. Those that were worked out inside a cycle may lack some, so they are
	// only kept in unsure, until the value that was asked for is done.
	known, unsure map[query]ir.Taints
	depth, cycles int
}

// Follow sets the taints of the package's functions.
func Follow(src Source) {
	f := &follower{
		Source: src, passages: map[passageKey]model.Passage{}, loops: map[*ssa.Function][]*loop{},
		summed: map[*ssa.Function]bool{}, used: map[*ssa.Function]bool{}, known: map[query]ir.Taints{}, unsure: map[query]ir.Taints{},
	}
	f.index()
	for _, fn := range f.Funcs {
		f.sumUp(fn)
		f.listUses(fn)
	}
	// Only importers need a summary from now on, and it travels in each fact.
	for _, fn := range f.Funcs {
		if obj := fn.Object(); obj == nil || !obj.Exported() {
			taints := &f.Graphs[fn].Taints
			taints.Results, taints.Fills, taints.Needs = nil, nil, 0
		}
	}
}

// summary returns the graph of a call's static callee, once that has been summed up, or nil.
func (f *follower) summary(c *ssa.CallCommon) *ir.Func {
	if fn := staticCallee(c); f.Graphs[fn] != nil {
		f.sumUp(fn)
		return f.Graphs[fn]
	} else if fn == nil {
		return nil
	}
	if call, _ := f.Call(c); !call.Harmless && call.Name != "" {
		return f.Imports.Func(call.Name)
	}
	return nil
}

func staticCallee(c *ssa.CallCommon) *ssa.Function {
	fn := c.StaticCallee()
	if fn != nil && fn.Origin() != nil {
		return fn.Origin()
	}
	return fn
}

// sumUp works out what a function returns, and does to its arguments. A recursive call sees none of that.
func (f *follower) sumUp(fn *ssa.Function) {
	if f.summed[fn] {
		return
	}
	f.summed[fn] = true
	var out ir.FuncTaints
	for i, p := range fn.Params {
		for _, part := range f.sortedIn(p) {
			out.Sorts = append(out.Sorts, ir.ParamPart{Param: int32(i), Part: part})
		}
		_, isPointer := p.Type().Underlying().(*types.Pointer)
		if _, isSlice := p.Type().Underlying().(*types.Slice); isSlice || isPointer && !model.IsObject(p.Type()) {
			if taints := f.written(place{root: p}); taints != nil {
				out.Fills = append(out.Fills, ir.Fill{Param: int32(i), Taints: taints})
			}
		}
	}
	for _, root := range f.handed[fn] {
		for _, part := range f.sortedIn(root) {
			if _, isParam := root.(*ssa.Parameter); part.Last() != "" && part.Last() != listItems && (!isParam || root.Parent() != fn) {
				out.Sorts = append(out.Sorts, ir.ParamPart{Param: -1, Part: part})
			}
		}
	}
	results := fn.Signature.Results()
	for i := range results.Len() {
		var returned []ssa.Value
		for _, b := range fn.Blocks {
			if ret, ok := b.Instrs[len(b.Instrs)-1].(*ssa.Return); ok && b != fn.Recover && !fails(ret) {
				returned = append(returned, ret.Results[i])
			}
		}
		if taints := f.oneOf(returned); taints != nil {
			out.Results = append(append(out.Results, make([]ir.Taints, i-len(out.Results))...), taints)
		}
	}
	graph := &f.Graphs[fn].Taints
	graph.Results, graph.Fills, graph.Sorts = out.Results, out.Fills, out.Sorts
}

// fails reports whether a return gives nothing but an error: return nil, err.
func fails(ret *ssa.Return) bool {
	last := ret.Results[len(ret.Results)-1]
	_, isNil := last.(*ssa.Const)
	_, nothing := ret.Results[0].(*ssa.Const)
	return nothing && !isNil && model.IsError(last.Type())
}

// listUses notes the tainted values that a function and its closures may put in a status, or hand to a callee that may.
func (f *follower) listUses(fn *ssa.Function) {
	if f.used[fn] {
		return
	}
	f.used[fn] = true
	graph := f.Graphs[fn]
	add := func(at ssa.Instruction, use ir.Use) {
		if len(use.Taints) == 0 {
			return
		}
		use.Pos = f.Pos(at.Pos())
		graph.Taints.Uses = append(graph.Taints.Uses, use)
		for _, t := range use.Taints {
			for owner := fn; owner != nil && t.Param != 0; owner = owner.Parent() {
				if g := f.Graphs[owner]; g != nil && g.Name == t.Func {
					g.Taints.Needs |= 1 << (t.Param - 1)
				}
			}
		}
	}
	for _, b := range fn.Blocks {
		for _, instr := range b.Instrs {
			switch instr := instr.(type) {
			case *ssa.Store:
				if graph.Traits&(ir.EditsStatus|ir.EditsConditions) != 0 && instr.Pos().IsValid() {
					add(instr, f.assignment(instr))
				}
			case ssa.CallInstruction:
				for _, use := range f.arguments(instr) {
					add(instr, use)
				}
			}
		}
	}
	for _, closure := range fn.AnonFuncs {
		if f.Graphs[closure] != nil {
			f.listUses(closure)
		}
	}
}

func (f *follower) assignment(store *ssa.Store) ir.Use {
	to := f.locate(store.Addr)
	if _, isVariable := store.Addr.(*ssa.Alloc); isVariable || to.untracked {
		return ir.Use{}
	}
	_, isLocal := to.root.(*ssa.Alloc)
	named := model.Named(to.root.Type())
	status := to.inStatus || !isLocal && named != nil && strings.HasSuffix(named.Obj().Name(), "Status") && isEncoded(named)
	return ir.Use{Arg: 1, To: to.part, Status: status, Taints: f.withoutSorted(to, f.of(store.Val))}
}

// isEncoded reports whether a type is a struct whose first field has a tag, as those of an API have.
func isEncoded(t types.Type) bool {
	s := model.Struct(t)
	return s != nil && s.NumFields() > 0 && s.Tag(0) != ""
}

// arguments returns the uses in a call of a library's function that edits or writes a status, and of any other
// function that may need them.
func (f *follower) arguments(instr ssa.CallInstruction) []ir.Use {
	c := instr.Common()
	if _, ok := c.Value.(*ssa.Builtin); ok {
		return nil
	}
	call, args := f.Call(c)
	needs := ^uint32(0)
	switch effect, fn := call.Model.Effect, staticCallee(c); {
	case effect.Traits()&(ir.EditsConditions|ir.WritesStatus) != 0, effect == ir.CopyInto:
	case effect != ir.NoEffect || call.Harmless:
		return nil
	case fn != nil:
		if f.Graphs[fn] != nil {
			f.listUses(fn)
		}
		callee := f.summary(c)
		if callee == nil {
			return nil
		}
		needs = callee.Taints.Needs << (len(args) - len(c.Args))
	}
	var uses []ir.Use
	for i, arg := range args {
		if needs>>i&1 != 0 {
			uses = append(uses, ir.Use{Call: true, Arg: int32(i), Taints: f.of(arg)})
		}
	}
	return uses
}
