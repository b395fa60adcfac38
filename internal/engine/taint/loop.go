package taint

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
)

// A loop holds the blocks from which its head can be reached again. So a block that breaks out is not in it.
type loop struct {
	head   *ssa.BasicBlock
	blocks []bool
}

func (l *loop) holds(b *ssa.BasicBlock) bool {
	return b.Parent() == l.head.Parent() && l.blocks[b.Index]
}

// defines reports whether each turn makes a value anew.
func (l *loop) defines(v ssa.Value) bool {
	instr, ok := v.(ssa.Instruction)
	return ok && l.holds(instr.Block())
}

// loopsOf returns the loops of a function, each before those inside it.
func (f *follower) loopsOf(fn *ssa.Function) []*loop {
	loops, ok := f.loops[fn]
	if ok {
		return loops
	}
	for _, head := range fn.DomPreorder() {
		if !slices.ContainsFunc(head.Preds, head.Dominates) {
			continue
		}
		l := &loop{head, make([]bool, len(fn.Blocks))}
		l.blocks[head.Index] = true
		for todo := slices.Clone(head.Preds); len(todo) > 0; todo = todo[1:] {
			if b := todo[0]; !l.blocks[b.Index] && head.Dominates(b) {
				l.blocks[b.Index], todo = true, append(todo, b.Preds...)
			}
		}
		loops = append(loops, l)
	}
	f.loops[fn] = loops
	return loops
}

// subject returns the map or the slice that a loop goes through, or nil.
func (l *loop) subject() ssa.Value {
	for _, instr := range l.head.Instrs {
		switch instr := instr.(type) {
		case *ssa.Next:
			if over, ok := instr.Iter.(*ssa.Range); ok && !instr.IsString {
				return over.X
			}
		case *ssa.BinOp:
			if length, ok := instr.Y.(*ssa.Call); ok && instr.Op == token.LSS && isBuiltin(length, "len") {
				if _, ok := length.Call.Args[0].Type().Underlying().(*types.Slice); ok {
					return length.Call.Args[0]
				}
			}
		}
	}
	return nil
}

func isBuiltin(call *ssa.Call, name string) bool {
	builtin, ok := call.Call.Value.(*ssa.Builtin)
	return ok && builtin.Name() == name
}

// gathered returns the order that a slice or a string is given by being added to in a loop:
//
//	for name := range members {
//		names = append(names, name)
func (f *follower) gathered(at ssa.Instruction, sofar, more ssa.Value) ir.Taints {
	if len(f.loopsOf(at.Parent())) == 0 || !f.varies(more) {
		return nil
	}
	return f.orderAround(at, func(l *loop) bool { return f.isBuiltBy(l, sofar, map[ssa.Value]bool{}) })
}

// varies reports whether a value is more than constants.
func (f *follower) varies(v ssa.Value) bool {
	if elements := f.elementsOf(v); elements != nil {
		return slices.ContainsFunc(elements, func(v ssa.Value) bool { return !isConstant(f.locate(v).root) })
	}
	return !isConstant(v)
}

// orderAround returns the order of the loops around an instruction that pass a test.
func (f *follower) orderAround(at ssa.Instruction, counts func(*loop) bool) ir.Taints {
	var all ir.Taints
	fn, depth := at.Parent(), 0
	for _, l := range f.loopsOf(fn) {
		if !l.holds(at.Block()) {
			continue
		}
		depth++
		subject := l.subject()
		if subject == nil || !counts(l) || f.picksFew(l, at.Block()) {
			continue
		}
		order := ir.Taints{{Kind: ir.MapOrder}}
		if _, isMap := subject.Type().Underlying().(*types.Map); !isMap {
			order = f.of(subject).Own().Only(ir.Order)
		}
		all = all.Union(order.Map(func(t ir.Taint) ir.Taint {
			if t.Param == 0 && !t.Looped {
				t.Func, t.Pos, t.Looped = f.Graphs[fn].Name, f.Pos(loopPos(at, depth)), true
			}
			return t
		}))
	}
	return all
}

// loopPos returns where a loop around an instruction begins, given how many others it is in, from 1.
func loopPos(at ssa.Instruction, depth int) token.Pos {
	pos, syntax := at.Pos(), at.Parent().Syntax()
	if syntax == nil {
		return pos
	}
	ast.Inspect(syntax, func(n ast.Node) bool {
		inside := n != nil && depth > 0 && n.Pos() <= at.Pos() && at.Pos() < n.End()
		switch n.(type) {
		case *ast.RangeStmt, *ast.ForStmt:
			if inside {
				pos, depth = n.Pos(), depth-1
			}
		}
		return inside
	})
	return pos
}

// picksFew reports whether a block of a loop only runs for one key or for the object of one name, or in the turns
// that fail. There are seldom two of those.
//
//	if pod.Name == leader {
//	if err := drain(pod); err != nil {
func (f *follower) picksFew(l *loop, b *ssa.BasicBlock) bool {
	identifies := func(v ssa.Value) bool {
		at := f.locate(v)
		if key, ok := at.root.(*ssa.Extract); ok && at.part == "" {
			next, ok := key.Tuple.(*ssa.Next)
			return ok && key.Index == 1 && next.Block() == l.head
		}
		return at.field != nil && at.field.Owner.Short() == "ObjectMeta" && at.field.Name == "Name" && (l.defines(at.root) || isElement(at.part))
	}
	for ; b != l.head; b = b.Idom() {
		branch, ok := b.Idom().Instrs[len(b.Idom().Instrs)-1].(*ssa.If)
		if !ok || len(b.Preds) != 1 {
			continue
		}
		test, ok := branch.Cond.(*ssa.BinOp)
		if !ok || test.Op != token.EQL && test.Op != token.NEQ {
			continue
		}
		equal := (test.Op == token.EQL) == (b == b.Idom().Succs[0])
		if equal && (identifies(test.X) || identifies(test.Y)) || !equal && model.IsError(test.X.Type()) {
			return true
		}
	}
	return false
}

// isBuiltBy reports whether a slice or a string is carried from each turn of a loop to the next, and begins
// anew before that. One that the loop only adds to, as it was stored, keeps its order from pass to pass.
func (f *follower) isBuiltBy(l *loop, v ssa.Value, seen map[ssa.Value]bool) bool {
	if seen[v] || !l.defines(v) {
		return false
	}
	seen[v] = true
	switch v := v.(type) {
	case *ssa.Phi:
		if v.Block() != l.head {
			return slices.ContainsFunc(v.Edges, func(edge ssa.Value) bool { return f.isBuiltBy(l, edge, seen) })
		}
		for i, edge := range v.Edges {
			if !l.holds(l.head.Preds[i]) && !isNew(edge, map[ssa.Value]bool{}) {
				return false
			}
		}
		return true
	case *ssa.Call:
		return isBuiltin(v, "append") && f.isBuiltBy(l, v.Call.Args[0], seen)
	case *ssa.BinOp:
		return f.isBuiltBy(l, v.X, seen)
	case *ssa.UnOp:
		return f.isBuiltAt(l, f.locate(v))
	}
	return false
}

// isBuiltAt is isBuiltBy for one that is kept in memory.
func (f *follower) isBuiltAt(l *loop, p place) bool {
	if l.defines(p.root) || isElement(p.part) {
		return false
	}
	_, empty := p.root.(*ssa.Alloc)
	empty = empty && !model.IsObject(p.root.Type())
	grows, reset := false, false
	for _, w := range f.writes[p.root] {
		store, ok := w.at.(*ssa.Store)
		rest, covers := p.part.Below(w.part)
		if !ok || !covers {
			continue
		}
		switch {
		case l.holds(store.Block()):
			grows = true
		case store.Parent() == l.head.Parent() && store.Block().Dominates(l.head) && f.isNewAt(store.Val, rest):
			reset = true
		case w.part != p.part || !extends(store.Val):
			empty = false
		}
	}
	return grows && (empty || reset)
}

// isNewAt is isNew for a part of a value. That of a composite literal is new unless it is given.
func (f *follower) isNewAt(v ssa.Value, part ir.Part) bool {
	at := f.locate(v)
	if literal, ok := at.root.(*ssa.Alloc); !ok || literal.Comment != "complit" || part == "" {
		return isNew(v, map[ssa.Value]bool{})
	}
	return !slices.ContainsFunc(f.writes[at.root], func(w write) bool {
		store, ok := w.at.(*ssa.Store)
		rest, covers := (at.part + part).Below(w.part)
		return ok && covers && !extends(store.Val) && (rest != "" || !isNew(store.Val, map[ssa.Value]bool{}))
	})
}

func isElement(part ir.Part) bool { return slices.Contains([]byte(part), ir.Elements[0]) }

// extends reports whether a value is made by adding to a slice or a string.
func extends(v ssa.Value) bool {
	call, isCall := v.(*ssa.Call)
	_, isSum := v.(*ssa.BinOp)
	return isSum || isCall && isBuiltin(call, "append")
}

// isNew reports whether a slice or a string certainly holds nothing from before the function was called.
func isNew(v ssa.Value, seen map[ssa.Value]bool) bool {
	if seen[v] {
		return true
	}
	seen[v] = true
	switch v := v.(type) {
	case *ssa.Const, *ssa.MakeSlice:
		return true
	case *ssa.Slice:
		_, isLiteral := v.X.(*ssa.Alloc)
		high, isCut := v.High.(*ssa.Const)
		return isLiteral || isCut && high.Int64() == 0
	case *ssa.ChangeType:
		return isNew(v.X, seen)
	case *ssa.Phi:
		return !slices.ContainsFunc(v.Edges, func(edge ssa.Value) bool { return !isNew(edge, seen) })
	case *ssa.BinOp:
		return isNew(v.X, seen)
	case *ssa.Call:
		_, isText := v.Type().Underlying().(*types.Basic)
		return isText || isBuiltin(v, "append") && isNew(v.Call.Args[0], seen)
	}
	return false
}
