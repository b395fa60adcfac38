package kube

import (
	"cmp"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/interp"
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// Knative and operatorpkg declare a set of dependent conditions, and keep the ready condition in step with them.

func newSet(c *interp.Call) *sym.Value {
	dependents := c.Operand()
	set := &sym.Value{Kind: sym.KindHandle, Handle: sym.ConditionSet, Text: c.Model().Text, Items: dependents.Items}
	if c.Model().Stamps {
		set.Handle = sym.StampingSet
	}
	if !dependents.IsZero() && (dependents.Kind != sym.KindSlice || dependents.Partial) {
		set.Items = append(slices.Clip(set.Items), sym.Unknown)
	}
	return set
}

func isSet(v *sym.Value) bool { return v.IsHandle(sym.ConditionSet, sym.StampingSet) }

// isMember reports whether a condition is known to be the ready condition of a set, or one of its dependents.
func isMember(set *sym.Value, name string) bool {
	names, _ := texts(set)
	return isSet(set) && (name == set.Text || slices.Contains(names, name))
}

func manage(k *Model, c *interp.Call) []*interp.State {
	// One of operatorpkg's options skips this. Taking the members to be there only claims less.
	if c.Model().States != 0 {
		k.initialize(c.State, c.Object(), c.Operand(), c.At)
	}
	return c.State.Return(sym.NewHandle(sym.ManagedSet, c.Object(), c.Operand()))
}

func initializeSet(k *Model, c *interp.Call) []*interp.State {
	if managed := c.Object(); managed.IsHandle(sym.ManagedSet) {
		k.initialize(c.State, managed.Items[0], managed.Items[1], c.At)
	}
	return c.Succeed()
}

// initialize adds the members of a set that an object lacks, and changes none that is there.
func (k *Model) initialize(s *interp.State, set, object *sym.Value, at trace.Site) {
	addr := s.ConditionsOf(object)
	if addr == nil {
		return
	}
	l := s.View(s.Load(addr))
	names, all := texts(set)
	if !all || !isSet(set) {
		if k.Conditions.Open = k.Conditions.Open || l.Own; l.Base != nil {
			s.LearnExamined(l.Base.Root)
		}
	}
	if !isSet(set) {
		return
	}
	k.declare(set, l)
	for _, name := range append(names, set.Text) {
		if l.Own {
			k.Conditions.Initial[name] = true
		}
		switch c := s.Condition(l, name); {
		case c.States()&ir.Absent == 0:
		case c.States()&ir.Present == 0:
			l = l.With(trace.Condition{Type: name, Set: ir.Unknown, Edited: &at})
		default:
			// An absent member that becomes Unknown is still nothing that this pass found out. So it is taken
			// to have been there all along.
			if c.Old &^= ir.Absent; c.Set&ir.Absent != 0 {
				c.Set = c.Set&^ir.Absent | ir.Unknown
			}
			l = l.With(c)
		}
	}
	s.Put(addr, l.Value(), s.Edit(at))
}

// declare notes a set, if it manages the primary's conditions.
func (k *Model) declare(set *sym.Value, l *sym.List) {
	if names, _ := texts(set); l.Own {
		k.DeclaredReady = cmp.Or(k.DeclaredReady, set.Text)
		for _, name := range names {
			k.Conditions.ReadyInputs[name], k.Conditions.Declared[name] = true, true
		}
	}
}

// propagate brings the ready condition of a set in step after a condition has been marked.
func (k *Model) propagate(s *interp.State, addr *sym.Node, set *sym.Value, marked trace.Condition, at trace.Site) {
	l := s.View(s.Load(addr))
	if !isSet(set) {
		if l.Own && k.Primary.Ready != "" {
			setEntry(s, addr, trace.Condition{Type: k.Primary.Ready, Set: ir.Present}, at)
		}
		return
	}
	k.declare(set, l)
	ready, stamping := trace.Condition{Type: set.Text, Stamped: marked.Stamped}, set.Handle == sym.StampingSet
	switch names, all := texts(set); {
	case marked.Type == set.Text && (marked.Set != ir.True || stamping):
		return
	case !all || !trace.IsConstantType(marked.Type):
		ready.Set = ir.Present
	case isMember(set, marked.Type) && marked.Set&ir.True == 0:
		ready.Set = summed(false, true)
	case isMember(set, marked.Type):
		ready.Set, ready.Inputs = k.recompute(s, l, set)
	case marked.Set&ir.True == 0 && !stamping:
		return
	default:
		// A condition outside the set has it computed again too. That does not make the reconciler its keeper.
		ready.Set, ready.Inputs = k.recompute(s, l, set)
		if ready.Touched = len(names) > 0; stamping {
			ready.Set |= l.Get(set.Text).Set // only if that has changed something
		}
	}
	setEntry(s, addr, ready, at)
}

// recompute returns the states that its dependents give the ready condition of a set, and those of them that
// may be True from an earlier pass.
func (k *Model) recompute(s *interp.State, l *sym.List, set *sym.Value) (states ir.States, inherited []string) {
	names, _ := texts(set)
	canBeTrue, canBeLow := true, false
	for _, name := range names {
		c := s.Condition(l, name)
		if canBeTrue, canBeLow = canBeTrue && c.States()&ir.True != 0, canBeLow || c.States() != ir.True; c.Old&ir.True != 0 {
			inherited = append(inherited, name)
		}
	}
	o, was := Of(s), s.Condition(l, set.Text)
	if l.Own && k.ResetsReady && was.Set == 0 && was.Old == ir.True {
		o.Observed = trace.Yes // on a new generation, no branch would have found it True
	}
	// To operatorpkg a dependent of an older generation is unhealthy. Knative takes any condition for a dependent
	// if it was set from a literal that gives no severity, and that is not followed.
	stale := set.Handle == sym.StampingSet && inherited != nil && k.Primary.Observed != nil && o.Observed != trace.Yes
	if stale || set.Handle == sym.ConditionSet && slices.ContainsFunc(l.Entries, func(c trace.Condition) bool {
		return c.Literal != nil && c.Set&(ir.False|ir.Unknown) != 0 && !isMember(set, c.Type)
	}) {
		return summed(canBeTrue, true), nil
	}
	return summed(canBeTrue, canBeLow), inherited
}

func preProcess(k *Model, c *interp.Call) []*interp.State {
	if !k.isPrimary(c) {
		return c.Succeed()
	}
	return k.PreProcess(c.State, c.Object(), c.At)
}

// PreProcess is Knative's PreProcessReconcile of the primary. That it also resets the ready condition on a
// new generation is only noted. Exits describe the passes on which it does not, and those on which the ready
// condition is computed again, after which the two are alike.
func (k *Model) PreProcess(s *interp.State, object *sym.Value, at trace.Site) []*interp.State {
	k.ResetsReady = true
	getter := &ir.Call{Name: "GetConditionSet", Method: "GetConditionSet", Receiver: true, Harmless: true, Results: []ir.Sort{ir.SortOther}}
	out := s.Callback(at, &sym.Value{Kind: sym.KindBound, Call: getter, Items: []*sym.Value{object}}, nil, object)
	for _, s := range out {
		k.initialize(s, s.Result, object, at)
		s.Result = nil
	}
	return out
}

func postProcess(k *Model, c *interp.Call) []*interp.State {
	if k.isPrimary(c) {
		k.PostProcess(c.State, c.Object(), c.At)
	}
	return c.Succeed()
}

// PostProcess is Knative's PostProcessReconcile of the primary.
func (k *Model) PostProcess(s *interp.State, object *sym.Value, at trace.Site) {
	if k.Primary.Observed != nil {
		setGeneration(s, object.Address(), k.Primary.Object, at)
	}
}

// WriteBack is a framework storing the status of the primary that it gave a reconciler.
func (k *Model) WriteBack(s *interp.State, object *sym.Value, at trace.Site) {
	k.writeStatus(s, statusAt(s, object.Node), nil, at)
}
