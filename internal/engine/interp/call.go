package interp

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// A Call is one state about to make a call.
type Call struct {
	State  *State
	At     trace.Site
	Callee *ir.Call
	Args   []*sym.Value // starting with any receiver
	// Func and captured are set once the callee is known.
	Func     *ir.Func
	captured []*sym.Value
	// from is the field that a function value was read from.
	from *ir.Field
	// value is that function value.
	value *sym.Value
	// inert is set if Func has been seen to leave the primary alone, whatever its traits say.
	inert bool
}

// Arg returns an argument, or Unknown if there is none.
func (c *Call) Arg(i ir.Arg) *sym.Value {
	if n := int(i) + int(sym.Bit(c.Callee.Receiver)); i >= ir.Receiver && n >= 0 && n < len(c.Args) {
		return c.Args[n]
	}
	return sym.Unknown
}

// Model returns that of the callee.
func (c *Call) Model() *ir.Model { return &c.Callee.Model }

// Object returns the argument that the model calls its object.
func (c *Call) Object() *sym.Value { return c.Arg(c.Model().Object) }

// Operand returns the argument that the model calls its operand.
func (c *Call) Operand() *sym.Value { return c.Arg(c.Model().Operand) }

// inputs returns the arguments, and then the variables that the callee has captured.
func (c *Call) inputs() []*sym.Value { return slices.Concat(c.Args, c.captured) }

// Name returns the callee as a user would know it.
func (c *Call) Name() string {
	switch {
	case c.Callee.Method != "":
		return c.Callee.Method
	case c.Callee.Name != "":
		return ir.TypeName(c.Callee.Name).Short()
	case c.Func != nil && c.Func.FreeVars == 0:
		return ir.TypeName(c.Func.Name).Short()
	}
	return "a function value"
}

func (m *Machine) callInstruction(at trace.Site, states []*State) []*State {
	in := at.Instruction()
	if m.Brief && len(states) > 1 {
		if fn := m.Code.Func(in.Call.Name); fn != nil && fn.Weight > LeastBudget {
			states = m.mergeFrom(sym.Coarse, at, states)
		}
	}
	calls := make([]*Call, len(states))
	for i, s := range states {
		calls[i] = &Call{State: s, At: at, Callee: in.Call, Args: s.operands(in.Args)}
		s.release(at)
	}
	out := m.callAll(calls)
	for _, s := range out {
		if s.Result != nil {
			s.SetRegister(in.Dst, s.Result)
		}
		s.Result = nil
	}
	// A call that is not entered adds only its failure, which is like no other state.
	if len(out) > 2*len(states) || len(out) > len(states) && (len(out) > maxMedium || calls[0].Func != nil && len(out) > 2) {
		return m.merge(at, out)
	}
	return out
}

// callAll makes one call in each of several states. Those that enter the same function do so together,
// so that their paths can be joined in it.
func (m *Machine) callAll(calls []*Call) []*State {
	var out []*State
	var entering [][]*Call
	var unordered []*Call
	for _, call := range calls {
		if done, ok := call.resolve(); ok {
			out = append(out, done...)
			continue
		}
		targets := call.targets()
		if len(targets) > 1 && call.picksFromList() {
			unordered = targets
		}
		for _, c := range targets {
			if done, ok := c.asDeclared(); ok {
				out = append(out, done...)
			} else if c.Func == nil || !c.shouldInline(len(calls)*len(targets)) {
				out = append(out, c.Opaque()...)
			} else if i := slices.IndexFunc(entering, func(group []*Call) bool { return group[0].Func == c.Func }); i >= 0 {
				entering[i] = append(entering[i], c)
			} else {
				entering = append(entering, []*Call{c})
			}
		}
	}
	for _, group := range entering {
		out = append(out, m.enterOrSample(group)...)
	}
	if m.orderMatters(unordered) {
		for _, s := range out {
			s.Escape(unordered[0].At, "is passed to each of a list of functions that decide its status, and whose order is not known")
		}
	}
	return out
}

// asDeclared makes a call to one of several possible callees, if the settings describe it.
func (c *Call) asDeclared() ([]*State, bool) {
	if m := c.State.machine; c.Func != nil && m.Code.Declared[c.Func.Name] != nil {
		return m.Semantics.Call(c)
	}
	return nil, false
}

// CallbackCallee describes a function value that a library calls.
var CallbackCallee = &ir.Call{Results: []ir.Sort{ir.SortError}}

// Callback calls a function value on behalf of a library, which still needs the held values.
func (s *State) Callback(at trace.Site, f *sym.Value, args []*sym.Value, held ...*sym.Value) []*State {
	const heldRegister = 1 << 30
	s.SetRegister(heldRegister, sym.Tuple(append(held, f)...))
	out := s.machine.merge(at, s.machine.callAll([]*Call{{State: s, At: at, Callee: CallbackCallee, Args: append([]*sym.Value{f}, args...)}}))
	for _, s := range out {
		s.unset(heldRegister)
		s.Result = cmp.Or(s.Result, sym.Unknown)
	}
	return out
}

// enter runs a function's body.
func (m *Machine) enter(group ...*Call) []*State {
	fn, at := group[0].Func, group[0].At
	ctx, constants := m.Context(at, fn), m.constantsOf(fn)
	states := make([]*State, len(group))
	for i, c := range group {
		s := c.State
		m.Semantics.Enter(s, at, fn)
		s.Frame, s.Result = Frame{Caller: new(s.Frame), constants: constants, registers: make([]register, 0, len(c.Args)+len(c.captured)+2)}, nil
		for j, arg := range c.Args[:min(len(c.Args), int(fn.Params))] {
			if j < len(fn.Objects) && fn.Objects[j] != "" && arg.Type.Name == "" && !arg.IsZero() {
				arg = arg.WithType(ir.Type{Name: fn.Objects[j], Pointer: true})
			}
			if s.SetRegister(ir.Operand(j+1), arg); arg.Kind == sym.KindString {
				ctx.Handed = trace.With(ctx.Handed, arg.Text)
			}
		}
		ctx.HandedPrimary = ctx.HandedPrimary || c.handsPrimary()
		for j, v := range c.captured {
			s.SetRegister(ir.Operand(int(fn.Params)+j+1), v)
		}
		s.prune(ctx.Flow, 0)
		states[i] = s
	}
	before := m.Steps
	out := m.execute(ctx, states)
	m.Cost[fn] += m.Steps - before
	for _, s := range out {
		callee := s.Frame
		s.Frame = *callee.Caller
		s.registers, s.digest = sym.WithRoom(s.registers), nil
		if callee.wrote != nil {
			s.Wrote(callee.wrote)
		}
		if callee.logged != nil {
			s.LogError(*callee.logged)
		}
		if ctx.Did&trace.TouchesStatus == 0 {
			s.Result = group[0].ownFailures(s, s.Result, ctx)
		}
	}
	return out
}

// resolve finds the callee, if it can. If that has a model, it makes the call and reports true.
func (c *Call) resolve() ([]*State, bool) {
	m := c.State.machine
	if c.Callee.Name == "" && c.Callee.Method == "" {
		if c.isTestHook() && m.Trace.Except(trace.TestHook, c.At) {
			return nil, true
		}
		c.resolveValue()
	}
	if out, ok := m.Semantics.Call(c); ok || c.Func != nil || c.Callee.Name == "" {
		return out, ok
	}
	if c.Callee.Method != "" {
		c.resolveMethod()
	} else if c.Func = m.Code.Func(c.Callee.Name); c.Callee.Untyped != 0 && m.Code.Program.Declaring(string(c.Callee.Name)) == nil {
		c.sealUntyped()
	}
	if c.Func == nil {
		return nil, false
	}
	return m.Semantics.Call(c) // the settings may describe the method behind an interface
}

// isTestHook reports whether a call is of a field that is tested for nil, and that nothing in sight but
// tests assigns. No path gets there.
//
//	if r.beforeWrite != nil {
//		r.beforeWrite(w)
func (c *Call) isTestHook() bool {
	f := c.Args[0]
	if f.Kind != sym.KindSymbol || f.Node.Field == nil || f.Node.Field.Owner == "" {
		return false
	}
	return c.State.Differs(f.Node, sym.Zero) && len(c.State.machine.Code.targets(f.Node.Field)) == 0
}

// sealUntyped notes that the callee is in a package that declares nothing about conditions or objects.
// That has no way to the status of what it is given as an empty interface: cache.Set(key, w).
func (c *Call) sealUntyped() {
	c.Callee = new(*c.Callee)
	c.Callee.Sealed |= c.Callee.Untyped
}

// resolveValue resolves a call of a function value.
func (c *Call) resolveValue() {
	f, code := c.Args[0], c.State.machine.Code
	c.Args, c.Callee = c.Args[1:], new(*c.Callee)
	c.value, c.Callee.Sealed = f, c.Callee.Sealed>>1
	// A function without a graph leaves status alone if it is in a library that has a model.
	inLibrary := func(name string) bool {
		return model.Standard(ir.PackageOf(name)) || model.Modelled(ir.PackageOf(name))
	}
	switch f.Kind {
	case sym.KindClosure:
		c.Func, c.captured = f.Func, f.Items
		c.Callee.Harmless = c.Callee.Harmless || f.Func == nil && inLibrary(f.Text)
	case sym.KindBound:
		c.Callee, c.Args = f.Call, append([]*sym.Value{f.Items[0]}, c.Args...)
	case sym.KindSymbol:
		c.from = f.Node.Field
		name := code.boundTo(c.from).Func
		if fn := code.Func(name); fn != nil {
			c.bind(fn)
		} else {
			c.Callee.Harmless = name != "" && inLibrary(string(name))
		}
	}
}

// bind makes a function the callee of a call of a value. What that was bound to is not known, only that it
// was made before the pass.
func (c *Call) bind(fn *ir.Func) {
	named := c.State.Opaque
	if c.value.Kind == sym.KindSymbol {
		named = c.value.Node
	}
	c.Func = fn
	for i := range fn.FreeVars {
		c.captured = append(c.captured, named.Child(fmt.Sprint("$", i)).Symbol())
	}
	if int(fn.Params) == len(c.Args)+1 {
		c.Args = append([]*sym.Value{cmp.Or(named.Parent, named).Symbol()}, c.Args...)
	}
}

// resolveMethod resolves a call through an interface or a type parameter.
func (c *Call) resolveMethod() {
	s, recv, code := c.State, c.Args[0], c.State.machine.Code
	if typ := instantiate(c.Callee.On, c.At); typ.Name != "" {
		recv = recv.WithType(typ)
	}
	for range 4 { // an embedded interface starts the search again
		typ := recv.Type
		if target := recv.Target(); typ.Name == "" && target != nil && target.Parent == nil && (target.Type != "" || recv.Kind == sym.KindPointer) {
			typ = ir.Type{Name: target.Type, Pointer: true}
		} else if typ.Name == "" && recv.Kind == sym.KindSymbol {
			typ = code.boundTo(recv.Node.Field).Type
		}
		fn, path := code.Method(typ.Name, c.Callee.Method)
		if fn == nil && path == nil {
			if name := string(typ.Name); name != "" && code.Program.Declaring(name) == nil {
				c.sealUntyped()
				c.Callee.Harmless = c.Callee.Harmless || model.Modelled(ir.PackageOf(name)) // it has no method that touches status
			}
			return
		}
		for _, e := range path {
			switch f, addr := (&ir.Field{Name: e.Field, Owner: typ.Name}), recv.Address(); {
			case !typ.Pointer || addr == nil:
				recv, typ = recv.Select(f), e.Type
			case e.Type.Pointer || e.Interface:
				recv, typ = s.Load(addr.Select(f)), e.Type
			default:
				recv, typ = addr.Child(e.Field).Pointer(), ir.Type{Name: e.Type.Name, Pointer: true}
			}
		}
		if fn != nil {
			if fn.ValueReceiver && typ.Pointer {
				recv = s.Deref(recv)
			}
			c.Func, c.Args = fn, append([]*sym.Value{recv}, c.Args[1:]...)
			return
		}
	}
}
