package taint

import (
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
)

// A query asks for the taints of a value: as it was made, or with all that is written to it.
type query struct {
	value  ssa.Value
	asMade bool
}

// maxDepth bounds the chain of values that is followed.
const maxDepth = 400

func (f *follower) once(q query, compute func() ir.Taints) ir.Taints {
	if taints, ok := f.known[q]; ok {
		return taints
	}
	if taints, ok := f.unsure[q]; ok || f.depth == maxDepth {
		f.cycles++
		return taints
	}
	cycles := f.cycles
	f.unsure[q] = nil
	f.depth++
	taints := compute()
	if f.depth--; f.depth == 0 || f.cycles == cycles {
		f.known[q] = taints
		delete(f.unsure, q)
	} else {
		f.unsure[q] = taints
	}
	if f.depth == 0 && len(f.unsure) > 0 {
		f.unsure = map[query]ir.Taints{}
	}
	return taints
}

// of returns the taints of a value, or of what it points to.
func (f *follower) of(v ssa.Value) ir.Taints {
	if isConstant(v) || !mayBeTainted(v.Type()) {
		return nil
	}
	return f.once(query{value: v}, func() ir.Taints { return f.held(f.locate(v)) })
}

// oneOf returns the taints of what may be any of some values.
func (f *follower) oneOf(values []ssa.Value) ir.Taints {
	var all ir.Taints
	for _, v := range values {
		all = all.Union(f.of(v))
	}
	for _, t := range all {
		lacks := func(v ssa.Value) bool {
			if isElement(t.In) && isNew(v, map[ssa.Value]bool{}) {
				return false // a slice that is still empty has no other time
			}
			return !slices.ContainsFunc(f.of(v), func(u ir.Taint) bool {
				return u.Kind == t.Kind && u.In == t.In && u.Param == t.Param && u.From == t.From
			})
		}
		if t.Kind&ir.Clock != 0 && (t.Param == 0 || model.IsTime(values[0].Type())) && slices.ContainsFunc(values, lacks) {
			all = all.Union(ir.Taints{{Kind: ir.OtherTime, In: t.In}})
		}
	}
	return all
}

// made returns the taints that a root has before anything is written to it.
func (f *follower) made(root ssa.Value) ir.Taints {
	switch v := root.(type) {
	case *ssa.Parameter:
		if graph := f.Graphs[v.Parent()]; graph != nil && !model.IsObjectLike(v.Type()) {
			return ir.Taints{{Kind: ir.AnyTaint, Func: graph.Name, Param: int32(slices.Index(v.Parent().Params, v)) + 1}}
		}
	case *ssa.Phi:
		return f.oneOf(v.Edges)
	case *ssa.BinOp:
		if basic, ok := v.Type().Underlying().(*types.Basic); ok && basic.Info()&types.IsString != 0 && v.Op == token.ADD {
			return f.of(v.X).Union(f.of(v.Y)).Own().Union(f.gathered(v, v.X, v.Y))
		}
	case *ssa.Extract:
		if call, ok := v.Tuple.(*ssa.Call); ok {
			return f.result(call, v.Index)
		}
	case *ssa.Call:
		return f.result(v, 0)
	}
	return nil
}

// arising returns a taint that arises at an instruction.
func (f *follower) arising(kind ir.TaintKind, at ssa.Instruction) ir.Taints {
	return ir.Taints{{Kind: kind, Func: f.Graphs[at.Parent()].Name, Pos: f.Pos(at.Pos())}}
}

type passageKey struct {
	fn *types.Func
	on types.Type
}

func (f *follower) passage(c *ssa.CallCommon) model.Passage {
	key := passageKey{fn: c.Method}
	if c.IsInvoke() {
		key.on = c.Value.Type()
	} else if fn := staticCallee(c); fn != nil {
		key.fn, _ = fn.Object().(*types.Func)
	}
	if key.fn == nil {
		return model.NoPassage
	}
	passage, ok := f.passages[key]
	if !ok {
		passage = model.PassageOf(key.fn, key.on)
		f.passages[key] = passage
	}
	return passage
}

// result returns the taints of one result of a call.
func (f *follower) result(call *ssa.Call, index int) ir.Taints {
	c := call.Common()
	if builtin, ok := c.Value.(*ssa.Builtin); ok {
		if builtin.Name() != "append" {
			return nil
		}
		return f.of(c.Args[0]).Union(f.of(c.Args[1])).Union(f.gathered(call, c.Args[0], c.Args[1]))
	}
	if passage := f.passage(c); passage != model.NoPassage && index == 0 {
		return f.passed(call, passage)
	}
	switch described, args := f.Call(c); described.Model.Effect {
	case ir.DeepCopy:
		from := f.locate(args[0])
		from.read = call
		return f.held(from)
	case ir.ApplyField:
		return f.of(args[0]).Union(f.of(args[len(args)-1]).Under(ir.FieldPart(described.Model.Text)))
	}
	if callee := f.summary(c); callee != nil && index < len(callee.Taints.Results) {
		return f.given(callee, callee.Taints.Results[index], c)
	}
	return nil
}

// given puts the taints of a call's arguments in place of those of the callee's parameters.
func (f *follower) given(callee *ir.Func, taints ir.Taints, c *ssa.CallCommon) ir.Taints {
	var out ir.Taints
	for _, t := range taints {
		if t.Param == 0 || t.Func != callee.Name {
			out = out.Union(ir.Taints{t})
		} else if int(t.Param) <= len(c.Args) {
			out = out.Union(t.Given(f.of(c.Args[t.Param-1])))
		}
	}
	return out
}

// passed returns the taints of what a library's function returns.
func (f *follower) passed(call *ssa.Call, passage model.Passage) ir.Taints {
	args := call.Call.Args
	switch passage {
	case model.ReadsClock:
		return f.arising(ir.Clock, call)
	case model.ReadsError:
		return f.arising(ir.ErrorText, call)
	case model.ListsMap:
		return f.arising(ir.MapOrder, call)
	case model.ListsCache:
		return f.arising(ir.ListOrder, call)
	case model.Keeps:
		if len(args) == 2 && isCoarseLayout(args) {
			return nil
		}
		return f.of(args[0])
	case model.KeepsOrder:
		return f.of(args[0]).Own().Only(ir.Order)
	case model.Concatenates:
		return f.of(args[0]).At(ir.Elements)
	case model.Prints:
		return f.printed(call, args)
	}
	return nil
}

// isCoarseLayout reports whether a time is formatted without its seconds: now.Format(time.DateOnly).
func isCoarseLayout(args []ssa.Value) bool {
	layout, ok := args[1].(*ssa.Const)
	return ok && model.IsTime(args[0].Type()) && layout.Value != nil && layout.Value.Kind() == constant.String && !strings.Contains(constant.StringVal(layout.Value), "05")
}

// printed returns the taints of a text that a call makes of some values.
func (f *follower) printed(call ssa.CallInstruction, args []ssa.Value) ir.Taints {
	var all ir.Taints
	for _, arg := range args {
		taints := f.of(arg)
		elements := taints.At(ir.Elements)
		all = all.Union(taints.Own()).Union(elements.Own()).Union(elements.At(ir.Elements).Own())
		if slices.ContainsFunc(f.elementsOf(arg), func(v ssa.Value) bool {
			converted, ok := v.(*ssa.ChangeInterface)
			return ok && model.IsError(converted.X.Type())
		}) {
			all = all.Union(f.arising(ir.ErrorText, call))
		}
	}
	return all
}

// elementsOf returns those of a slice literal, or of the variadic arguments of a call.
func (f *follower) elementsOf(v ssa.Value) []ssa.Value {
	slice, ok := v.(*ssa.Slice)
	if !ok {
		return nil
	}
	var elements []ssa.Value
	for _, w := range f.writes[slice.X] {
		if store, ok := w.at.(*ssa.Store); ok {
			elements = append(elements, store.Val)
		}
	}
	return elements
}

// filled returns the taints that a call puts behind one of its arguments, which lies in the given root.
func (f *follower) filled(call ssa.CallInstruction, arg int, root ssa.Value) ir.Taints {
	c := call.Common()
	switch described, _ := f.Call(c); {
	case f.passage(c) == model.FillsList:
		if arg == 1 && f.isCached(c) {
			return f.arising(ir.ListOrder, call).Under(ir.FieldPart(listItems))
		}
	case f.passage(c) == model.Writes:
		if _, isNew := root.(*ssa.Alloc); arg == 0 && isNew {
			taints := f.printed(call, c.Args[1:])
			if slices.ContainsFunc(c.Args[1:], f.varies) {
				taints = taints.Union(f.orderAround(call, func(l *loop) bool { return !l.defines(root) }))
			}
			return taints
		}
	case described.Model.Effect == ir.ApplyField:
		if arg == 0 {
			return f.of(c.Args[len(c.Args)-1]).Under(ir.FieldPart(described.Model.Text))
		}
	default:
		if callee := f.summary(c); callee != nil {
			if i := slices.IndexFunc(callee.Taints.Fills, func(fill ir.Fill) bool { return int(fill.Param) == arg }); i >= 0 {
				return f.given(callee, callee.Taints.Fills[i].Taints, c)
			}
		}
	}
	return nil
}

// isCached reports whether a List of controller-runtime's is taken to be served by the manager's cache. One of
// unstructured objects is not, nor is one by a client that the pass has made, mostly for another cluster.
func (f *follower) isCached(c *ssa.CallCommon) bool {
	client := f.locate(c.Value)
	if _, ok := client.root.(*ssa.Parameter); !ok || model.NamesUncached(strings.Join(client.part.Fields(), " ")+" "+client.root.Name()) {
		return false
	}
	list, ok := c.Args[1].(*ssa.MakeInterface)
	return ok && model.Named(list.X.Type()) != nil && model.Named(list.X.Type()).Obj().Name() != "UnstructuredList"
}
