package explore

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
)

// summary computes a Flux or Cluster API summary. It reports false if there is nothing to sum up.
func (r *run) summary(c *invocation) (entry, bool) {
	s, l := c.s, r.view(c.s, r.listOf(c))
	e := entry{name: r.typeArgument(c)}
	healthy, known := summaryInputs(c.args[len(c.args)-1])
	if !known {
		e.set = ir.Present
		return e, true
	}
	if len(healthy) == 0 {
		o := r.allPresent(s.fork(), l, ir.True, []string{e.name}, c.at)
		e.set = stateIf(o[0].s != nil, ir.True) | stateIf(o[1].s != nil, ir.False|ir.Unknown)
		if l.own && e.name == r.top {
			r.topInputs[anyType], e.inputs = true, []string{anyType}
		}
		return e, e.set != 0
	}
	// Cluster API counts an absent input as Unknown, unless told otherwise; Flux skips it.
	canBeTrue, canBeLow, some := true, false, false
	for _, input := range healthy {
		have := r.states(s, l, input.name)
		canBeTrue = canBeTrue && have&(input.good|ir.Absent) != 0
		canBeLow = canBeLow || have&ir.Present&^input.good != 0 || have&ir.Absent != 0 && len(c.call.Results) > 0
		some = some || have != ir.Absent
		if l.own && e.name == r.top {
			r.topInputs[input.name] = true
			if r.settle(s, l, input.name).old&ir.True != 0 && input.good == ir.True {
				e.inputs = append(e.inputs, input.name)
			}
		}
	}
	e.set = stateIf(canBeTrue, ir.True) | stateIf(canBeLow, ir.False|ir.Unknown)
	return e, some || len(c.call.Results) > 0
}

func stateIf(b bool, states ir.States) ir.States {
	if b {
		return states
	}
	return 0
}

type summaryInput struct {
	name string
	good ir.States
}

// summaryInputs reads the options of a summary. It reports false if it cannot read them all.
func summaryInputs(options *value) ([]summaryInput, bool) {
	if options.kind != kZero && (options.kind != kSlice || options.open) {
		return nil, false
	}
	var inputs []summaryInput
	var negative []string
	for _, option := range options.items {
		good, names := model.SummaryOption(option.typ.Name), option
		if option.isHandle(hInputs) {
			good, names = ir.States(option.n), option.items[0]
		}
		if option.typ.Name.Short() == "CustomMergeStrategy" {
			return nil, false // it may hold the polarities
		}
		if good != ir.True && good != ir.False || names.kind == kZero {
			continue
		}
		if names.kind != kSlice || names.open || slices.ContainsFunc(names.items, func(v *value) bool { return v.kind != kString }) {
			return nil, false
		}
		for _, name := range names.items {
			if good == ir.True {
				inputs = append(inputs, summaryInput{name.text, ir.True})
			} else {
				negative = append(negative, name.text)
			}
		}
	}
	for i := range inputs {
		if slices.Contains(negative, inputs[i].name) {
			inputs[i].good = ir.False
		}
	}
	return inputs, true
}

// mirrorWorst returns a condition that is True only if all in the list are.
func (r *run) mirrorWorst(c *invocation) []*state {
	l := r.view(c.s, r.listOf(c))
	e := entry{name: r.conditionType(c.s, c.operand()), set: ir.Present}
	if !l.own {
		return r.returnCondition(c, e)
	}
	o := r.allPresent(c.s.fork(), l, ir.True, nil, c.at)
	if e.set = stateIf(o[0].s != nil, ir.True) | stateIf(o[1].s != nil, ir.False|ir.Unknown); o[0].s != nil {
		return r.returnCondition(c, e, o[0].clues...)
	}
	return r.returnCondition(c, e)
}
