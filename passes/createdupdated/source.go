package createdupdated

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// The trace does not say what a name was put together from, nor what a branch on a length tests. This file
// reads that from the graphs, by going from a use back to its definition. It ignores the order of instructions,
// and gives up on a variable that is assigned twice.

// A frame is a call of a function, with where its parameters and free variables come from.
type frame struct {
	fn     *ir.Func
	inputs []value
	caller *frame // nil for the reconciler itself
	// depth counts the calls that were gone into for a result.
	depth int
}

// A value is an operand in a frame, or a field of it. A pointer stands for what it points to.
type value struct {
	frame  *frame
	op     ir.Operand
	fields []string
}

func (f *frame) value(op ir.Operand) value { return value{frame: f, op: op} }

func (f *frame) values(ops []ir.Operand) []value {
	values := make([]value, len(ops))
	for i, op := range ops {
		values[i] = f.value(op)
	}
	return values
}

func (v value) field(names ...string) value {
	v.fields = slices.Concat(v.fields, names)
	return v
}

// definition returns the instruction that computes a value's operand, or nil.
func (v value) definition() *ir.Instr {
	if v.op <= 0 {
		return nil
	}
	return v.frame.fn.Definition(v.op).Instr
}

// constant returns the value if it is one.
func (v value) constant() (ir.Const, bool) {
	if v.op >= 0 {
		return ir.Const{}, false
	}
	return v.frame.fn.Consts[-v.op-1], true
}

// isGiven reports whether a source is a parameter of the reconciler: its request, or what it was built with.
func (v value) isGiven() bool {
	return v.op > 0 && v.frame.caller == nil && int32(v.op) <= v.frame.fn.Params
}

// isZero reports whether a value is the constant nil, false, 0 or "".
func (v value) isZero() bool {
	c, ok := v.constant()
	return ok && c.Int == 0 && c.Text == ""
}

// argument returns an argument of a call, as a model counts them.
func (f *frame) argument(call *ir.Instr, i ir.Arg) value {
	if call.Call.Receiver {
		i++
	}
	if i < 0 || int(i) >= len(call.Args) {
		return f.value(0)
	}
	return f.value(call.Args[i])
}

// frameOf returns the frame of a context.
func frameOf(ctx *trace.Context) *frame {
	f := &frame{fn: ctx.Func, inputs: make([]value, ctx.Func.Params)}
	if !ctx.Caller.IsValid() {
		return f
	}
	caller, call := frameOf(ctx.Caller.Context), ctx.Caller.Instruction()
	if f.caller = caller; call.Call != nil && call.Call.Model.Effect == ir.NoEffect && len(call.Args) >= len(f.inputs) {
		f.inputs = caller.values(call.Args[len(call.Args)-len(f.inputs):]) // a function value comes first
	}
	for maker := caller; maker != nil && ctx.Func.FreeVars > 0; maker = maker.caller {
		for in := range maker.fn.Instrs {
			if in.Op != ir.OpClosure {
				continue
			}
			if c, ok := maker.value(in.Args[0]).constant(); ok && c.Text == string(ctx.Func.Name) {
				f.inputs = append(f.inputs, maker.values(in.Args[1:])...)
				return f
			}
		}
	}
	return f
}

// Limits on the search for one source: its steps, and the calls that it goes into.
const maxSteps, maxCalls = 64, 4

// source follows a value back through copies, fields, parameters and results, as far as it comes from one
// place. It reports false if it comes from several.
func source(program *ir.Program, v value) (value, bool) {
	for range maxSteps {
		switch from := sources(program, v); len(from) {
		case 0:
			return v, v.op != 0
		case 1:
			v = from[0]
		default:
			return v, false
		}
	}
	return v, false
}

// sources takes one step back from a value.
func sources(program *ir.Program, v value) []value {
	if v.op <= 0 || len(v.fields) > 0 && (v.fields[0] == spec || v.fields[0] == status) {
		return nil // whatever the pass assigns to such a field, it stands for itself
	}
	if from := stored(v); from != nil {
		return from
	}
	return defined(program, v)
}

// stored returns what a function assigns to a variable or a field, whole or as part of something larger.
func stored(v value) []value {
	var from []value
	for in := range v.frame.fn.Instrs {
		if in.Op != ir.OpStore {
			continue
		}
		addr := v.frame.value(in.Args[0])
		for def := addr.definition(); addr.op != v.op && def != nil && def.Op == ir.OpFieldAddr; def = addr.definition() {
			addr = v.frame.value(def.Args[0]).field(def.Field.Name).field(addr.fields...)
		}
		if n := len(addr.fields); addr.op == v.op && n <= len(v.fields) && slices.Equal(addr.fields, v.fields[:n]) {
			from = append(from, v.frame.value(in.Args[1]).field(v.fields[n:]...))
		}
	}
	return from
}

// defined returns what a register is a copy of.
func defined(program *ir.Program, v value) []value {
	f, def := v.frame, v.definition()
	switch {
	case int(v.op) <= len(f.inputs) && f.inputs[v.op-1].frame != nil:
		return []value{f.inputs[v.op-1].field(v.fields...)}
	case def == nil:
		return nil
	}
	switch def.Op {
	case ir.OpLoad, ir.OpConvert, ir.OpAssert:
		return []value{f.value(def.Args[0]).field(v.fields...)}
	case ir.OpField, ir.OpFieldAddr:
		return []value{f.value(def.Args[0]).field(def.Field.Name).field(v.fields...)}
	case ir.OpExtract:
		if call := f.value(def.Args[0]).definition(); call != nil && call.Op == ir.OpCall {
			return returned(program, v, call, int(def.Index))
		}
	case ir.OpCall:
		return returned(program, v, def, 0)
	}
	return nil
}

// returned returns what a result of a call may be, but for the zero that comes with an error.
func returned(program *ir.Program, v value, call *ir.Instr, result int) []value {
	f, model := v.frame, call.Call.Model
	switch model.Effect {
	case ir.DeepCopy, ir.Identity:
		return []value{f.argument(call, model.Object).field(v.fields...)}
	case ir.ObjectKey:
		return []value{f.argument(call, model.Object).field(objectMeta).field(v.fields...)}
	case ir.MetaField:
		return []value{f.argument(call, model.Object).field(objectMeta, model.Text).field(v.fields...)}
	}
	fn := program.Func(call.Call.Name)
	if fn == nil || model.Effect != ir.NoEffect || f.depth >= maxCalls || len(call.Args) != int(fn.Params) {
		return nil
	}
	callee := &frame{fn: fn, inputs: f.values(call.Args), caller: f, depth: f.depth + 1}
	var from []value
	for in := range callee.fn.Instrs {
		if in.Op != ir.OpReturn || result >= len(in.Args) {
			continue
		}
		last := len(in.Args) - 1
		failing := call.Call.Results[last] == ir.SortError && callee.value(in.Args[result]).isZero() && !callee.value(in.Args[last]).isZero()
		if !failing && !slices.ContainsFunc(from, func(v value) bool { return v.op == in.Args[result] }) {
			from = append(from, callee.value(in.Args[result]).field(v.fields...))
		}
	}
	return from
}

const objectMeta, spec, status = "ObjectMeta", "Spec", "Status"

// kindOf returns the type of an object that is passed as an interface, or "".
func kindOf(program *ir.Program, v value) ir.TypeName {
	for range maxSteps {
		if def := v.definition(); def != nil && def.Type.Name != "" && v.fields == nil {
			return def.Type.Name
		}
		from := sources(program, v)
		if len(from) != 1 {
			break
		}
		v = from[0]
	}
	return ""
}

// elements returns those of the slice literal that a value is one of, in order, or nil.
//
//	for _, child := range []client.Object{secret, service} {
func elements(program *ir.Program, v value) []value {
	for _, op := range []ir.Op{ir.OpIndexAddr, ir.OpSlice} {
		v, _ = source(program, v)
		def := v.definition()
		if def == nil || def.Op != op {
			return nil
		}
		v = v.frame.value(def.Args[0])
	}
	var all []value
	for in := range v.frame.fn.Instrs {
		if in.Op != ir.OpStore {
			continue
		}
		if addr := v.frame.value(in.Args[0]).definition(); addr != nil && addr.Op == ir.OpIndexAddr && addr.Args[0] == v.op {
			all = append(all, v.frame.value(in.Args[1]))
		}
	}
	return all
}

// call returns the call of which a value is a result, or nil.
func (v value) call() *ir.Instr {
	def := v.definition()
	if def != nil && def.Op == ir.OpExtract {
		def = v.frame.value(def.Args[0]).definition()
	}
	if def == nil || def.Op != ir.OpCall {
		return nil
	}
	return def
}

// tested returns what a branch tests, and the edge on which that is zero: false, nil, 0 or "".
//
//	if !found {
//	if len(list.Items) > 0 {
func tested(program *ir.Program, b *trace.Branch) (v value, zeroEdge int) {
	v, zeroEdge = frameOf(b.At.Context).value(b.At.Instruction().Args[0]), 1
	for range maxSteps {
		v, _ = source(program, v)
		def := v.definition()
		var x value
		holdsOfZero, ok := true, true
		switch {
		case def == nil:
			ok = false
		case def.Op == ir.OpNot:
			x = v.frame.value(def.Args[0])
		case def.Op == ir.OpCall && def.Call.Model.Effect == ir.IsZero:
			x = v.frame.argument(def, def.Call.Model.Object)
		case def.Op == ir.OpCompare:
			x, holdsOfZero, ok = comparedWithZero(v.frame, def)
		default:
			ok = false
		}
		if !ok {
			break
		}
		if v = x; holdsOfZero {
			zeroEdge = 1 - zeroEdge
		}
	}
	return v, zeroEdge
}

// comparedWithZero returns the value of which a comparison asks whether it is zero, and the answer if it is.
func comparedWithZero(f *frame, compare *ir.Instr) (v value, holdsOfZero, ok bool) {
	x, y := f.value(compare.Args[0]), f.value(compare.Args[1])
	isOne := func(v value) bool { c, _ := v.constant(); return c == ir.Const{Kind: ir.ConstInt, Int: 1} }
	switch compare.Relation {
	case ir.Less:
		if isOne(y) {
			return x, true, true
		}
		return y, false, x.isZero()
	case ir.LessOrEqual:
		if isOne(x) {
			return y, false, true
		}
		return x, true, y.isZero()
	}
	if x.isZero() {
		x, y = y, x
	}
	return x, compare.Relation == ir.Equal, y.isZero()
}
