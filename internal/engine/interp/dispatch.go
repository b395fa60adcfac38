package interp

import (
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// possibleCallees returns the functions that an unresolved call may be to, as far as the package and its
// imports show: the methods that fit the interface, the values that are put in the field or, for an
// element of a list or a map, the function values of its type. It returns nil if they show none, or that
// the value may come from anywhere.
func (c *Code) possibleCallees(call *Call) []*ir.Func {
	c.index()
	var callees []*ir.Func
	switch method := call.Callee.Method; {
	case method != "":
		for _, fn := range c.methods[method] {
			lacks := func(name string) bool {
				sibling, embedded := c.Method(ir.TypeName(strings.TrimSuffix(string(fn.Name), "."+method)), name)
				return sibling == nil && embedded == nil
			}
			if int(fn.Params) == len(call.Args) && !slices.ContainsFunc(call.Callee.Siblings, lacks) {
				callees = append(callees, fn)
			}
		}
		// A generic method's signature is spelled with its type parameters, and so fits no call.
		callees = trace.Without(callees, func(fn *ir.Func) bool {
			return fn.Signature != call.Callee.Signature && fn.Signature != ir.AnySignature && call.Callee.Signature != ir.AnySignature
		})
		if bound := c.boundMethods(call); bound != nil {
			return bound
		}
	case call.Callee.Name != "":
	case call.from == nil:
		return c.values[call.Callee.Signature]
	default:
		for _, target := range c.targets(call.from) {
			callees = append(callees, c.Func(target.Func))
		}
		if slices.Contains(callees, nil) {
			return trace.Without(c.values[call.Callee.Signature], func(fn *ir.Func) bool { return !takesObject(fn) })
		}
	}
	if slices.Contains(callees, nil) {
		return nil
	}
	return callees
}

func (c *Code) index() {
	if c.methods != nil {
		return
	}
	c.methods, c.values = map[string][]*ir.Func{}, map[ir.Signature][]*ir.Func{}
	for pkg := range c.Program.Packages {
		for _, fn := range pkg.Funcs {
			if fn.InTest() || fn.Traits&ir.Mocks != 0 {
				continue
			}
			if _, method, ok := strings.Cut(fn.Short, "."); ok && !strings.Contains(string(fn.Name), "$") {
				c.methods[method] = append(c.methods[method], fn)
			}
			for _, name := range fn.Values {
				if value := c.Func(name); value != nil {
					c.values[value.Signature] = trace.With(c.values[value.Signature], value)
				}
			}
			for _, yield := range fn.Yields {
				if value := c.Func(yield.Func); takesObject(value) {
					c.values[value.Signature] = trace.With(c.values[value.Signature], value)
				}
			}
		}
	}
}

// seenHarmless reports whether an unresolved call has possible callees, and none of them touches what exits
// are judged by. If they may edit other fields of the status, it is from then on not known to equal any other.
//
//	r.Emitter.Emit(ctx, w) // every Emit in sight only reads w
func (c *Call) seenHarmless() bool {
	p, callees := &c.State.Primary, c.State.machine.Code.possibleCallees(c)
	var traits ir.Traits
	for _, fn := range callees {
		traits |= fn.Traits
	}
	switch {
	case len(callees) == 0:
		return c.Callee.Method != "" && len(c.Callee.Results) > 0 && model.OnlyAsks(c.Callee.Method) && c.State.Except(trace.Getter, c.At)
	case traits&(ir.WritesStatus|ir.Leaks) != 0, traits&ir.Retains != 0 && c.Callee.Method != "" && c.State.Reaches(c.Args[0]):
		return false
	case traits&ir.EditsStatus == 0:
		return c.State.Except(trace.HarmlessCallees, c.At)
	case traits&(ir.EditsConditions|ir.SetsGeneration|ir.ReplacesStatus) != 0:
		return false
	case p.ReadyField != nil || p.Observed != nil && p.Shape.Generation == nil:
		return false // no trait tells of a field that only does the job of one of those
	}
	return c.lend() && c.State.Except(trace.HarmlessCallees, c.At)
}

// boundMethods returns the methods that a call through an interface in a field may be to, if all the values
// that the program puts in that field are known.
func (c *Code) boundMethods(call *Call) []*ir.Func {
	recv := call.Args[0]
	if recv.Kind != sym.KindSymbol || recv.Node.Field == nil {
		return nil
	}
	var methods []*ir.Func
	for _, target := range c.targets(recv.Node.Field) {
		fn, _ := c.Method(target.Type.Name, call.Callee.Method)
		if fn == nil {
			return nil
		}
		methods = trace.With(methods, fn)
	}
	return methods
}

// maxTargets bounds the functions that one dynamic call is run for, not counting those that leave the status alone.
const maxTargets = 24

// targets returns the calls that a state is to make. For a dynamic call that is given the primary or its key, and
// whose callee is not known, that is one for each function in sight, each in a state of its own:
//
//	err := r.provider.Setup(ctx, w)
func (c *Call) targets() []*Call {
	if c.Func != nil || c.Callee.Harmless || c.Callee.Name != "" && c.Callee.Method == "" || c.isAccessor() {
		return []*Call{c}
	}
	s, holds := c.State, c.HoldsPrimary()
	// Before the primary is known, any function may be the one that fetches it.
	wanted := ir.WritesStatus
	if s.Primary.Shape == nil && s.Primary.Request != nil {
		wanted |= ir.GetsObject
	}
	runsCallback := slices.ContainsFunc(c.Args, func(v *sym.Value) bool {
		return s.HoldsCallback(v) || v.Kind == sym.KindClosure && v.Func != nil && (v.Func.Traits&wanted != 0 || v.Func.Assigns != 0 && v.Func.Traits&(ir.Relevant|ir.Remote) != 0)
	})
	if !holds && !runsCallback && !slices.ContainsFunc(c.Args, s.Primary.Identifies) {
		return []*Call{c}
	}
	callees := s.machine.Code.possibleCallees(c)
	chosen := c.choice()
	if chosen != nil {
		// Calls on one value go to the methods of one type.
		if known := s.Resolve(chosen.Symbol()).Text; known != "" {
			if same := trace.Without(callees, func(fn *ir.Func) bool { return receiverOf(fn) != known }); len(same) > 0 {
				callees = same
			}
		}
	}
	callees = trace.Without(callees, c.isForOtherKind)
	// A wrapper that passes the call on to the next implementation is no target of that call.
	callees = trace.Without(callees, c.At.Inside)

	inert := func(fn *ir.Func) bool {
		switch {
		case runsCallback && fn.Traits&(ir.Forwards|ir.Retains) != 0:
			return false
		case !holds:
			return fn.Traits&wanted == 0
		}
		return fn.Traits&(touchesStatus|ir.Leaks) == 0 && (fn.Traits&ir.Retains == 0 || c.Callee.Method == "" || !s.Reaches(c.Args[0]))
	}
	active := trace.Without(callees, inert)
	if len(active) == 0 || len(active) > maxTargets {
		return []*Call{c}
	}
	// The rest are known by their traits, so one that can fail stands for all. One that does nothing at all is
	// for tests, or for a feature that is off.
	if rest := trace.Without(callees, func(fn *ir.Func) bool { return !inert(fn) || fn.Weight <= 1 }); len(rest) > 0 {
		active = append(slices.Clip(active), rest[max(0, slices.IndexFunc(rest, func(fn *ir.Func) bool { return !fn.Infallible }))])
	}
	s.Except(trace.VisibleCallees, c.At)
	calls := make([]*Call, len(active))
	for i, fn := range active {
		call := *c
		call.State, calls[i] = s.Fork(), &call
		if chosen != nil && len(active) > 1 {
			call.State.LearnEqual(chosen, sym.String(receiverOf(fn)))
		}
		if call.Func = fn; c.Callee.Method == "" {
			call.bind(fn)
		} else if fn.ValueReceiver {
			call.Args = append([]*sym.Value{s.Deref(c.Args[0])}, c.Args[1:]...)
		}
	}
	return calls
}

// choice returns the name under which paths keep the type that they took a call's receiver to have, or nil.
func (c *Call) choice() *sym.Node {
	if c.Callee.Method == "" || c.Args[0].Kind != sym.KindSymbol || c.Args[0].Node.IsOpaque() || c.picksFromList() {
		return nil
	}
	return c.Args[0].Node.Child("(type)")
}

// receiverOf returns the name of the type that declares a method.
func receiverOf(fn *ir.Func) string {
	return string(fn.Name[:max(0, strings.LastIndexByte(string(fn.Name), '.'))])
}

// picksFromList reports whether a dynamic call may be to another function in each turn of a loop.
func (c *Call) picksFromList() bool {
	callee := c.value
	if callee == nil {
		callee = c.Args[0]
	}
	return c.At.Repeats() && (callee.Kind != sym.KindSymbol || callee.Node.IsOpaque() || callee.Node.Root.Listed || callee.Node.Root.Vague)
}

// orderMatters reports whether it tells on the status which of some calls are made, and in which order. Running
// each as an alternative would then make up paths, such as one without the part that stores the rest's edits.
func (m *Machine) orderMatters(calls []*Call) bool {
	var writes, onlyEdits bool
	for _, c := range calls {
		ctx := m.contexts[contextKey{c.At, c.Func}]
		switch {
		case ctx == nil:
		case ctx.Did&trace.Succeeds != 0 || ctx.ReadyStates != 0:
			return true
		case ctx.Did&trace.WritesStatus != 0:
			writes = true
		case ctx.Did&trace.EditsStatus != 0:
			onlyEdits = true
		}
	}
	return writes && onlyEdits
}

// isForOtherKind reports whether a function takes another kind of object where a call passes the primary. It
// may fit a call in generic code all the same.
func (c *Call) isForOtherKind(fn *ir.Func) bool {
	p := &c.State.Primary
	for i, arg := range c.Args {
		if i < len(fn.Objects) && fn.Objects[i] != "" && c.State.PartBehind(arg) == p.Object && p.Shape.Name != model.UnknownType && !p.IsType(fn.Objects[i]) {
			return true
		}
	}
	return false
}

// takesObject reports whether a function, which may be nil, takes a kind of object. Few have such a signature, so
// those in sight are likely all.
func takesObject(fn *ir.Func) bool {
	return fn != nil && slices.ContainsFunc(fn.Objects, func(t ir.TypeName) bool { return t != "" })
}
