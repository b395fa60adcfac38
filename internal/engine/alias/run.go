package alias

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
)

// A run follows one function.
type run struct {
	*analysis
	fn        *ssa.Function
	registers map[ssa.Value]*value
	roots     map[rootKey]*place
	// block is the one being run, and heap its memory so far.
	block *ssa.BasicBlock
	heap  heap
	// exits has the heap at the end of each block that is done.
	exits []heap
	done  []bool
	// stored counts the cells that have an order.
	stored   int
	deferred []*ssa.Defer
	closures []*ssa.MakeClosure
	// final is set outside trial turns, which record no writes.
	final  bool
	writes []ir.Mutation
}

// A rootKey names a root by the instruction that makes it, which may make several.
type rootKey struct {
	by    any
	kind  ir.Root
	index int32
}

func newRun(a *analysis, fn *ssa.Function) *run {
	return &run{
		analysis: a, fn: fn, registers: map[ssa.Value]*value{}, roots: map[rootKey]*place{},
		exits: make([]heap, len(fn.Blocks)), done: make([]bool, len(fn.Blocks)),
	}
}

func (r *run) rootAt(by any, index int32, made root) *place {
	key := rootKey{by, made.kind, index}
	p := r.roots[key]
	if p == nil {
		made.block = r.block
		p = &place{root: new(made)}
		r.roots[key] = p
	}
	return p
}

// allocate returns a pointer to new memory that holds nothing, also in a later turn of a loop.
func (r *run) allocate(by any) *value {
	p := r.rootAt(by, 0, root{kind: ir.RootNew, zeroed: true})
	if len(p.children) > 0 {
		r.set(p.child(ir.StepDeref), nil)
	}
	return valueOf(ref{place: p})
}

// follow runs the function.
func (r *run) follow() {
	r.enter()
	r.final = true
	r.runBlocks(blockOrder(r.fn), 0)
}

func (r *run) enter() {
	given := func(i int, v ssa.Value) {
		if r.isTracked(v.Type()) {
			r.registers[v] = valueOf(ref{place: r.rootAt(v, 0, root{kind: ir.RootParam, index: int32(i)})})
		}
	}
	for i, p := range r.fn.Params {
		if given(i, p); model.IsCacheEvent(p.Type()) {
			r.registers[p] = r.event(p)
		}
	}
	for i, v := range r.fn.FreeVars {
		given(len(r.fn.Params)+i, v)
	}
}

// isObject reports whether a parameter is a Kubernetes object, or may be one.
func (r *run) isObject(p *root) bool {
	if int(p.index) >= len(r.fn.Params) {
		return false
	}
	t := r.fn.Params[p.index].Type()
	return types.IsInterface(t) || model.IsObject(t) || dynamicOf(t) == ir.Unstructured
}

// blockOrder returns the blocks in reverse postorder, with a loop's body before what follows the loop.
func blockOrder(fn *ssa.Function) []*ssa.BasicBlock {
	order, seen := make([]*ssa.BasicBlock, 0, len(fn.Blocks)), make([]bool, len(fn.Blocks))
	var visit func(*ssa.BasicBlock)
	visit = func(b *ssa.BasicBlock) {
		seen[b.Index] = true
		for _, next := range slices.Backward(b.Succs) {
			if !seen[next.Index] {
				visit(next)
			}
		}
		order = append(order, b)
	}
	visit(fn.Blocks[0])
	slices.Reverse(order)
	return order
}

// maxTrials bounds how deeply trial turns nest, since each doubles the work.
const maxTrials = 3

// runBlocks runs blocks in order. A loop first gets a trial turn, so that the real one sees what a turn leaves.
func (r *run) runBlocks(order []*ssa.BasicBlock, trials int) {
	for i, b := range order {
		if end := loopEnd(order[i:]); end > 0 && (i > 0 || trials == 0) && trials < maxTrials {
			final := r.final
			r.final = false
			r.runBlocks(order[i:i+end], trials+1)
			r.final = final
		}
		r.block, r.heap = b, heap{}
		if len(b.Preds) == 1 {
			r.heap.cells = r.exits[b.Preds[0].Index].cells
		} else if len(b.Preds) > 1 {
			r.arrive(b)
		}
		for _, instr := range b.Instrs {
			r.execute(instr)
		}
		r.exits[b.Index], r.done[b.Index] = r.heap, true
	}
}

// loopEnd returns how many blocks the loop spans whose head is the first, or 0 if that is no head.
func loopEnd(order []*ssa.BasicBlock) (end int) {
	for _, p := range order[0].Preds {
		if order[0].Dominates(p) {
			end = max(end, slices.Index(order, p)+1)
		}
	}
	return end
}

// arrive joins the paths that lead to a block, as far as they have been run.
func (r *run) arrive(b *ssa.BasicBlock) {
	j := &join{run: r, at: b, fork: b.Idom()}
	j.from = slices.DeleteFunc(slices.Clone(b.Preds), func(p *ssa.BasicBlock) bool { return !r.done[p.Index] })
	r.heap = j.heaps()
	for _, instr := range b.Instrs {
		phi, ok := instr.(*ssa.Phi)
		if !ok {
			break
		}
		if r.isTracked(phi.Type()) {
			var values []*value
			for i, p := range b.Preds {
				if r.done[p.Index] {
					values = append(values, r.valueOf(phi.Edges[i]))
				}
			}
			r.registers[phi] = j.values(values)
		}
	}
}

func (r *run) valueOf(v ssa.Value) *value {
	switch v := v.(type) {
	case *ssa.Const:
		return nil
	case *ssa.Function:
		return valueOf(ref{place: r.rootAt(v, 0, root{kind: ir.RootNew, function: v})})
	case *ssa.FieldAddr, *ssa.IndexAddr:
		out := &value{}
		for _, at := range r.locations(v) {
			out.add(at.child(ir.StepAddress))
		}
		return out.normal()
	}
	if held, ok := r.registers[v]; ok {
		return held
	}
	return unknown
}

// locations returns where an address may point. It is worked out when it is used, since most addresses are
// only those of a string or a number that is read.
func (r *run) locations(address ssa.Value) []ref {
	var locations []ref
	var step string
	switch a := address.(type) {
	case *ssa.FieldAddr:
		locations, step = r.locations(a.X), fieldName(a.X.Type(), a.Field)
	case *ssa.IndexAddr:
		locations, step = r.locations(a.X), elementStep(a.Index)
	default:
		return pointees(r.valueOf(address))
	}
	for i := range locations {
		locations[i] = locations[i].child(step)
	}
	return locations
}

func fieldName(t types.Type, i int) string {
	if s := model.Struct(t); s != nil {
		return s.Field(i).Name()
	}
	return "?" // of a type parameter
}

func elementStep(key ssa.Value) string {
	if c, ok := key.(*ssa.Const); ok {
		return "[" + constText(c) + "]"
	}
	return ir.StepElement
}

func (r *run) execute(instr ssa.Instruction) {
	switch in := instr.(type) {
	case *ssa.DebugRef, *ssa.Phi, *ssa.FieldAddr, *ssa.IndexAddr, *ssa.BinOp:
	case *ssa.Store:
		r.assign(r.locations(in.Addr), in.Val, in.Pos())
	case *ssa.MapUpdate:
		r.assign(pointees(r.valueOf(in.Map), elementStep(in.Key)), in.Value, in.Pos())
	case *ssa.Call:
		r.define(in, r.call(in))
	case *ssa.Go:
		r.call(in)
	case *ssa.Defer:
		if !slices.Contains(r.deferred, in) {
			r.deferred = append(r.deferred, in)
		}
	case *ssa.RunDefers:
		for _, d := range slices.Backward(r.deferred) {
			if d.Block().Dominates(r.block) {
				r.call(d)
			}
		}
	case ssa.Value:
		if r.isTracked(in.Type()) {
			r.define(in, r.evaluate(in))
		}
	}
}

func (r *run) define(register ssa.Value, v *value) {
	if v == unknown {
		delete(r.registers, register)
	} else {
		r.registers[register] = v
	}
}

func (r *run) assign(locations []ref, v ssa.Value, pos token.Pos) {
	for _, to := range locations {
		if to.isShared() && r.final && pos.IsValid() {
			at := r.spot(pos, false)
			r.write(to, ir.Mutation{At: at, Deed: at})
		}
	}
	if r.isTracked(v.Type()) && slices.ContainsFunc(locations, func(at ref) bool { return at.place != nowhere }) {
		r.store(locations, r.valueOf(v))
	}
}

func (r *run) spot(pos token.Pos, call bool) ir.Spot {
	return ir.Spot{In: r.names[r.fn], Pos: r.Pos(pos), Call: call}
}

// resultSteps name the parts of a tuple.
var resultSteps = []string{"0", "1", "2", "3", "4", "5"}

func tuple(values ...*value) *value {
	out := unknown
	for i, v := range values[:min(len(values), len(resultSteps))] {
		out = out.with(resultSteps[i:i+1], v)
	}
	return out
}

func (r *run) evaluate(v ssa.Value) *value {
	switch v := v.(type) {
	case *ssa.Alloc:
		if isVariadicAny(v) {
			return unknown
		}
		return r.allocate(v)
	case *ssa.MakeMap, *ssa.MakeSlice:
		return r.allocate(v)
	case *ssa.MakeClosure:
		if !slices.Contains(r.closures, v) {
			r.closures = append(r.closures, v)
		}
		return valueOf(ref{place: r.rootAt(v, 0, root{kind: ir.RootNew, function: v})})
	case *ssa.UnOp:
		if v.Op == token.MUL {
			return r.heap.loadAll(r.locations(v.X))
		}
	case *ssa.Field:
		return r.valueOf(v.X).part(fieldName(v.X.Type(), v.Field))
	case *ssa.Index:
		return r.valueOf(v.X).part(elementStep(v.Index))
	case *ssa.Extract:
		if v.Index < len(resultSteps) {
			return r.valueOf(v.Tuple).part(resultSteps[v.Index])
		}
	case *ssa.Lookup:
		return orTuple(r.heap.loadAll(pointees(r.valueOf(v.X), elementStep(v.Index))), v.CommaOk)
	case *ssa.Next:
		if over, ok := v.Iter.(*ssa.Range); ok && !v.IsString {
			return tuple(unknown, unknown, r.heap.loadAll(pointees(r.valueOf(over.X), ir.StepElement)))
		}
	case *ssa.Slice:
		return r.slice(v)
	case *ssa.ChangeType:
		return r.valueOf(v.X)
	case *ssa.ChangeInterface:
		return r.valueOf(v.X)
	case *ssa.MakeInterface:
		if r.isTracked(v.X.Type()) {
			return r.boxed(v.X)
		}
	case *ssa.TypeAssert:
		return orTuple(r.asserted(v), v.CommaOk)
	}
	return unknown
}

func orTuple(v *value, commaOk bool) *value {
	if commaOk {
		return tuple(v)
	}
	return v
}

// isVariadicAny matches the arguments of a call that logs or formats, which are many and lead to no write.
func isVariadicAny(a *ssa.Alloc) bool {
	if a.Comment != "varargs" {
		return false
	}
	array, ok := a.Type().(*types.Pointer).Elem().(*types.Array)
	if !ok {
		return false
	}
	element, ok := array.Elem().Underlying().(*types.Interface)
	return ok && element.Empty()
}

func (r *run) slice(s *ssa.Slice) *value {
	v := r.valueOf(s.X)
	if s.High == nil || v == nil || v == unknown {
		return v
	}
	// Up to its own length, or with no room left, an append overwrites nothing.
	call, isCall := s.High.(*ssa.Call)
	short := s.Max == nil && (!isCall || builtin(&call.Call) != "len")
	return v.mapped(func(x ref) (ref, bool) {
		x.short = short && x.isShared()
		return x, true
	})
}

// boxed returns a value as an interface, which remembers the type of an object.
func (r *run) boxed(x ssa.Value) *value {
	v := r.valueOf(x)
	if len(v.all()) == 0 || v == unknown || len(v.parts) > 0 {
		return v
	}
	return v.mapped(func(held ref) (ref, bool) {
		if held.depth == 0 && held.as == "" && held.place != nowhere {
			held.as = dynamicOf(x.Type())
		}
		return held, true
	})
}

func (r *run) asserted(assert *ssa.TypeAssert) *value {
	v, t := r.valueOf(assert.X), assert.AssertedType
	if v == nil || len(v.parts) > 0 {
		return v
	}
	return v.mapped(func(x ref) (ref, bool) {
		// A store may hold anything, but only objects come from an informer.
		if x.root.kind == ir.RootCached && x.depth == 0 && !types.IsInterface(t) && !model.IsStorable(t) && !model.IsTombstone(t) {
			return ref{place: nowhere}, true
		}
		return x.narrowed(dynamicOf(t))
	})
}
