package interp

import (
	"cmp"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// touchesStatus is what makes a function able to change or store a status by itself.
const touchesStatus = ir.EditsStatus | ir.EditsConditions | ir.WritesStatus

// Weights are in instructions, callees included.
const (
	// FullBudget is the usual [Detail.Budget], and SmallBudget that of a run with no status to follow.
	FullBudget, SmallBudget = 1500, 300
	// crowdBudget is shared among the states that make a call, each of which has at least LeastBudget.
	crowdBudget, LeastBudget = 6000, 120
	// maxTrivialWeight is that up to which a callee that only reads is entered even in a brief run.
	maxTrivialWeight = 16
	// costlySteps is how long a callee must take before it is checked for being inert.
	costlySteps = 500

	maxDepth = 48
	// maxReentries is how often a function that runs a callback may be called again from it.
	maxReentries = 2
	// maxIdle bounds the depth of calls that have nothing to do with status, whose number can double at each level.
	maxIdle = 5
)

// shouldInline weighs what a body could tell against what it costs, given how many states make the call.
// What is not entered is still known by its traits.
func (c *Call) shouldInline(states int) bool {
	s, m, fn := c.State, c.State.machine, c.Func
	has := func(traits ir.Traits) bool { return fn.Traits&traits != 0 }
	budget := max(min(m.Budget, crowdBudget/int32(states)), LeastBudget)
	switch {
	case fn.Blocks == nil || c.isTooDeep() || m.isSpent() && !c.At.Context.Deferred && !c.At.IsDefer() && (!fn.Small() || fn.Weight > LeastBudget):
		return false
	case m.Brief && !has(^(ir.ReadsStatus | ir.Cosmetic)) && fn.Weight > maxTrivialWeight && fn.FreeVars == 0 && !fn.LoopBody:
		return false // it can only tell paths apart that a brief run joins
	case m.Budget == 0 && s.Exempt() && s.Primary.Shape != nil && !has(touchesStatus) && fn.Weight > LeastBudget:
		return false
	case has(ir.WritesStatus) && fn.Weight > SmallBudget && c.concernsOther():
		return false
	case fn.Small() && fn.Weight <= max(budget, SmallBudget), m.Through[fn.Name], fn.LoopBody, c.appliesOptions():
		return true
	}
	if inline, ok := m.Semantics.Inline(c); ok {
		return inline
	}
	isCopy := func(v *sym.Value) bool {
		return s.PartBehind(v) != nil || s.Primary.Shape != nil && (v.Base() == s.Primary.Object || v.Base() == s.Primary.Status)
	}
	switch {
	case has(ir.Relevant|ir.TakesError|ir.Derefs) && fn.Weight <= budget, (fn.FreeVars > 0 && fn.Assigns != 0 || c.collectsErrors()) && fn.Weight <= m.Budget:
		return true
	case has(ir.Forwards) && s.Primary.Shape == nil && slices.ContainsFunc(c.Args, fetches):
		return true
	case has(ir.WritesStatus), has(ir.EditsStatus) && slices.ContainsFunc(c.Args, isCopy):
		return true
	case has(touchesStatus) && len(fn.Yields) > 0 && fn.Yields[len(fn.Yields)-1].Func != "":
		return true // it returns a function that may
	case !has(touchesStatus | ir.Forwards | ir.Retains), !has(touchesStatus) && fn.Weight > budget && !slices.ContainsFunc(c.Args, s.handsOver):
		return false
	}
	return c.HoldsPrimary()
}

// isSpent reports whether a run that cannot be repeated has come to its limit. It then goes on without entering
// more calls, which costs the paths through those that touch the status, and no others.
func (m *Machine) isSpent() bool {
	return m.Budget == 0 && (m.Steps > lastSteps || len(m.contexts) > maxContexts)
}

// isTooDeep reports whether a call is recursive, or at the end of too long a chain.
func (c *Call) isTooDeep() bool {
	allowed, idle := 0, 0
	if slices.ContainsFunc(c.Args, (*sym.Value).IsCode) {
		allowed = maxReentries
	}
	for call := range c.At.Stack {
		if call.Context.Func == c.Func {
			allowed--
		}
		if call.Context.Func.Traits&ir.Relevant == 0 {
			idle++
		}
	}
	return c.At.Context.Depth >= maxDepth || allowed < 0 || c.Func.Traits&ir.Relevant == 0 && idle > maxIdle
}

// appliesOptions reports whether a call may build a value from functional options, all of which are
// known. Left unknown, each option would double the paths that follow.
//
//	func newOptions(opts ...option) (o options) {
//		for _, apply := range opts { apply(&o) }
func (c *Call) appliesOptions() bool {
	if c.Func.Traits&ir.Forwards == 0 || c.Func.Weight > 2*maxTrivialWeight || len(c.Args) == 0 || len(c.Callee.Results) != 1 {
		return false
	}
	options := c.Args[len(c.Args)-1]
	return options.IsZero() || options.Kind == sym.KindSlice && !options.Partial && len(options.Items) > 0 && options.Items[0].IsCode()
}

// concernsOther reports whether a call is given another object, and neither the primary nor its key.
// The status that it writes is then that object's: r.markEvicted(ctx, &list.Items[i]).
func (c *Call) concernsOther() bool {
	s, p, code := c.State, &c.State.Primary, c.State.machine.Code
	if p.Shape == nil {
		return false
	}
	other := false
	for i, arg := range c.inputs() {
		typ, v := arg.TypeName(), s.Deref(arg)
		if c.Func != nil && i < len(c.Func.Objects) {
			typ = cmp.Or(typ, c.Func.Objects[i])
		}
		switch shape := code.Shape(typ); {
		case p.Tracks(v.Base()) || s.Reaches(arg):
			return false
		case shape != nil && shape.Object && (!p.IsType(typ) || s.NamesPeer(s.Metadata(arg, "Name", c.At))):
			other = true
		case p.IsType(typ) || p.Identifies(v):
			return false
		}
	}
	return other || s.Escaped && code.Shape(p.Shape.Name) == nil
}

// handsOver reports whether an argument is the primary itself, or code to run.
func (s *State) handsOver(v *sym.Value) bool {
	if v.Kind == sym.KindSlice && len(v.Items) > 0 {
		v = v.Items[0]
	}
	return v.IsCode() || s.PartBehind(v) != nil
}

// HoldsPrimary reports whether the callee is given a way to the primary's status.
func (c *Call) HoldsPrimary() bool {
	for i, arg := range c.inputs() {
		sealed := i < 32 && c.Callee.Sealed&(1<<i) != 0
		if !sealed && (c.State.Reaches(arg) && (c.Func != nil || c.State.leadsToStatus(arg)) || arg.Kind == sym.KindList && arg.List.Own && c.Func != nil) {
			return true
		}
	}
	return false
}

// mayBeInert reports whether a function is one that could be left out, if it turns out to do nothing with the
// primary. One that calls the API server or reads a status only is in the last try, or once it has cost much.
func (m *Machine) mayBeInert(fn *ir.Func) bool {
	if fn.FreeVars > 0 || fn.Traits&(ir.EditsConditions|ir.WritesStatus|ir.SetsGeneration|ir.TakesError|ir.ReadsGeneration) != 0 ||
		m.Budget > 0 && fn.Traits&(ir.EditsStatus|ir.ReadsConditions) != 0 || fn.Predicate && fn.Traits&ir.ReadsConditions != 0 {
		return false
	}
	return fn.Traits&(ir.Relevant|ir.Forwards) == ir.Forwards || m.Table.Primary.Shape != nil && (m.Budget == 0 && !fn.Small() || m.Cost[fn] > MaxSteps/25)
}

// enterOrSample enters a function. One that only may pass the primary on, as builders of pods do, is
// tried on a single state first. If that is costly and shows it to be inert, the rest go by its traits.
func (m *Machine) enterOrSample(group []*Call) []*State {
	fn := group[0].Func
	if !m.mayBeInert(fn) || slices.ContainsFunc(group[0].Args, (*sym.Value).IsCode) {
		return m.enter(group...)
	}
	// What it does may depend on the part that it is told to run.
	key := sampleKey{fn, group[0].argumentTypes()}
	if slices.ContainsFunc(group[1:], func(c *Call) bool { return c.argumentTypes() != key.types }) {
		return m.enter(group...)
	}
	var out []*State
	i := slices.IndexFunc(group, func(c *Call) bool { return !c.State.Exempt() })
	if _, tried := m.inert[key]; !tried && i >= 0 {
		c, before := group[i], m.Steps
		out, group = m.enter(c), slices.Delete(group, i, i+1)
		m.inert[key] = (m.Steps-before > costlySteps || m.Cost[fn] > MaxSteps/25) && m.Context(c.At, fn).Did&trace.TouchesStatus == 0 &&
			!slices.ContainsFunc(out, func(s *State) bool { return s.Escaped || s.Result != nil && s.Reaches(s.Result) })
		if !m.inert[key] && m.Cost[fn] <= MaxSteps/25 && m.Steps-before <= costlySteps {
			delete(m.inert, key) // it may yet be called too often
		}
	}
	if len(group) > 0 && !m.inert[key] {
		return append(out, m.enter(group...)...)
	}
	for _, c := range group {
		c.inert = true
		out = append(out, c.Opaque()...)
	}
	return out
}

// fetches reports whether a value is a function that gets an object.
func fetches(v *sym.Value) bool { return v.Func != nil && v.Func.Traits&ir.GetsObject != 0 }

type sampleKey struct {
	fn    *ir.Func
	types uint64
}

// argumentTypes hashes the dynamic types of a call's arguments, and the fields that unknown ones were read from.
func (c *Call) argumentTypes() uint64 {
	var h uint64
	for _, v := range c.Args {
		if h = sym.Mix(h, sym.HashText(string(v.Type.Name))); v.Kind == sym.KindSymbol && v.Node.Field != nil && !v.Node.InStatus {
			h = sym.Mix(h, sym.HashText(v.Node.Name))
		}
	}
	return h
}
