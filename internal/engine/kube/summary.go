package kube

import (
	"cmp"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/interp"
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// Flux, Cluster API and lib-common compute one condition from others when asked to. Knative and
// operatorpkg declare a set of dependent conditions, and keep the ready condition in step with them.

// summed returns the states of a summary that can be True, and can be otherwise.
func summed(canBeTrue, canBeLow bool) ir.States {
	return ir.True*ir.States(sym.Bit(canBeTrue)) | (ir.False|ir.Unknown)*ir.States(sym.Bit(canBeLow))
}

// sumPresent returns the states of a summary of all the conditions that are there, and what it says if True.
func sumPresent(c *interp.Call, l *sym.List, except ...string) (ir.States, trace.Provenance) {
	o := c.State.Fork().AllPresent(l, ir.True, except, c.At)
	if o[0].State == nil {
		o[0].Provenance = nil
	}
	return summed(o[0].State != nil, o[1].State != nil), o[0].Provenance
}

func summarize(k *Model, c *interp.Call) []*interp.State {
	if summary, ok := k.summary(c); ok {
		return k.set(c, summary)
	}
	return c.Succeed()
}

func newSummary(k *Model, c *interp.Call) []*interp.State {
	summary, _ := k.summary(c)
	return returnCondition(c, summary, nil)
}

// summary computes a Flux or Cluster API summary. It reports false if there is nothing to sum up.
func (k *Model) summary(c *interp.Call) (trace.Condition, bool) {
	s, l := c.State, c.State.View(listOf(c))
	out := trace.Condition{Type: typeOf(c), Set: ir.Present}
	isReady := l.Own && out.Type == k.Primary.Ready
	inputs, negative, known := summaryInputs(c.Args[len(c.Args)-1])
	if !known {
		return out, true
	}
	if len(inputs) == 0 {
		if out.Set, _ = sumPresent(c, l, out.Type); isReady {
			k.Conditions.ReadyInputs[trace.AnyType], out.Inputs = true, []string{trace.AnyType}
		}
		return out, out.Set != 0
	}
	// Cluster API, whose function has a result, counts an absent input as Unknown. Flux skips it.
	countsAbsent := len(c.Callee.Results) > 0
	canBeTrue, canBeLow, some := true, false, false
	for _, name := range inputs {
		have, good := s.States(l, name), ir.True
		if slices.Contains(negative, name) {
			good = ir.False
		}
		canBeTrue, some = canBeTrue && have&(good|ir.Absent) != 0, some || have != ir.Absent
		canBeLow = canBeLow || have&ir.Present&^good != 0 || have&ir.Absent != 0 && countsAbsent
		if isReady {
			if k.Conditions.ReadyInputs[name] = true; s.Condition(l, name).Old&good&ir.True != 0 {
				out.Inputs = append(out.Inputs, name)
			}
		}
	}
	out.Set = summed(canBeTrue, canBeLow)
	return out, some || countsAbsent
}

func summaryOption(c *interp.Call) *sym.Value {
	return &sym.Value{Kind: sym.KindHandle, Handle: sym.SummaryInputs, Items: []*sym.Value{c.Operand()}, N: int64(c.Model().States)}
}

// summaryInputs reads the options of a summary, and reports whether it could read them all.
func summaryInputs(options *sym.Value) (inputs, negative []string, known bool) {
	if !options.IsZero() && (options.Kind != sym.KindSlice || options.Partial) {
		return nil, nil, false
	}
	for _, option := range options.Items {
		good, list := model.SummaryOption(option.Type.Name), option
		if option.IsHandle(sym.SummaryInputs) {
			good, list = ir.States(option.N), option.Items[0]
		}
		switch names, all := texts(list); {
		case option.Type.Name.Short() == "CustomMergeStrategy":
			return nil, nil, false // it may hold the polarities
		case good != ir.True && good != ir.False || list.IsZero():
		case !all || list.Kind != sym.KindSlice:
			return nil, nil, false
		case good == ir.True:
			inputs = append(inputs, names...)
		default:
			negative = append(negative, names...)
		}
	}
	return inputs, negative, true
}

// texts returns the items of a value that are constant strings, and whether those are all that it has.
func texts(v *sym.Value) (names []string, all bool) {
	for _, item := range v.Items {
		if item.Kind == sym.KindString {
			names = append(names, item.Text)
		}
	}
	return names, len(names) == len(v.Items) && !v.Partial
}

func allPresentTrue(_ *Model, c *interp.Call) []*interp.State {
	return c.State.AllPresent(c.State.View(listOf(c)), ir.True, []string{c.Model().Text}, c.At).Booleans()
}

// mirrorWorst returns a condition that is True only if all in the list are.
func mirrorWorst(_ *Model, c *interp.Call) []*interp.State {
	l := c.State.View(listOf(c))
	worst, why := trace.Condition{Type: c.State.ConditionType(c.Operand()), Set: ir.Present}, trace.Provenance(nil)
	if l.Own {
		worst.Set, why = sumPresent(c, l)
	}
	return returnCondition(c, worst, why)
}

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
	ready := trace.Condition{Type: set.Text, Stamped: marked.Stamped}
	switch names, all := texts(set); {
	case marked.Type == set.Text && (marked.Set != ir.True || set.Handle == sym.StampingSet):
		return
	case !all || !trace.IsConstantType(marked.Type):
		ready.Set = ir.Present
	case marked.Type != set.Text && !slices.Contains(names, marked.Type):
		return
	case marked.Set&ir.True == 0:
		ready.Set = summed(false, true)
	default:
		canBeTrue, canBeLow := true, false
		for _, name := range names {
			c := s.Condition(l, name)
			if canBeTrue, canBeLow = canBeTrue && c.States()&ir.True != 0, canBeLow || c.States() != ir.True; c.Old&ir.True != 0 {
				ready.Inputs = append(ready.Inputs, name)
			}
		}
		ready.Set = summed(canBeTrue, canBeLow)
	}
	setEntry(s, addr, ready, at)
}

func preProcess(k *Model, c *interp.Call) []*interp.State {
	if !k.isPrimary(c) {
		return c.Succeed()
	}
	return k.PreProcess(c.State, c.Object(), c.At)
}

// PreProcess is Knative's PreProcessReconcile of the primary. That it also resets the ready condition on a
// new generation is only noted: exits describe the passes on which it does not.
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
