package lower

import (
	"cmp"
	"go/constant"
	"go/token"
	"go/types"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
)

func op(o ir.Op, args ...ssa.Value) *draft { return &draft{Instr: ir.Instr{Op: o}, args: args} }

func effect(o ir.Op, args ...ssa.Value) *draft {
	d := op(o, args...)
	d.root = true
	return d
}

// draft translates an instruction. It returns nil for one that never matters.
func (s *slicer) draft(instr ssa.Instruction) *draft {
	switch v := instr.(type) {
	case *ssa.DebugRef, *ssa.Phi:
		return nil
	case *ssa.If:
		return effect(ir.OpIf, v.Cond)
	case *ssa.Jump:
		return effect(ir.OpJump)
	case *ssa.Return:
		return effect(ir.OpReturn, v.Results...)
	case *ssa.Panic:
		return effect(ir.OpPanic)
	case *ssa.RunDefers:
		return runDefers(v)
	case *ssa.Store:
		return s.store(v)
	case *ssa.Send:
		if sortOf(v.Chan.Type()) == ir.SortErrors {
			return effect(ir.OpSendError, v.Chan, v.X)
		}
		return effect(ir.OpSend, v.X)
	case *ssa.Select:
		d := op(ir.OpUnknown)
		for _, c := range v.States {
			if c.Send != nil {
				d = effect(ir.OpSend, append(d.args, c.Send, c.Chan)...)
			}
		}
		return d
	case *ssa.MapUpdate:
		if field := s.loadedField(v.Map); sortOf(v.Map.Type()) == ir.SortJSON && (field == nil || model.IsUnstructured(field.Owner)) || isTable(v.Map) {
			return s.setKey(v)
		}
		if field := s.loadedField(v.Map); field != nil && !Untracked(field) {
			if addr, ok := v.Map.(*ssa.UnOp).X.(*ssa.FieldAddr); ok && model.IsObjectMeta(addr.X.Type()) {
				return storeEntry(addr, v.Key) // so that a comparison with an earlier copy can fail
			}
			d := effect(ir.OpMapUpdate, nil, nil, v.Value)
			d.Field = field
			return d
		}
		if d := setLabel(v); d != nil {
			return d
		}
		if mayHoldObject(Unconverted(v.Value).Type(), 0) { // it may be the primary
			if made, ok := v.Map.(*ssa.MakeMap); ok {
				return effect(ir.OpMapUpdate, made, nil, v.Value)
			}
			return effect(ir.OpMapUpdate, nil, nil, v.Value)
		}
		return nil
	case *ssa.Go:
		if isAwaited(v) {
			return s.callDraft(ir.OpCall, v) // one of the orders in which it can run
		}
		return s.callDraft(ir.OpGo, v)
	case *ssa.Defer:
		if s.fn.Synthetic != "" {
			// In the body of a range-over-func loop. The call runs when the enclosing function
			// returns, which is not followed: like a goroutine, it runs at some other time.
			return s.callDraft(ir.OpGo, v)
		}
		return s.callDraft(ir.OpDefer, v)
	case *ssa.Call:
		return s.callDraft(ir.OpCall, v)
	case ssa.Value:
		return s.value(v)
	}
	return nil
}

// runDefers gives the instruction the addresses from which the return that follows loads its
// results, so that the exit can be classed before the deferred calls change them.
func runDefers(v *ssa.RunDefers) *draft {
	d := effect(ir.OpRunDefers)
	if ret, ok := v.Block().Instrs[len(v.Block().Instrs)-1].(*ssa.Return); ok {
		for _, r := range ret.Results {
			var addr ssa.Value
			if load, ok := r.(*ssa.UnOp); ok && load.Op == token.MUL {
				addr, _ = load.X.(*ssa.Alloc)
				if addr == (*ssa.Alloc)(nil) {
					addr = nil
				}
			}
			d.args = append(d.args, addr)
		}
	}
	return d
}

func (s *slicer) value(v ssa.Value) *draft {
	switch v := v.(type) {
	case *ssa.Alloc:
		d := op(ir.OpAlloc)
		elem := v.Type().Underlying().(*types.Pointer).Elem()
		d.Sort = sortOf(elem)
		if strings.HasPrefix(v.Comment, "jump$") {
			d.Sort = ir.SortJump
		}
		if array, ok := elem.Underlying().(*types.Array); ok {
			d.Index, d.IsArray = int32(array.Len()), true
		} else if _, ok := elem.Underlying().(*types.Struct); ok {
			d.Type = s.TypeOf(v.Type())
		} else {
			d.Type = TypeParameter(v.Type())
		}
		return d
	case *ssa.UnOp:
		return s.unary(v)
	case *ssa.BinOp:
		d := binary(v)
		d.InPlace = d.Op == ir.OpCompare && s.loadsStatusPointer(v.X)
		return d
	case *ssa.FieldAddr:
		return s.selection(ir.OpFieldAddr, v, v.X, v.Field)
	case *ssa.Field:
		return s.selection(ir.OpField, v, v.X, v.Field)
	case *ssa.IndexAddr:
		return op(ir.OpIndexAddr, v.X, v.Index)
	case *ssa.Index:
		return op(ir.OpIndex, v.X, v.Index)
	case *ssa.Slice:
		if array, ok := v.X.(*ssa.Alloc); ok && array.Comment == "makeslice" && isFilledByIndex(v.Type(), v.High) {
			return op(ir.OpMakeErrors)
		}
		d := op(ir.OpSlice, v.X, v.Low, v.High)
		d.Sort = sortOf(v.Type())
		d.Whole = v.Low == nil && v.High == nil
		return d
	case *ssa.MakeChan:
		if sortOf(v.Type()) == ir.SortErrors {
			return op(ir.OpMakeErrors)
		}
	case *ssa.MakeSlice:
		if isFilledByIndex(v.Type(), v.Len) {
			return op(ir.OpMakeErrors)
		}
		d := op(ir.OpMakeSlice, v.Len)
		if d.Sort = sortOf(v.Type()); model.IsAppliedConditions(v.Type()) {
			d.Sort = ir.SortConditions
		}
		return d
	case *ssa.MakeMap:
		d := op(ir.OpMakeMap)
		d.Sort = sortOf(v.Type())
		if isTable(v) {
			d.Sort = ir.SortTable
		}
		return d
	case *ssa.Lookup:
		d := op(ir.OpLookup, v.X, v.Index)
		d.CommaOK, d.Sort, d.Field = v.CommaOk, sortOf(v.X.Type()), s.loadedField(v.X)
		return d
	case *ssa.Extract:
		d := op(ir.OpExtract, v.Tuple)
		d.Index = int32(v.Index)
		return d
	case *ssa.MakeInterface:
		d := op(ir.OpConvert, v.X)
		d.Type, d.Sort = s.ConcreteType(v.X.Type()), sortOf(v.Type())
		return d
	case *ssa.TypeAssert:
		return s.assertion(v)
	case *ssa.MakeClosure:
		return s.closure(v)
	case *ssa.Range:
		d := op(ir.OpUnknown, v.X)
		if hasStringKeys(v.X.Type()) {
			d.Sort = ir.SortTable
		}
		return d
	case *ssa.Next:
		return op(ir.OpUnknown, v.Iter)
	}
	return op(ir.OpUnknown)
}

func (s *slicer) unary(v *ssa.UnOp) *draft {
	switch v.Op {
	case token.NOT:
		return op(ir.OpNot, v.X)
	case token.MUL:
		d := op(ir.OpLoad, v.X)
		d.Sort, d.Type = sortOf(v.Type()), s.ConcreteType(v.Type())
		if d.Sort != ir.SortObject {
			d.Type = ir.Type{}
		}
		d.root, d.InPlace = mayBeAbsent(v.X), s.isStatusPointer(v.X)
		return d
	case token.ARROW:
		if sortOf(v.X.Type()) == ir.SortErrors {
			d := effect(ir.OpReceive, v.X)
			d.CommaOK = v.CommaOk
			return d
		}
		return op(ir.OpUnknown, v.X)
	}
	return op(ir.OpCompute, v.X)
}

// mayBeAbsent reports whether a value is a pointer to a condition that a lookup may have left nil.
//
//	c := meta.FindStatusCondition(list, "Ready") // may be
//	d := &list[i]                                // is not
func mayBeAbsent(v ssa.Value) bool {
	switch v.(type) {
	case *ssa.Alloc, *ssa.IndexAddr, *ssa.FieldAddr:
		return false
	}
	_, pointer := v.Type().Underlying().(*types.Pointer)
	return pointer && model.IsCondition(v.Type())
}

func binary(v *ssa.BinOp) *draft {
	compare := func(r ir.Relation, x, y ssa.Value) *draft {
		d := op(ir.OpCompare, x, y)
		d.Relation, d.Sort = r, sortOf(x.Type())
		return d
	}
	if text := measured(v); text != nil && v.Op == token.EQL {
		return compare(ir.Equal, text, ssa.NewConst(constant.MakeString(""), text.Type()))
	} else if text != nil {
		return compare(ir.NotEqual, text, ssa.NewConst(constant.MakeString(""), text.Type()))
	}
	switch v.Op {
	case token.EQL:
		return compare(ir.Equal, v.X, v.Y)
	case token.NEQ:
		return compare(ir.NotEqual, v.X, v.Y)
	case token.LSS:
		return compare(ir.Less, v.X, v.Y)
	case token.LEQ:
		return compare(ir.LessOrEqual, v.X, v.Y)
	case token.GTR:
		return compare(ir.Less, v.Y, v.X)
	case token.GEQ:
		return compare(ir.LessOrEqual, v.Y, v.X)
	case token.ADD:
		return op(ir.OpAdd, v.X, v.Y)
	case token.SUB:
		if y, ok := v.Y.(*ssa.Const); ok && y.Value != nil && y.Value.Kind() == constant.Int {
			return op(ir.OpAdd, v.X, ssa.NewConst(constant.UnaryOp(token.SUB, y.Value, 0), y.Type()))
		}
	}
	return op(ir.OpCompute, v.X, v.Y)
}

func (s *slicer) selection(o ir.Op, v, x ssa.Value, index int) *draft {
	field := s.Field(x.Type(), index)
	if Untracked(field) && (field == nil || !s.showsUpdate(v)) {
		return op(ir.OpUnknown)
	}
	d := op(o, x)
	d.Field, d.root = field, mayBeAbsent(x)
	return d
}

// loadedField returns the field that v was loaded from, or nil.
func (s *slicer) loadedField(v ssa.Value) *ir.Field {
	if load, ok := v.(*ssa.UnOp); ok && load.Op == token.MUL {
		switch addr := load.X.(type) {
		case *ssa.FieldAddr:
			return s.Field(addr.X.Type(), addr.Field)
		case *ssa.Global:
			return &ir.Field{Name: addr.Name(), Owner: ir.TypeName(s.Out.Path)}
		}
	}
	return nil
}

func (s *slicer) assertion(v *ssa.TypeAssert) *draft {
	d := op(ir.OpAssert, v.X)
	d.CommaOK, d.Type = v.CommaOk, s.ConcreteType(v.AssertedType)
	// One method that not every object has stands for the whole interface.
	if iface, ok := v.AssertedType.Underlying().(*types.Interface); ok {
		d.Call = &ir.Call{}
		for m := range iface.Methods() {
			if m.Pkg() != nil && !model.Modelled(m.Pkg().Path()) {
				d.Call.Method = m.Name()
				break
			}
		}
	}
	return d
}

func (s *slicer) closure(v *ssa.MakeClosure) *draft {
	fn := v.Fn.(*ssa.Function)
	if method, ok := fn.Object().(*types.Func); ok && fn.Parent() == nil && len(v.Bindings) == 1 {
		d := op(ir.OpBound, v.Bindings[0])
		d.Call = s.callee(method, fn.Signature, v.Bindings[0].Type())
		return d
	}
	return op(ir.OpClosure, append([]ssa.Value{fn}, v.Bindings...)...)
}

func (s *slicer) store(v *ssa.Store) *draft {
	// The time in a metav1.Time is not followed, but that a condition is given one is: c.LastTransitionTime.Time = now
	if inner, ok := v.Addr.(*ssa.FieldAddr); ok && model.IsTime(inner.X.Type()) {
		if outer, ok := inner.X.(*ssa.FieldAddr); ok && model.Is(outer.X.Type(), ir.PackageOf(string(model.Condition)), "Condition") {
			d := effect(ir.OpStore, outer, nil)
			d.Field = s.Field(outer.X.Type(), outer.Field)
			return d
		}
	}
	d := op(ir.OpStore, v.Addr, v.Val)
	d.Sort, d.InPlace = sortOf(v.Val.Type()), s.isStatusPointer(v.Addr) && isLastUse(v)
	base := v.Addr
walk:
	for {
		switch addr := base.(type) {
		case *ssa.FieldAddr:
			field := s.Field(addr.X.Type(), addr.Field)
			if Untracked(field) {
				return nil
			}
			if base == v.Addr {
				d.Field = field
			}
			base = addr.X
		case *ssa.IndexAddr:
			base = addr.X
		default:
			break walk
		}
	}
	local, ok := base.(*ssa.Alloc)
	if !ok {
		d.root = true
		return d
	}
	// What a variadic ...any is given is only ever printed, unless it is an error to wrap.
	if iface, ok := v.Val.Type().Underlying().(*types.Interface); ok && iface.Empty() && local.Comment == "varargs" && !fillsTemplate(local) &&
		!model.IsError(Unconverted(v.Val).Type()) {
		d.args[1] = nil
	}
	s.stores[local] = append(s.stores[local], d)
	return d
}

func (s *slicer) callDraft(o ir.Op, instr ssa.CallInstruction) *draft {
	c := instr.Common()
	if builtin, ok := c.Value.(*ssa.Builtin); ok {
		if o != ir.OpCall {
			return nil
		}
		return builtinDraft(builtin.Name(), c.Args)
	}
	if fn, ok := c.Value.(*ssa.Function); ok && fn.Signature.Recv() == nil && (fn.Name() == "init" || strings.HasPrefix(fn.Name(), "init#")) {
		return nil // a package initializer calling others
	}
	call, args := s.Call(c)
	if fn := c.StaticCallee(); fn != nil && len(fn.TypeArgs()) > 0 && !call.Harmless {
		call = new(*call)
		for _, t := range fn.TypeArgs() {
			call.TypeArgs = append(call.TypeArgs, cmp.Or(TypeParameter(t), s.ConcreteType(t)))
		}
	}
	call = s.withAssertedResult(call, instr.Value())
	d := op(o, usedArguments(call, args)...)
	d.Call, d.root = call, mustRun(call, args)
	if o != ir.OpCall && call.Harmless && call.Model.Effect == ir.NoEffect {
		return nil // Unlock, Close, Done
	}
	return d
}

func builtinDraft(name string, args []ssa.Value) *draft {
	switch name {
	case "len":
		d := op(ir.OpLen, args...)
		d.Sort = sortOf(args[0].Type())
		return d
	case "append":
		d := op(ir.OpAppend, args...)
		d.Sort = sortOf(args[0].Type())
		return d
	case "copy":
		if sortOf(args[0].Type()) == ir.SortConditions {
			return effect(ir.OpCopy, args...)
		}
	case "max":
		return op(ir.OpMax, args...)
	case "recover":
		// Panics are not followed, so there is never one to recover.
		return op(ir.OpConvert, ssa.NewConst(nil, types.Typ[types.UntypedNil]))
	case "ssa:wrapnilchk":
		return op(ir.OpConvert, args[0])
	}
	return op(ir.OpCompute, args...)
}

// setKey translates an update of a map that may be encoded as JSON. As with a local variable, that of a map
// which the function has made matters only if the map does.
func (s *slicer) setKey(v *ssa.MapUpdate) *draft {
	d := op(ir.OpSetKey, v.Map, v.Key, v.Value)
	if made, ok := v.Map.(*ssa.MakeMap); ok {
		s.stores[made] = append(s.stores[made], d)
	} else {
		d.root = true
	}
	return d
}

// measured returns the string that a comparison asks to be empty or not, or nil: len(phase) == 0.
func measured(v *ssa.BinOp) ssa.Value {
	call, isCall := v.X.(*ssa.Call)
	zero, isConst := v.Y.(*ssa.Const)
	if !isCall || !isConst || v.Op != token.EQL && v.Op != token.NEQ && v.Op != token.GTR {
		return nil
	}
	if builtin, ok := call.Call.Value.(*ssa.Builtin); ok && builtin.Name() == "len" && zero.Int64() == 0 {
		if isBasic(call.Call.Args[0].Type(), types.IsString) {
			return call.Call.Args[0]
		}
	}
	return nil
}
