package explore

import (
	"cmp"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
)

// enterOrSample enters a function. One that only may pass the primary on, as builders of pods do, is
// tried on a single state first. If that is costly and shows it to be inert, the rest go by its traits.
func (r *run) enterOrSample(group []*invocation) []*state {
	fn := group[0].fn
	i := slices.IndexFunc(group, func(c *invocation) bool { return !c.s.silent() })
	if fn.Traits&(ir.Relevant|ir.TakesError) != 0 || fn.Traits&ir.Forwards == 0 || fn.FreeVars > 0 || slices.ContainsFunc(group[0].args, (*value).isCode) {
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
	if slices.ContainsFunc(c.args, (*value).isCode) {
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
	case r.brief && fn.Traits&^(ir.ReadsStatus|ir.Cosmetic) == 0 && fn.Weight > trifle && fn.FreeVars == 0:
		return false // it can only tell paths apart that a brief run joins
	case fn.Traits&ir.WritesStatus != 0 && fn.Weight > smallBudget && r.concernsOther(c):
		return false
	case fn.Small() && fn.Weight <= max(budget, smallBudget), r.through[fn.Name], c.appliesOptions():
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

// appliesOptions reports whether a call may be one that builds a value from functional options, all of
// which are known. Left unknown, each option would double the paths that follow.
func (c *invocation) appliesOptions() bool {
	if c.fn.Traits&ir.Forwards == 0 || c.fn.Weight > 2*trifle || len(c.args) == 0 || len(c.call.Results) != 1 {
		return false
	}
	options := c.args[len(c.args)-1]
	return options.kind == kZero || options.kind == kSlice && !options.open && len(options.items) > 0 && options.items[0].isCode()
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
	return v.isCode() || v.kind == kPointer && r.partOfPrimary(s, v.node) != nil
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
