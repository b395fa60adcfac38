package explore

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/ir"
	"github.com/reconcilelint/reconcilelint/internal/model"
)

// An invocation is one state about to make a call.
type invocation struct {
	s     *state
	at    site
	call  *ir.Call
	model ir.Model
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
		s.prune(at.ctx.flow, at.block, int(at.instr)+1)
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

// enterOrSample enters a function. One that only may pass the primary on, as builders of pods do, is
// tried on a single state first. If that is costly and shows it to be inert, the rest go by its traits.
func (r *run) enterOrSample(group []*invocation) []*state {
	fn := group[0].fn
	i := slices.IndexFunc(group, func(c *invocation) bool { return !c.s.silent() })
	if fn.Traits&(ir.Relevant|ir.TakesError) != 0 || fn.Traits&ir.Forwards == 0 || fn.FreeVars > 0 || slices.ContainsFunc(group[0].args, isCode) {
		return r.enter(group)
	}
	var out []*state
	if _, tried := r.inert[fn]; !tried && i >= 0 {
		c, before := group[i], r.steps
		out, group = r.enter([]*invocation{c}), slices.Delete(group, i, i+1)
		r.inert[fn] = r.steps-before > costlySteps && r.contextFor(c.at, fn).all&(goals|mEdit|mWrite) == 0 &&
			!slices.ContainsFunc(out, func(s *state) bool { return s.escaped || s.ret != nil && r.reaches(s, s.ret) })
	}
	if len(group) > 0 && !r.inert[fn] {
		return append(out, r.enter(group)...)
	}
	for _, c := range group {
		out = append(out, r.opaqueCall(c)...)
	}
	return out
}

func isCode(v *value) bool { return v.kind == kClosure || v.kind == kBound }

// callback calls a function value on behalf of a library, which still needs the held values.
func (r *run) callback(s *state, at site, f *value, args []*value, held ...*value) []*state {
	const heldRegister = 1 << 30
	s.set(heldRegister, tuple(append(held, f)...))
	out := r.invokeAll([]*invocation{{s: s, at: at, call: callbackCall, args: append([]*value{f}, args...)}})
	out = r.merge(at, out)
	for _, s := range out {
		s.registers = slices.DeleteFunc(s.registers, func(reg register) bool { return reg.id == heldRegister })
		if s.ret == nil {
			s.ret = unknown
		}
	}
	return out
}

var callbackCall = &ir.Call{Results: []ir.Sort{ir.SortError}}

// resolve finds the callee. Unless that is a function to enter, it also makes the call.
func (r *run) resolve(c *invocation) ([]*state, bool) {
	if c.call.Name == "" && c.call.Method == "" {
		if f := c.args[0]; f.kind == kSymbol && r.testHook(c.s, f.node) {
			return nil, true
		}
		r.resolveValue(c)
	}
	if declared := r.declared[c.call.Name]; declared != nil {
		return r.applyDeclared(c, declared), true
	}
	if c.model = c.call.Model; c.model.Effect != ir.NoEffect {
		return r.apply(c), true
	}
	switch {
	case c.fn != nil || c.call.Name == "":
	case c.call.Method != "":
		r.resolveMethod(c)
	default:
		if c.fn = r.function(c.call.Name); c.call.Untyped != 0 && r.program.Declaring(string(c.call.Name)) == nil {
			c.outside()
		}
	}
	if c.fn != nil {
		if declared := r.declared[c.fn.Name]; declared != nil {
			return r.applyDeclared(c, declared), true
		}
	}
	if c.fn == nil || !r.worthEntering(c) {
		return r.opaqueCall(c), true
	}
	return nil, false
}

// resolveValue resolves a call of a function value.
func (r *run) resolveValue(c *invocation) {
	f := c.args[0]
	c.args = c.args[1:]
	dynamic := *c.call
	dynamic.Sealed >>= 1
	c.call = &dynamic
	switch f.kind {
	case kClosure:
		c.fn, c.captured = f.fn, f.items
		if f.fn == nil && inLibrary(f.text) {
			dynamic.Harmless = true
		}
	case kBound:
		c.call, c.args = f.call, append([]*value{f.items[0]}, c.args...)
	case kSymbol:
		target, ok := r.boundTo(f.node)
		c.from = f.node.field
		if !ok || target.Func == "" {
			return
		}
		if c.fn = r.function(target.Func); c.fn == nil {
			dynamic.Harmless = inLibrary(string(target.Func))
			return
		}
		// What the value was bound to is not known, only that it was made before the pass.
		for i := range c.fn.FreeVars {
			c.captured = append(c.captured, symbol(r.child(f.node, fmt.Sprint("$", i), nil)))
		}
		if int(c.fn.Params) == len(c.args)+1 {
			c.args = append([]*value{symbol(f.node.parent)}, c.args...)
		}
	}
}

// inLibrary reports whether a function without a graph is one of those that leave status alone.
func inLibrary(name string) bool {
	return model.Standard(ir.PackageOf(name)) || model.Modelled(ir.PackageOf(name))
}

// boundTo returns the one value that the program puts in the field that a symbol was read from.
// Constructors of objects count as one: a reconciler that is built for several kinds takes the
// same paths for each.
func (r *run) boundTo(n *node) (ir.Target, bool) {
	if n.field == nil || n.field.Owner == "" {
		return ir.Target{}, false
	}
	targets := r.targets(n.field.Key())
	constructors := !slices.ContainsFunc(targets, func(t ir.Target) bool {
		fn := r.function(t.Func)
		return fn == nil || fn.Params != 0 || len(fn.Yields) != 1 || !r.isOrEmbedsObject(fn.Yields[0].Type.Name)
	})
	if len(targets) == 1 || len(targets) > 1 && constructors {
		return targets[0], targets[0] != ir.Target{}
	}
	return ir.Target{}, false
}

func (r *run) isOrEmbedsObject(typ ir.TypeName) bool {
	return r.shapeOf(typ) != nil || slices.ContainsFunc(r.program.Embedded(typ), func(e ir.Embedded) bool { return r.shapeOf(e.Type.Name) != nil })
}

// resolveMethod resolves a call through an interface or a type parameter.
func (r *run) resolveMethod(c *invocation) {
	recv := c.args[0]
	for range 4 { // an embedded interface starts the search again
		typ := recv.typ
		if typ.Name == "" && recv.kind == kPointer && recv.node.parent == nil {
			typ = ir.Type{Name: recv.node.typ, Pointer: true}
		}
		if typ.Name == "" && recv.kind == kSymbol {
			target, _ := r.boundTo(recv.node)
			typ = target.Type
		}
		fn, path := r.method(typ.Name, c.call.Method)
		if fn == nil && path == nil {
			// A type that is modelled has no method that touches status.
			if name := string(typ.Name); name != "" && r.program.Declaring(name) == nil {
				c.outside()
				c.call.Harmless = c.call.Harmless || model.Modelled(ir.PackageOf(name))
			}
			return
		}
		recv, typ = r.promote(c.s, recv, typ, path)
		if fn == nil {
			continue
		}
		if fn.ValueReceiver && typ.Pointer {
			recv = r.deref(c.s, recv)
		}
		c.fn, c.args = fn, append([]*value{recv}, c.args[1:]...)
		return
	}
}

// method finds a method, and the embedded fields that promote it. If it finds none, it returns the
// way to an embedded interface that may have it.
func (r *run) method(typ ir.TypeName, name string) (*ir.Func, []ir.Embedded) {
	type candidate struct {
		typ  ir.TypeName
		path []ir.Embedded
	}
	var viaInterface []ir.Embedded
	queue := []candidate{{typ: typ}}
	for ; len(queue) > 0 && typ != ""; queue = queue[1:] {
		at := queue[0]
		if fn := r.function(ir.FuncName(string(at.typ) + "." + name)); fn != nil {
			return fn, at.path
		}
		for _, e := range r.program.Embedded(at.typ) {
			path := append(slices.Clip(at.path), e)
			if !e.Interface && len(path) < 5 {
				queue = append(queue, candidate{e.Type.Name, path})
			} else if e.Interface && viaInterface == nil {
				viaInterface = path
			}
		}
	}
	return nil, viaInterface
}

func (r *run) promote(s *state, v *value, typ ir.Type, path []ir.Embedded) (*value, ir.Type) {
	for _, e := range path {
		f := &ir.Field{Name: e.Field, Owner: typ.Name}
		addr := r.address(v)
		switch {
		case !typ.Pointer || addr == nil:
			v, typ = r.selectField(v, e.Field, f), e.Type
		case e.Type.Pointer || e.Interface:
			v, typ = r.load(s, r.child(addr, e.Field, f)), e.Type
		default:
			v, typ = pointer(r.child(addr, e.Field, nil)), ir.Type{Name: e.Type.Name, Pointer: true}
		}
	}
	return v, typ
}

// statusTraits is what makes a function matter to the primary's status.
const statusTraits = touchesStatus | ir.Forwards

const (
	crowdBudget  = 6000
	leastBudget  = 120
	maxReentries = 2
	costlySteps  = 500
	trifle       = 16
	// maxIdle bounds the depth of calls that have nothing to do with status, whose number can double at each level.
	maxIdle = 5
)

// worthEntering weighs what a body could tell against what it costs. What is not entered is still
// known by its traits.
func (r *run) worthEntering(c *invocation) bool {
	fn := c.fn
	if fn.Blocks == nil || c.at.ctx.depth >= maxDepth {
		return false
	}
	// A function that runs a callback may be called again from it, which is no recursion.
	allowed, idle := 0, 0
	if slices.ContainsFunc(c.args, isCode) {
		allowed = maxReentries
	}
	for ctx := c.at.ctx; ctx != nil; ctx = ctx.call.ctx {
		if ctx.fn == fn {
			allowed--
		}
		if ctx.fn.Traits&ir.Relevant == 0 {
			idle++
		}
	}
	// A function costs its weight once for each state.
	budget := max(min(r.budget, crowdBudget/max(1, c.crowd)), leastBudget)
	switch {
	case allowed < 0:
		return false
	case fn.Traits&ir.Relevant == 0 && idle > maxIdle:
		return false
	case r.brief && fn.Traits&^ir.ReadsStatus == 0 && fn.Weight > trifle && fn.FreeVars == 0:
		return false // it can only tell paths apart that a brief run joins
	case fn.Traits&ir.WritesStatus != 0 && fn.Weight > smallBudget && r.concernsOther(c):
		return false
	case fn.Small() && fn.Weight <= max(budget, smallBudget), r.through[fn.Name]:
		return true
	case r.purpose == forWatches:
		return fn.Traits&ir.Watches != 0 || fn.Weight <= r.budget && (r.handling != noEvent || len(fn.Yields) > 0 || handlerType(c.call.Result))
	case fn.Traits&(ir.Relevant|ir.TakesError|ir.Derefs) != 0 && fn.Weight <= budget, fn.FreeVars > 0 && fn.Assigns != 0 && fn.Weight <= r.budget:
		return true
	case r.shape == nil && r.purpose == forReconciler && fn.Traits&ir.GetsObject != 0:
		return true // the primary is yet to be fetched
	case fn.Traits&ir.WritesStatus != 0, fn.Traits&touchesStatus != 0 && len(fn.Yields) > 0 && fn.Yields[len(fn.Yields)-1].Func != "":
		return true
	case fn.Traits&(statusTraits|ir.Retains) == 0:
		return false
	case fn.Traits&ir.EditsStatus != 0 && slices.ContainsFunc(c.args, func(v *value) bool {
		return v.kind == kPointer && r.partOfPrimary(c.s, v.node) != nil || r.shape != nil && (v.base() == r.object || v.base() == r.status)
	}):
		return true
	case fn.Traits&touchesStatus == 0 && fn.Weight > budget && !slices.ContainsFunc(c.args, func(v *value) bool { return r.handsOver(c.s, v) }):
		return false
	}
	return r.holdsPrimary(c)
}

// concernsOther reports whether a call is given another object, and neither the primary nor its key.
// The status that it writes is then that object's.
func (r *run) concernsOther(c *invocation) bool {
	if r.shape == nil {
		return false
	}
	other := false
	for i, arg := range slices.Concat(c.args, c.captured) {
		typ, v := r.typeOf(arg), r.deref(c.s, arg)
		if c.fn != nil && i < len(c.fn.Objects) {
			typ = cmp.Or(typ, c.fn.Objects[i])
		}
		switch shape := r.shapeOf(typ); {
		case r.judged(v.base()) || r.reaches(c.s, arg):
			return false
		case shape != nil && shape.Object && (!r.isPrimaryType(typ) || r.namesPeer(r.metaField(c.s, arg, "Name", c.at))):
			other = true
		case r.isPrimaryType(typ) || r.identifies(c.s, v):
			return false
		}
	}
	return other || c.s.escaped && r.shapeOf(r.shape.Name) == nil
}

// handsOver reports whether an argument is the primary itself, or code to run.
func (r *run) handsOver(s *state, v *value) bool {
	if v.kind == kSlice && len(v.items) > 0 {
		v = v.items[0]
	}
	return v.kind == kClosure || v.kind == kBound || v.kind == kPointer && r.partOfPrimary(s, v.node) != nil
}

func (r *run) holdsPrimary(c *invocation) bool {
	for i, arg := range slices.Concat(c.args, c.captured) {
		if i < 32 && c.call.Sealed&(1<<i) != 0 {
			continue
		}
		if r.reaches(c.s, arg) || arg.kind == kList && arg.list.own && c.fn != nil {
			return true
		}
	}
	return false
}

// enter runs a function's body.
func (r *run) enter(group []*invocation) []*state {
	fn, at := group[0].fn, group[0].at
	ctx := r.contextFor(at, fn)
	states := make([]*state, len(group))
	for i, c := range group {
		s := c.s
		s.callOn(at, fn)
		caller := s.frame
		s.frame = frame{caller: &caller, registers: make([]register, 0, len(c.args)+len(c.captured)+4)}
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
		s.prune(ctx.flow, 0, 0)
		states[i] = s
	}
	out := r.execute(ctx, states)
	for _, s := range out {
		callee := s.frame
		s.frame = *callee.caller
		s.registers, s.digest = append(make([]register, 0, len(s.registers)+2), s.registers...), nil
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
