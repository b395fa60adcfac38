package explore

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
)

// An invocation is one state about to make a call.
type invocation struct {
	s     *state
	at    site
	call  *ir.Call
	model *ir.Model
	args  []*value // starting with any receiver
	// fn and captured are set once the callee is known.
	fn       *ir.Func
	captured []*value
	// crowd is how many states make the call together.
	crowd int32
	// from is the field that a function value was read from.
	from *ir.Field
}

func (c *invocation) arg(i ir.Arg) *value {
	n := int(i)
	if c.call.Receiver {
		n++
	}
	if i < ir.Receiver || n < 0 || n >= len(c.args) {
		return unknown
	}
	return c.args[n]
}

func (c *invocation) object() *value { return c.arg(c.model.Object) }

func (c *invocation) operand() *value { return c.arg(c.model.Operand) }

// outside notes that the callee is in a package that declares nothing about conditions or objects. That
// has no way to the status of what it is given as an empty interface.
func (c *invocation) outside() {
	call := *c.call
	call.Sealed |= call.Untyped
	c.call = &call
}

// decidesAlone reports whether the call is the whole condition of an if.
func (c *invocation) decidesAlone() bool {
	ctx := c.at.ctx
	instrs := ctx.fn.Blocks[c.at.block].Instrs
	if int(c.at.instr) != len(instrs)-2 || instrs[len(instrs)-1].Op != ir.OpIf {
		return false
	}
	return !slices.ContainsFunc(ctx.fn.Blocks[c.at.block].Succs, func(next int32) bool {
		b := &ctx.fn.Blocks[next]
		return len(b.Succs) == 2 && !b.Body && len(b.Preds) == 1 || b.Body && len(b.Preds) > 1
	})
}

// name returns the callee as a user would know it.
func (c *invocation) name() string {
	switch {
	case c.call.Method != "":
		return c.call.Method
	case c.call.Name != "":
		return ir.TypeName(c.call.Name).Short()
	case c.fn != nil && c.fn.FreeVars == 0:
		return ir.TypeName(c.fn.Name).Short()
	}
	return "a function value"
}

func returning(s *state, v *value) []*state {
	s.ret = v
	return []*state{s}
}

func (r *run) callInstruction(at site, states []*state) []*state {
	in := at.instruction()
	if r.brief && len(states) > 1 {
		if fn := r.function(in.Call.Name); fn != nil && fn.Weight > leastBudget {
			states = r.mergeFrom(coarse, at, states)
		}
	}
	calls := make([]*invocation, len(states))
	for i, s := range states {
		calls[i] = &invocation{s: s, at: at, call: in.Call, args: r.operands(s, at.ctx, in.Args)}
		s.release(at)
	}
	out := r.invokeAll(calls)
	for _, s := range out {
		if s.ret != nil {
			s.set(in.Dst, s.ret)
		}
		s.ret = nil
	}
	// A call that is not entered adds only its failure, which is like no other state.
	if len(out) > 2*len(states) || len(out) > len(states) && (len(out) > maxMedium || calls[0].fn != nil && len(out) > 2) {
		return r.merge(at, out)
	}
	return out
}

// invokeAll makes one call in each of several states. Those that enter the same function do so
// together, so that their paths can be joined in it.
func (r *run) invokeAll(calls []*invocation) []*state {
	var out []*state
	var entering [][]*invocation
	for _, c := range calls {
		c.crowd = int32(len(calls))
		if done, ok := r.resolve(c); ok {
			out = append(out, done...)
			continue
		}
		i := slices.IndexFunc(entering, func(group []*invocation) bool { return group[0].fn == c.fn })
		if i < 0 {
			i, entering = len(entering), append(entering, nil)
		}
		entering[i] = append(entering[i], c)
	}
	for _, group := range entering {
		out = append(out, r.enterOrSample(group)...)
	}
	return out
}

// callback calls a function value on behalf of a library, which still needs the held values.
func (r *run) callback(s *state, at site, f *value, args []*value, held ...*value) []*state {
	const heldRegister = 1 << 30
	s.set(heldRegister, tuple(append(held, f)...))
	out := r.invokeAll([]*invocation{{s: s, at: at, call: callbackCall, args: append([]*value{f}, args...)}})
	out = r.merge(at, out)
	for _, s := range out {
		s.unset(heldRegister)
		if s.ret == nil {
			s.ret = unknown
		}
	}
	return out
}

var callbackCall = &ir.Call{Results: []ir.Sort{ir.SortError}}

// enter runs a function's body.
func (r *run) enter(group []*invocation) []*state {
	fn, at := group[0].fn, group[0].at
	ctx := r.contextFor(at, fn)
	states := make([]*state, len(group))
	for i, c := range group {
		s := c.s
		s.callOn(at, fn)
		caller := s.frame
		s.frame = frame{caller: &caller, registers: make([]register, 0, len(c.args)+len(c.captured)+2)}
		s.ret = nil
		for j, arg := range c.args[:min(len(c.args), int(fn.Params))] {
			if j < len(fn.Objects) && fn.Objects[j] != "" && arg.typ.Name == "" && arg.kind != kZero {
				arg = arg.withType(ir.Type{Name: fn.Objects[j], Pointer: true})
			}
			s.set(ir.Operand(j+1), arg)
			if arg.kind == kString && !slices.Contains(ctx.handed, arg.text) {
				ctx.handed = append(ctx.handed, arg.text)
			}
		}
		for j, v := range c.captured {
			s.set(ir.Operand(int(fn.Params)+j+1), v)
		}
		s.prune(ctx.flow, 0)
		states[i] = s
	}
	out := r.execute(ctx, states)
	for _, s := range out {
		callee := s.frame
		s.frame = *callee.caller
		s.registers, s.digest = withRoom(s.registers), nil
		if callee.wrote != nil {
			s.noteWrite(callee.wrote)
		}
		if callee.complaint != nil {
			s.complain(*callee.complaint)
		}
		if ctx.all&(goals|mWrite|mEdit) == 0 {
			s.ret = r.summarizeFailures(s, s.ret, ctx, group[0])
		}
	}
	return out
}
