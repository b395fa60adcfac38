package taint

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
)

// A place is a part of what a value is, or points to.
type place struct {
	root ssa.Value
	part ir.Part
	// field is the last one on the way, and read the last load.
	field *ir.Field
	read  ssa.Instruction
	// inStatus is set in the status of an object, and untracked in the spec of a built-in kind.
	inStatus, untracked bool
}

// A write is an assignment to a part of a root, or a call that is handed that part as its argument number arg.
type write struct {
	at   ssa.Instruction
	part ir.Part
	arg  int
}

// memory lists what the package writes and sorts, in no order.
type memory struct {
	writes map[ssa.Value][]write
	// handed holds the roots of what each function passes to others.
	handed map[*ssa.Function][]ssa.Value
	// bindings gives the variable that a closure has captured.
	bindings map[*ssa.FreeVar]ssa.Value
	// shared holds the assignments, through a parameter, to each field of a struct that is no API's. A pass hands
	// such a struct from step to step: scope.message = strings.Join(names, ", ")
	shared map[*ir.Field][]*ssa.Store
	// sorted holds the parts of each root that are sorted, once they have been asked for.
	sorted map[ssa.Value][]ir.Part
	// sortedFields holds the names of the fields that any function sorts in place.
	sortedFields map[string]bool
}

// listItems is the field in which a list holds its objects.
const listItems = "Items"

func (f *follower) index() {
	f.memory = memory{
		writes: map[ssa.Value][]write{}, bindings: map[*ssa.FreeVar]ssa.Value{}, shared: map[*ir.Field][]*ssa.Store{},
		sorted: map[ssa.Value][]ir.Part{}, sortedFields: map[string]bool{}, handed: map[*ssa.Function][]ssa.Value{},
	}
	for _, fn := range f.Funcs { // each comes before its closures
		for _, b := range fn.Blocks {
			for _, instr := range b.Instrs {
				switch instr := instr.(type) {
				case *ssa.MakeClosure:
					for i, v := range instr.Fn.(*ssa.Function).FreeVars {
						f.bindings[v] = instr.Bindings[i]
					}
				case *ssa.Store:
					f.indexStore(instr)
				case ssa.CallInstruction:
					f.indexCall(instr)
				}
			}
		}
	}
}

func (f *follower) indexStore(store *ssa.Store) {
	to := f.locate(store.Addr)
	if _, isGlobal := to.root.(*ssa.Global); to.untracked || isGlobal || !mayBeTainted(store.Val.Type()) {
		return
	}
	f.writes[to.root] = append(f.writes[to.root], write{at: store, part: to.part})
	if field, ok := store.Addr.(*ssa.FieldAddr); ok && !isEncoded(field.X.Type()) {
		if _, ok := to.root.(*ssa.Parameter); ok {
			f.shared[to.field] = append(f.shared[to.field], store)
		}
	}
}

func (f *follower) indexCall(call ssa.CallInstruction) {
	if _, ok := call.Common().Value.(*ssa.Builtin); ok {
		return
	}
	passage := f.passage(call.Common())
	if described, _ := f.Call(call.Common()); described.Harmless && described.Model.Effect != ir.ApplyField &&
		passage != model.Sorts && passage != model.Writes && passage != model.FillsList {
		return
	}
	for i, arg := range call.Common().Args {
		if at := f.locate(arg); mayBeTainted(arg.Type()) && !at.untracked && !isConstant(at.root) {
			f.writes[at.root] = append(f.writes[at.root], write{call, at.part, i})
			if !slices.Contains(f.handed[call.Parent()], at.root) {
				f.handed[call.Parent()] = append(f.handed[call.Parent()], at.root)
			}
			if _, isNew := at.root.(*ssa.Alloc); isNew && passage == model.Sorts && i == 0 && model.Struct(at.root.Type()) != nil && at.part == "" {
				f.indexHeld(call, at.root)
			}
			if passage == model.Sorts && i == 0 && at.part != "" && at.part.Last() != listItems {
				f.sortedFields[at.part.Last()] = true
			}
		}
	}
}

// indexHeld notes that a sort is handed the slices in a struct: sort.Sort(&byName{trucks}).
func (f *follower) indexHeld(sort ssa.CallInstruction, holder ssa.Value) {
	for _, w := range f.writes[holder] {
		if store, ok := w.at.(*ssa.Store); ok && !isConstant(store.Val) {
			at := f.locate(store.Val)
			f.writes[at.root] = append(f.writes[at.root], write{at: sort, part: at.part})
		}
	}
}

// mayBeTainted rules out the types that hold no time, text or list.
func mayBeTainted(t types.Type) bool {
	switch u := t.Underlying().(type) {
	case *types.Basic:
		return u.Info()&types.IsString != 0 || u.Kind() == types.Int64 || u.Kind() == types.Float64
	case *types.Signature:
		return model.Is(t, "iter", "Seq")
	case *types.Map, *types.Chan:
		return false
	case *types.Interface:
		return !model.IsError(t) && !model.Is(t, "context", "Context")
	}
	return true
}

// locate returns the place that a value is, points to or was read from.
func (f *follower) locate(v ssa.Value) place {
	var p place
	selects := func(x ssa.Value, index int) {
		field := f.Field(x.Type(), index)
		switch {
		case model.IsTime(x.Type()): // the time in a metav1.Time
		case field == nil:
			p.untracked = true
		default:
			if p.part = ir.FieldPart(field.Name) + p.part; p.field == nil {
				p.field = field
			}
			p.inStatus = p.inStatus || field.Role == ir.RoleStatus
			p.untracked = p.untracked || f.Untracked(field) && field.Name != listItems
		}
		v = x
	}
	for {
		switch x := v.(type) {
		case *ssa.FieldAddr:
			selects(x.X, x.Field)
		case *ssa.Field:
			selects(x.X, x.Field)
		case *ssa.IndexAddr:
			v, p.part = x.X, ir.Elements+p.part
		case *ssa.Index:
			v, p.part = x.X, ir.Elements+p.part
		case *ssa.UnOp:
			if x.Op != token.MUL {
				p.root = v
				return p
			}
			if v = x.X; p.read == nil {
				p.read = x
			}
			if pointer := f.soleValue(v); pointer != nil {
				v = pointer
			}
		case *ssa.FreeVar:
			if v = f.bindings[x]; v == nil {
				p.root = x
				return p
			}
		case *ssa.Slice:
			v = x.X
		case *ssa.ChangeType:
			v = x.X
		case *ssa.Convert:
			v = x.X
		case *ssa.MakeInterface:
			v = x.X
		case *ssa.ChangeInterface:
			v = x.X
		default:
			p.root = v
			return p
		}
	}
}

// soleValue returns the pointer in a variable that is only in memory because a closure uses it, or nil.
func (f *follower) soleValue(variable ssa.Value) ssa.Value {
	for {
		free, ok := variable.(*ssa.FreeVar)
		if !ok {
			break
		}
		variable = f.bindings[free]
	}
	cell, ok := variable.(*ssa.Alloc)
	if !ok {
		return nil
	}
	var sole ssa.Value
	for _, user := range *cell.Referrers() {
		if store, ok := user.(*ssa.Store); ok && store.Addr == cell {
			if sole != nil {
				return nil
			}
			sole = store.Val
		}
	}
	switch sole.(type) {
	case *ssa.Parameter, *ssa.Alloc:
		if _, ok := sole.Type().Underlying().(*types.Pointer); ok {
			return sole
		}
	}
	return nil
}

// held returns the taints of what is at a place.
func (f *follower) held(p place) ir.Taints {
	if p.untracked {
		return nil
	}
	taints := f.once(query{p.root, true}, func() ir.Taints { return f.made(p.root) }).At(p.part).Union(f.written(p))
	if _, ok := p.root.(*ssa.Parameter); ok && p.field != nil && strings.HasSuffix(string(p.part), string(ir.FieldPart(p.field.Name))) {
		for _, store := range f.shared[p.field] {
			taints = taints.Union(f.of(store.Val).Map(func(t ir.Taint) ir.Taint {
				if t.Kind &= ir.Order | ir.ErrorText; t.Param != 0 {
					t.Kind = 0
				}
				return t
			}))
		}
		if f.sortedFields[p.field.Name] {
			taints = taints.Only(^ir.Order)
		}
	}
	return f.withoutSorted(p, taints)
}

// written returns the taints of what is put at a place, or above or below it, before it is read.
func (f *follower) written(p place) ir.Taints {
	var all ir.Taints
	for _, w := range f.writes[p.root] {
		_, above := p.part.Below(w.part)
		if _, below := w.part.Below(p.part); !above && !below {
			continue
		}
		taints := f.writtenBy(p.root, w).At(p.part)
		if taints == nil || p.read != nil && !mayPrecede(w.at, p.read) {
			continue
		}
		if taints.Only(ir.Clock) != nil && !isCertain(w.at, p) {
			taints = taints.Union(otherTimes(taints))
		}
		all = all.Union(taints)
	}
	return all
}

// writtenBy returns the taints that a write gives its root.
func (f *follower) writtenBy(root ssa.Value, w write) ir.Taints {
	store, ok := w.at.(*ssa.Store)
	if !ok {
		return f.filled(w.at.(ssa.CallInstruction), w.arg, root).Under(w.part)
	}
	taints := f.of(store.Val)
	if isOtherTime(store.Val, taints) {
		taints = taints.Union(ir.Taints{{Kind: ir.OtherTime}})
	}
	taints = taints.Under(w.part)
	// names[i] = name
	if element, ok := store.Addr.(*ssa.IndexAddr); ok && !isConstant(element.Index) && !isConstant(store.Val) {
		if _, isNew := root.(*ssa.MakeSlice); isNew {
			taints = taints.Union(f.orderAround(store, func(l *loop) bool { return !l.defines(root) }))
		}
	}
	return taints
}

// isOtherTime reports whether a value is a time that is neither the clock's nor simply an argument.
func isOtherTime(v ssa.Value, taints ir.Taints) bool {
	return model.IsTime(v.Type()) && !slices.ContainsFunc(taints, func(t ir.Taint) bool {
		return t.Kind == ir.Clock || t.Param != 0 && t.From == ""
	})
}

// otherTimes says that the parts which may hold the clock's time may also hold another.
func otherTimes(taints ir.Taints) ir.Taints {
	return taints.Only(ir.Clock).Map(func(t ir.Taint) ir.Taint {
		if t.Param != 0 && !t.Flat && t.In == "" {
			return ir.Taint{} // a whole argument says nothing of which parts are times
		}
		return ir.Taint{Kind: ir.OtherTime, In: t.In}
	})
}

// isCertain reports whether a write has been made whenever a place is read. If that is not read in the same
// function, it is whether the write has been made whenever the root is handed on.
//
//	if changed {
//		condition.LastTransitionTime = metav1.Now() // is not
//	}
func isCertain(w ssa.Instruction, p place) bool {
	b := w.Block()
	if p.read != nil {
		return p.read.Parent() == w.Parent() && b.Dominates(p.read.Block())
	}
	made, ok := p.root.(ssa.Instruction)
	if ok && made.Block() == b {
		return true
	}
	return p.root.Parent() == w.Parent() && !slices.ContainsFunc(w.Parent().Blocks, func(end *ssa.BasicBlock) bool {
		ret, ok := end.Instrs[len(end.Instrs)-1].(*ssa.Return)
		return ok && end != w.Parent().Recover && !b.Dominates(end) && (len(ret.Results) == 0 || !fails(ret))
	})
}

// mayPrecede reports whether one instruction can run before another. Those of different functions can.
func mayPrecede(a, b ssa.Instruction) bool {
	from, to := a.Block(), b.Block()
	switch {
	case a.Parent() != b.Parent():
		return true
	case from == to:
		if slices.Index(from.Instrs, a) < slices.Index(from.Instrs, b) {
			return true
		}
	case from.Dominates(to):
		return true
	}
	seen := make([]bool, len(a.Parent().Blocks))
	for todo := slices.Clone(from.Succs); len(todo) > 0; todo = todo[1:] {
		if next := todo[0]; !seen[next.Index] {
			seen[next.Index], todo = true, append(todo, next.Succs...)
		}
	}
	return seen[to.Index]
}

// sortedIn returns the parts of a root that are sorted anywhere, also by a callee. So may those be that are handed
// to code which is not known. A slice that the project's own code compares with another counts too, as that is
// done to ignore their order:
//
//	if !sameMembers(w.Status.Members, members) {
func (f *follower) sortedIn(root ssa.Value) []ir.Part {
	parts, ok := f.sorted[root]
	if ok || len(f.writes[root]) == 0 {
		return parts
	}
	f.sorted[root] = nil
	for _, w := range f.writes[root] {
		if store, ok := w.at.(*ssa.Store); ok {
			// names[i], names[j] = names[j], names[i]
			if slice, ok := strings.CutSuffix(string(w.part), string(ir.Elements)); ok && f.locate(store.Val).root == root && f.locate(store.Val).part == w.part {
				parts = append(parts, ir.Part(slice))
			}
			continue
		}
		c := w.at.(ssa.CallInstruction).Common()
		_, isSlice := c.Args[w.arg].Type().Underlying().(*types.Slice)
		switch callee, passage := f.summary(c), f.passage(c); {
		case passage == model.Sorts, isSlice && passage == model.NoPassage && (callee == nil || comparesSlices(c, w.arg)):
			parts = append(parts, w.part)
		case callee != nil:
			for _, sorted := range callee.Taints.Sorts {
				if int(sorted.Param) == w.arg && !slices.Contains(parts, w.part+sorted.Part) {
					parts = append(parts, w.part+sorted.Part)
				}
			}
		}
	}
	f.sorted[root] = parts
	return parts
}

func comparesSlices(c *ssa.CallCommon, arg int) bool {
	results := c.Signature().Results()
	return results.Len() == 1 && types.Identical(results.At(0).Type(), types.Typ[types.Bool]) && slices.ContainsFunc(c.Args, func(v ssa.Value) bool {
		return v != c.Args[arg] && types.Identical(v.Type(), c.Args[arg].Type())
	})
}

// withoutSorted takes the order out of the taints of a place, wherever that is sorted.
func (f *follower) withoutSorted(p place, taints ir.Taints) ir.Taints {
	if len(taints) == 0 || len(f.sortedIn(p.root)) == 0 {
		return taints
	}
	return taints.Map(func(t ir.Taint) ir.Taint {
		if slices.Contains(f.sortedIn(p.root), p.part+t.In) {
			t.Kind &^= ir.Order
		}
		return t
	})
}

func isConstant(v ssa.Value) bool {
	_, ok := v.(*ssa.Const)
	return ok
}
