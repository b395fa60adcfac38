package explore

import (
	"cmp"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
)

// conditionsOf returns the address of the conditions of what a value points to, or nil.
func (r *run) conditionsOf(s *state, v *value) *node {
	if v.isHandle(hManaged) {
		v = v.items[1]
	}
	addr := r.address(v)
	if addr == nil {
		return nil
	}
	if part := r.partOfPrimary(s, addr); part != nil && r.conditions.under(part) {
		for _, step := range r.conditions.pathFrom(part, nil) {
			addr = r.child(addr, step.name, step.field)
		}
		return addr
	}
	if shape := r.shapeOf(r.typeOf(v)); shape != nil && shape.Conditions != nil {
		return r.descend(addr, shape.Conditions)
	}
	switch content := r.load(s, addr); {
	case addr.role() == ir.RoleConditions, content.kind == kList, content.kind == kSlice, content.kind == kZero && addr.typ == "":
		return addr
	case content.kind == kSymbol && content.node.role() == ir.RoleConditions:
		return addr
	}
	return r.descend(addr, conditionsPath(nil))
}

// listOf returns the conditions that a library function is given, directly or not.
func (r *run) listOf(c *invocation) *value {
	v := c.object()
	if v.kind == kList {
		return v
	}
	if v.kind == kSlice || v.kind == kZero || v.kind == kSymbol && c.call.Name[:len(metaPackage)] == metaPackage {
		return listValue(r.asList(v)).withClues(v.clues)
	}
	addr := r.targetOf(c)
	if addr == nil {
		return listValue(r.asList(unknown))
	}
	return r.viewAt(c.s, r.load(c.s, addr), addr)
}

// metaPackage starts the names of apimachinery's helpers, which take the list itself.
const metaPackage = "k8s.io/apim"

func (r *run) targetOf(c *invocation) *node {
	if c.call.Name[:len(metaPackage)] == metaPackage {
		return r.address(c.object())
	}
	return r.conditionsOf(c.s, c.object())
}

// typeArgument returns the type of the condition that a library function is about.
func (r *run) typeArgument(c *invocation) string {
	switch {
	case c.model.Text != "":
		return c.model.Text
	case c.model.Operand == model.ReadyOfSet && c.object().isHandle(hManaged):
		return cmp.Or(c.object().items[0].text, someType)
	}
	v := c.operand()
	if v.kind == kSlice && len(v.items) == 1 {
		v = v.items[0]
	}
	// A Cluster API mirror or aggregate may be given another name.
	for _, option := range c.args[len(c.args)-1].items {
		if model.SummaryOption(option.typ.Name) == ir.Unknown {
			v = option
		}
	}
	return r.conditionType(c.s, v)
}

func (r *run) applyConditionEffect(c *invocation) []*state {
	s := c.s
	switch c.model.Effect {
	case ir.SetCondition:
		return r.setCondition(c)
	case ir.MarkCondition:
		e := entry{name: r.typeArgument(c), set: c.model.States}
		if c.model.States == ir.True {
			r.noteChildTrust(s, e.name, nil)
			e.inputs = r.inheritedInputs(s, e.name, nil, nil)
		}
		return r.finishSet(c, e)
	case ir.RemoveCondition:
		return r.finishSet(c, entry{name: r.typeArgument(c), set: ir.Absent})
	case ir.FindCondition, ir.CopyCondition:
		return r.findCondition(c)
	case ir.TestCondition, ir.TestConditionIs:
		want, l, name := c.model.States, r.listOf(c), r.typeArgument(c)
		r.noteRead(r.view(s, l), name, c.at)
		if c.model.Effect == ir.TestConditionIs {
			return r.testConditionIs(c, l, name)
		}
		return booleans(r.split(s, l, name, want, c.at))
	case ir.PeekCondition:
		return r.peekCondition(c)
	case ir.StateIs:
		return r.stateIs(c)
	case ir.NewCondition:
		return r.returnCondition(c, entry{name: r.typeArgument(c), set: c.model.States})
	case ir.NewList:
		return returning(s, listValue(r.concatenated(s, &list{}, c.object())))
	case ir.SummaryOption:
		return returning(s, &value{kind: kHandle, handle: hInputs, items: []*value{c.operand()}, n: int64(c.model.States)})
	case ir.Summarize:
		if e, ok := r.summary(c); ok {
			return r.finishSet(c, e)
		}
	case ir.NewSummary:
		e, _ := r.summary(c)
		return r.returnCondition(c, e)
	case ir.ResetConditions:
		r.resetConditions(c)
	case ir.AllPresentTrue:
		return booleans(r.allPresent(s, r.view(s, r.listOf(c)), ir.True, []string{c.model.Text}, c.at))
	case ir.MirrorWorst:
		return r.mirrorWorst(c)
	default:
		return r.applySetEffect(c)
	}
	return returning(s, r.packResults(c, nil, zero))
}

func (r *run) setCondition(c *invocation) []*state {
	s, condition := c.s, r.deref(c.s, c.operand())
	if c.operand().kind == kZero {
		return returning(s, r.packResults(c, nil, zero))
	}
	typ := s.resolve(r.selectField(condition, "Type", nil))
	if addr := r.targetOf(c); addr != nil && (typ.kind == kAnyType || typ.kind == kChoice) {
		r.store(s, addr, listValue(r.reallocated(r.upserted(s, r.view(s, r.load(s, addr)), condition))), c.at)
		return r.results(c, stepOf(0), clues{{kind: cCompared, at: c.at}})
	}
	return r.finishSet(c, r.entryOf(s, r.conditionType(s, typ), condition))
}

// finishSet writes a condition for a library function, and returns whether that changed it.
func (r *run) finishSet(c *invocation, e entry) []*state {
	s, addr := c.s, r.targetOf(c)
	if addr == nil {
		return returning(s, r.packResults(c, nil, zero))
	}
	set, managed := c.object(), c.object().isHandle(hManaged)
	if c.model.Stamps || managed && set.items[0].open {
		e.stamp = yes
	}
	before := r.view(s, r.load(s, addr))
	previous := r.settle(s, before, e.name)
	e = r.setEntry(s, addr, e, c.at)
	if managed && (c.model.Effect == ir.MarkCondition || set.items[0].open) {
		r.propagate(s, addr, set.items[0], e, c.at)
	}
	if len(c.call.Results) != 1 || c.call.Results[0] != ir.SortBool || c.at.instruction().Dst == 0 {
		return returning(s, r.packResults(c, nil, zero))
	}
	if e.set == ir.Absent || managed || !isConstantType(e.name) {
		return r.results(c, stepOf(0), clues{{kind: cCompared, at: c.at}})
	}
	if e.flipped = previous.flipped; e.words != "" && previous.same(e) {
		return returning(s, zero.withClue(clue{kind: cUnchanged, text: e.name, at: c.at}))
	}
	out := returning(s, trueValue)
	if same := r.unchangedBySet(s, previous, e, before.own); same != nil {
		if c.decidesAlone() {
			r.reviseEdits(same, func(e edit) edit {
				e.uncovered = !isElement(e.part.name)
				return e
			})
		}
		out = append(out, returning(same, zero.withClue(clue{kind: cUnchanged, text: e.name, at: c.at}))...)
	}
	return out
}

// setEntry writes a condition into the list at an address.
func (r *run) setEntry(s *state, addr *node, e entry, at site) entry {
	if e.edited == nil && e.set != 0 {
		e.edited = new(at)
	}
	l := r.view(s, r.load(s, addr))
	r.store(s, addr, listValue(r.reallocated(r.withEntry(l, e))), at)
	return e
}

func (r *run) findCondition(c *invocation) []*state {
	l, name := r.listOf(c), r.typeArgument(c)
	r.noteRead(r.view(c.s, l), name, c.at)
	o := r.split(c.s, l, name, ir.Present, c.at)
	var out []*state
	if s := o[0].s; s != nil {
		var p *value
		if c.model.Effect == ir.FindCondition && r.aliases(s, l) {
			p = pointer(r.child(l.node, elementName(name), nil))
		} else {
			current := &value{kind: kList, list: r.view(s, l), node: l.node}
			p = r.allocate(s, c.at, 0, ir.Type{}, r.element(current, name))
		}
		out = returning(s, p.withClues(o[0].clues))
	}
	if s := o[1].s; s != nil {
		out = append(out, returning(s, zero.withClues(o[1].clues))...)
	}
	return out
}

// peekCondition returns something about a condition, which is zero if that is absent.
func (r *run) peekCondition(c *invocation) []*state {
	l, name := r.listOf(c), r.typeArgument(c)
	r.noteRead(r.view(c.s, l), name, c.at)
	var out []*state
	for edge, o := range r.split(c.s, l, name, ir.Present, c.at) {
		if o.s != nil && edge == 0 {
			out = returning(o.s, r.fresh(o.s, c.at, 0).withClues(o.clues.only(flowing)))
		} else if o.s != nil {
			out = append(out, returning(o.s, zero.withClues(o.clues.only(flowing)))...)
		}
	}
	return out
}

func (r *run) testConditionIs(c *invocation, l *value, name string) []*state {
	status := c.s.resolve(c.arg(c.model.Operand + 1))
	if status.isConstant() {
		o := r.split(c.s, l, name, r.statesOf(c.s, status), c.at)
		if in := c.at.instruction(); in.Args[len(in.Args)-1] > 0 && r.view(c.s, l).own {
			o = o.with(0, clue{kind: cUnchanged, text: name, at: c.at})
		}
		return booleans(o)
	}
	return r.results(c, stepOf(0), clues{{kind: cCompared, at: c.at}})
}

// stateIs runs a nil-safe method of a condition.
func (r *run) stateIs(c *invocation) []*state {
	p := c.object()
	if p.kind == kZero {
		return returning(c.s, boolean(c.model.States&ir.Absent != 0).withClues(p.clues))
	}
	status := r.read(c.s, r.selectField(r.deref(c.s, p), "Status", nil), nil, c.at)
	return booleans(r.decide(c.s, equalTest(status, statusText(c.model.States&ir.Present), c.at), c.at))
}

func statusText(states ir.States) *value {
	choice := &value{kind: kChoice}
	for _, name := range []string{"True", "False", "Unknown"} {
		if states&stateNamed(name) != 0 {
			choice.items = append(choice.items, text(name))
		}
	}
	if len(choice.items) == 1 {
		return choice.items[0]
	}
	return choice
}

// returnCondition returns a pointer to a new condition.
func (r *run) returnCondition(c *invocation, e entry, cs ...*clue) []*state {
	typ := unknown
	if isConstantType(e.name) {
		typ = text(e.name)
	}
	for _, input := range e.inputs {
		cs = append(cs, &clue{kind: cCondition, text: input, states: ir.True, at: c.at})
	}
	v := r.withField(r.withField(symbol(r.opaque), "Status", statusText(cmp.Or(e.set&ir.Present, ir.Present))), "Type", typ)
	v.clues = cs
	return returning(c.s, r.packResults(c, []*value{r.allocate(c.s, c.at, 0, ir.Type{}, v)}, zero))
}

// resetConditions starts a list afresh with its top Unknown and the given conditions.
func (r *run) resetConditions(c *invocation) {
	addr := r.targetOf(c)
	if addr == nil {
		return
	}
	l := (&list{own: r.partOfPrimary(c.s, addr) != nil}).with(entry{name: c.model.Text, set: ir.Unknown, edited: &c.at})
	if c.operand().kind != kZero {
		l = r.overlaid(l, r.view(c.s, r.deref(c.s, c.operand())), nil)
	}
	r.store(c.s, addr, listValue(r.reallocated(l)), c.at)
}
