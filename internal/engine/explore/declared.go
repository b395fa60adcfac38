package explore

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/settings"
)

// applyDeclared makes a call to a function that the settings describe.
func (r *run) applyDeclared(c *invocation, f *settings.Function) []*state {
	s := c.s
	r.editing = c.at
	i := slices.IndexFunc(c.args, func(v *value) bool { return v.kind == kPointer && r.partOfPrimary(s, v.node) != nil })
	if i < 0 {
		if (f.SetsGeneration || f.Sets != nil || f.WritesStatus) && r.holdsPrimary(c) {
			r.escape(s, c.at, "reaches "+c.name()+" inside another value, where the functions setting cannot find it")
		}
		return r.results(c, stepOf(ir.Remote), nil)
	}
	object := c.args[i]
	conditions := r.conditionsOf(s, object)
	use := func(constant string, arg *int) *value {
		if arg != nil {
			return c.arg(ir.Arg(min(*arg, 100)))
		} else if constant == "" {
			return unknown
		}
		return text(constant)
	}
	if f.Reads != nil && conditions != nil {
		r.noteRead(r.asList(r.load(s, conditions)), r.conditionType(s, use(f.Reads.Type, f.Reads.TypeArg)), c.at)
	}
	if f.Sets != nil && conditions != nil {
		name := r.conditionType(s, use(f.Sets.Type, f.Sets.TypeArg))
		r.setEntry(s, conditions, entry{name: name, set: r.statesOf(s, use(f.Sets.Status, f.Sets.StatusArg))}, c.at)
	}
	whole := r.partOfPrimary(s, object.node)
	if f.SetsGeneration && r.observed != nil && r.observed.under(whole) {
		r.bump(s, object.node, whole, c.at)
	}
	if !f.WritesStatus {
		return r.results(c, stepOf(ir.Remote), nil)
	}
	status := r.load(s, object.node)
	if whole == r.object {
		status = r.selectField(status, "Status", statusField)
	} else if whole != r.status {
		r.escape(s, c.at, "has only a part of its status passed to "+c.name())
		return r.results(c, stepOf(ir.Remote), nil)
	}
	r.writeStatus(s, status, c.at)
	return returning(s, r.packResults(c, nil, zero))
}
