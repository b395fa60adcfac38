package explore

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
)

// Knative and operatorpkg declare a set of dependent conditions, and keep the top in step with them.

func (r *run) applySetEffect(c *invocation) []*state {
	s := c.s
	switch c.model.Effect {
	case ir.NewSet:
		set := &value{kind: kHandle, handle: hSet, text: c.model.Text, open: c.model.Stamps, items: c.operand().items}
		if dependents := c.operand(); dependents.kind != kZero && (dependents.kind != kSlice || dependents.open) {
			set.items = append(slices.Clip(set.items), unknown)
		}
		return returning(s, set)
	case ir.Manage:
		managed := &value{kind: kHandle, handle: hManaged, items: []*value{c.object(), c.operand()}}
		// One of operatorpkg's options skips this. Taking the members to be there only claims less.
		if c.model.States != 0 {
			r.initializeSet(s, managed, c.at)
		}
		return returning(s, managed)
	case ir.InitializeSet:
		r.initializeSet(s, c.object(), c.at)
	case ir.PreProcess:
		return r.preProcess(s, c.object(), c.at)
	case ir.PostProcess:
		if r.observed != nil && r.isPrimary(s, c.object()) {
			r.bump(s, r.address(c.object()), r.object, c.at)
		}
	}
	return returning(s, nil)
}

// members returns the dependents of a set, and whether those are all.
func members(set *value) ([]string, bool) {
	var names []string
	for _, v := range set.items {
		if v.kind == kString {
			names = append(names, v.text)
		}
	}
	return names, set.isHandle(hSet) && len(names) == len(set.items)
}

// initializeSet adds the members that are missing, and changes none that is there.
func (r *run) initializeSet(s *state, managed *value, at site) {
	addr := r.conditionsOf(s, managed)
	if addr == nil || !managed.isHandle(hManaged) {
		return
	}
	set := managed.items[0]
	names, complete := members(set)
	l := r.view(s, r.load(s, addr))
	if !complete {
		if r.unknownWrite = r.unknownWrite || l.own; l.base != nil {
			s.learn(fact{node: l.base.root, kind: fOpaque})
		}
	}
	if !set.isHandle(hSet) {
		return
	}
	if l.own {
		r.noteSet(set, at)
	}
	// An absent member that becomes Unknown is still nothing that this pass found out. So it is
	// taken to have been there all along.
	for _, name := range append(names, set.text) {
		if l.own {
			r.initial[name] = true
		}
		switch e := r.settle(s, l, name); {
		case (e.set|e.old)&ir.Absent == 0:
		case e.old&ir.Present != 0 || e.set&ir.Present != 0:
			e.set, e.old = e.set&^ir.Absent|stateIf(e.set&ir.Absent != 0, ir.Unknown), e.old&^ir.Absent
			l = l.with(e)
		default:
			l = l.with(entry{name: name, set: ir.Unknown, edited: &at})
		}
	}
	r.put(s, addr, listValue(l))
}

func (r *run) noteSet(set *value, at site) {
	if r.declaredTop == "" {
		r.declaredTop, r.declaredAt = set.text, at
	}
	names, _ := members(set)
	for _, name := range names {
		r.topInputs[name] = true
		r.listed[name] = true
	}
}

// propagate brings the top in step after a condition has been marked.
func (r *run) propagate(s *state, addr *node, set *value, marked entry, at site) {
	l := r.view(s, r.load(s, addr))
	names, complete := members(set)
	if !set.isHandle(hSet) {
		if l.own && r.top != "" {
			r.setEntry(s, addr, entry{name: r.top, set: ir.Present}, at)
		}
		return
	}
	if l.own {
		r.noteSet(set, at)
	}
	top := entry{name: set.text, stamp: marked.stamp}
	switch {
	case marked.name == set.text && (marked.set != ir.True || set.open):
		return
	case !complete || !isConstantType(marked.name):
		top.set = ir.Present
	case marked.name != set.text && !slices.Contains(names, marked.name):
		return
	case marked.set&ir.True == 0:
		top.set = ir.False | ir.Unknown
	default:
		canBeTrue, canBeLow := true, false
		for _, name := range names {
			e := r.settle(s, l, name)
			canBeTrue, canBeLow = canBeTrue && (e.set|e.old)&ir.True != 0, canBeLow || (e.set|e.old) != ir.True
			if e.old&ir.True != 0 {
				top.inputs = append(top.inputs, name)
			}
		}
		top.set = stateIf(canBeTrue, ir.True) | stateIf(canBeLow, ir.False|ir.Unknown)
	}
	r.propagating = true
	r.setEntry(s, addr, top, at)
	r.propagating = false
}

// preProcess is Knative's PreProcessReconcile. That it also resets the top on a new generation is
// only noted: the rules ask about the passes on which it does not.
func (r *run) preProcess(s *state, object *value, at site) []*state {
	if !r.isPrimary(s, object) {
		return returning(s, nil)
	}
	r.resetsOnNewGeneration = true
	getter := &ir.Call{Name: "GetConditionSet", Method: "GetConditionSet", Receiver: true, Harmless: true, Results: []ir.Sort{ir.SortOther}}
	out := r.callback(s, at, &value{kind: kBound, call: getter, items: []*value{object}}, nil, object)
	for _, s := range out {
		r.initializeSet(s, &value{kind: kHandle, handle: hManaged, items: []*value{s.ret, object}}, at)
		s.ret = nil
	}
	return out
}
