package kube

import (
	"cmp"
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/interp"
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// takesList reports whether a call is to one of apimachinery's helpers, which take the list itself.
func takesList(c *interp.Call) bool {
	return strings.HasPrefix(string(c.Callee.Name), "k8s.io/apimachinery/")
}

// targetOf returns the address of the conditions that a library function is given, directly or not, or nil.
func targetOf(c *interp.Call) *sym.Node {
	if takesList(c) {
		return c.Object().Address()
	}
	return c.State.ConditionsOf(c.Object())
}

// follows reports whether the list that a function works on is the one that is followed in an object. A type
// that has a list of each kind keeps one in status.conditions, and the other is left out.
func (k *Model) follows(c *interp.Call, object *sym.Value) bool {
	kind := c.Model().List
	if kind == ir.AnyList {
		return true
	}
	shape := k.Machine.Code.Shape(object.TypeName())
	if addr := object.Address(); addr != nil && c.State.PartAt(addr) != nil {
		shape = k.Primary.Shape
	}
	return shape != nil && shape.Conditions != nil && shape.ConditionGeneration == (kind == ir.StampedList)
}

// listOf returns those conditions.
func listOf(c *interp.Call) *sym.Value {
	s, v := c.State, c.Object()
	switch {
	case v.Kind == sym.KindList:
		return v
	case v.Kind == sym.KindSlice || v.IsZero() || v.Kind == sym.KindSymbol && takesList(c):
		return s.AsList(v).Value().WithOrigins(v.Provenance)
	}
	if addr := targetOf(c); addr != nil {
		return s.ViewAt(s.Load(addr), addr)
	}
	return s.AsList(sym.Unknown).Value()
}

// typeOf returns the type of the condition that a library function is about.
func typeOf(c *interp.Call) string {
	switch m := c.Model(); {
	case m.Text != "":
		return m.Text
	case m.Operand == model.ReadyOfSet && c.Object().IsHandle(sym.ManagedSet):
		return cmp.Or(c.Object().Items[0].Text, trace.SomeType)
	}
	v := c.Operand()
	if v.Kind == sym.KindSlice && len(v.Items) == 1 {
		v = v.Items[0]
	}
	// A Cluster API mirror or aggregate may be given another name.
	for _, option := range c.Args[len(c.Args)-1].Items {
		if model.SummaryOption(option.Type.Name) == ir.Unknown {
			v = option
		}
	}
	return c.State.ConditionType(v)
}

// compared returns from a call with results that depend on the status in a way that is not followed.
func compared(c *interp.Call) []*interp.State {
	return c.TryUnknown(interp.Local, &trace.Origin{Kind: trace.FromComparison, At: c.At})
}

func setCondition(k *Model, c *interp.Call) []*interp.State {
	s, condition := c.State, c.State.Deref(c.Operand())
	if c.Operand().IsZero() {
		return c.Succeed()
	}
	typ := s.Resolve(condition.Field("Type"))
	if addr := targetOf(c); addr != nil && (typ.Kind == sym.KindAnyType || typ.Kind == sym.KindChoice) {
		s.Store(addr, s.Reallocated(s.Upsert(s.View(s.Load(addr)), condition, s.Edit(c.At))).Value(), c.At)
		return compared(c)
	}
	by := s.Edit(c.At)
	if addr := targetOf(c); addr != nil && addr.InStatus && s.PartAt(addr) == nil && s.IsForeign(s.AsList(s.Load(addr))) {
		by.Path = nil // what raises another object's condition says nothing of the primary's
	}
	return k.set(c, s.ReadCondition(s.ConditionType(typ), condition, by))
}

func markCondition(k *Model, c *interp.Call) []*interp.State {
	if addr, rival := targetOf(c), c.Model().Rivals[0]; addr != nil && rival != "" && c.State.States(c.State.View(listOf(c)), rival) != ir.Absent {
		setEntry(c.State, addr, trace.Condition{Type: rival, Set: ir.Absent}, c.At)
	}
	condition := trace.Condition{Type: typeOf(c), Set: c.Model().States}
	noteMarked(c, condition)
	if condition.Set == ir.True {
		condition.Inputs = k.Raise(c.State, c.At, condition, nil, nil)
	}
	return k.set(c, condition)
}

// mirrorCondition sets nothing if its source has no Ready, unless an option gives a fallback.
func mirrorCondition(k *Model, c *interp.Call) []*interp.State {
	var skipped []*interp.State
	s, source := c.State, c.Arg(c.Model().Operand+1)
	if addr := s.ConditionsOf(source); addr != nil && k.follows(c, source) && c.Arg(c.Model().Operand+2).IsZero() {
		absent := s.Fork().Split(s.ViewAt(s.Load(addr), addr), "Ready", ir.Absent, c.At)[0]
		if absent.Provenance.Kinds()&trace.FromAbsent != 0 {
			skipped = absent.State.Return(nil)
		}
	}
	return append(markCondition(k, c), skipped...)
}

// removeCondition fails, and removes nothing, if a set manages the condition.
func removeCondition(k *Model, c *interp.Call) []*interp.State {
	if managed := c.Object(); managed.IsHandle(sym.ManagedSet) && isMember(managed.Items[0], typeOf(c)) {
		return c.Fail(interp.Local)
	}
	return k.set(c, trace.Condition{Type: typeOf(c), Set: ir.Absent})
}

// set writes a condition for a library function, and returns whether that changed it.
func (k *Model) set(c *interp.Call, condition trace.Condition) []*interp.State {
	s, addr, managed := c.State, targetOf(c), c.Object().IsHandle(sym.ManagedSet)
	if addr == nil {
		return c.Succeed()
	}
	stamping := managed && c.Object().Items[0].IsHandle(sym.StampingSet)
	if c.Model().Stamps || stamping {
		condition.Stamped = trace.Yes
	}
	before := s.View(s.Load(addr))
	previous := s.Condition(before, condition.Type)
	noteAdded(c, previous)
	if condition = setEntry(s, addr, condition, c.At); stamping || managed && c.Model().Effect == ir.MarkCondition {
		k.propagate(s, addr, c.Object().Items[0], condition, c.At)
	}
	switch {
	case !slices.Equal(c.Callee.Results, []ir.Sort{ir.SortBool}) || c.At.Instruction().Dst == 0:
		return c.Succeed()
	case condition.Set == ir.Absent || managed || !trace.IsConstantType(condition.Type):
		return compared(c)
	}
	noChange := sym.Zero.WithOrigin(trace.Origin{Kind: trace.FromUnchanged, Text: condition.Type, At: c.At})
	if condition.Flipped = previous.Flipped; condition.Words != "" && sym.SameCondition(previous, condition) {
		return s.Return(noChange)
	}
	out := s.Return(sym.True)
	if previous.States()&condition.Set&ir.Present == 0 {
		return out
	}
	same := s.Fork()
	if before.Own && Of(same).Stored != nil && !(assumption{k, same, c.At}).entries(previous, condition) {
		return out
	}
	same.Record(c.At, trace.NoChange{})
	return append(out, same.Return(noChange)...)
}

// setEntry writes a condition into the list at an address.
func setEntry(s *interp.State, addr *sym.Node, c trace.Condition, at trace.Site) trace.Condition {
	if c.Edited == nil && c.Set != 0 {
		c.Edited = &at
	}
	if l, call := s.View(s.Load(addr)), at.Instruction().Call; call != nil && call.Model.InPlace {
		s.Store(addr, s.SetInPlace(l, c).Value(), at)
	} else {
		s.Store(addr, s.Reallocated(l.Set(c)).Value(), at)
	}
	return c
}

// lookUp returns the list and the type of a condition that a call reads.
func lookUp(c *interp.Call) (*sym.Value, string) {
	l, name := listOf(c), typeOf(c)
	c.State.RecordRead(c.State.View(l), name, c.At)
	return l, name
}

func findCondition(_ *Model, c *interp.Call) []*interp.State {
	l, name := lookUp(c)
	o, found := c.State.Split(l, name, ir.Present, c.At), sym.Unknown
	if s := o[0].State; s != nil && c.Model().Effect == ir.FindCondition && s.Aliases(l) {
		found = l.Node.Element(name).Pointer()
	} else if s != nil {
		found = s.Allocate(c.At, 0, ir.Type{}, s.Element(s.View(l).ValueAt(l.Node), name))
	}
	return o.Return(found, sym.Zero)
}

// peekCondition returns something about a condition, which is zero if that is absent.
func peekCondition(_ *Model, c *interp.Call) []*interp.State {
	l, name := lookUp(c)
	o, found := c.State.Split(l, name, ir.Present, c.At), sym.Unknown
	if s := o[0].State; s != nil {
		found = s.Fresh(c.At, 0)
	}
	o[0].Provenance, o[1].Provenance = o[0].Provenance.Only(trace.Flowing), o[1].Provenance.Only(trace.Flowing)
	return o.Return(found, sym.Zero)
}

func testCondition(_ *Model, c *interp.Call) []*interp.State {
	s, l, names := c.State, listOf(c), []string{typeOf(c)}
	if types := c.Operand(); c.Model().Text == "" && types.Kind == sym.KindSlice && len(types.Items) > 1 && !types.Partial {
		names = nil
		for _, item := range types.Items {
			names = append(names, s.ConditionType(item))
		}
	}
	for _, name := range names {
		s.RecordRead(s.View(l), name, c.At)
	}
	var out []*interp.State
	var why trace.Provenance
	passes := func(name string, want ir.States) bool {
		o := s.Split(l, name, want, c.At)
		if o[1].State != nil {
			out = append(out, o[1].State.Return(sym.Zero.WithOrigins(o[1].Provenance))...)
		}
		s, why = o[0].State, why.Union(o[0].Provenance)
		return s != nil
	}
	for _, name := range names {
		if !passes(name, c.Model().States) {
			return out
		}
	}
	// Only a rival that this pass has raised counts. Nothing says that any other is ever stored beside it.
	for _, rival := range c.Model().Rivals {
		if rival != "" && s.View(l).Get(rival).Set&ir.True != 0 && !passes(rival, ir.AnyState&^ir.True) {
			return out
		}
	}
	return append(s.Return(sym.True.WithOrigins(why)), out...)
}

func testConditionIs(_ *Model, c *interp.Call) []*interp.State {
	l, name := lookUp(c)
	s, args := c.State, c.At.Instruction().Args
	status := s.Resolve(c.Arg(c.Model().Operand + 1))
	if !status.IsConstant() {
		return compared(c)
	}
	o := s.Split(l, name, s.StatesOf(status), c.At)
	if args[len(args)-1] > 0 && s.View(l).Own { // the status is no literal, so this is a setter's own test
		o = o.With(0, trace.Origin{Kind: trace.FromUnchanged, Text: name, At: c.At})
	}
	return o.Booleans()
}

// stateIs runs a nil-safe method of a condition.
func stateIs(_ *Model, c *interp.Call) []*interp.State {
	s, p, want := c.State, c.Object(), c.Model().States
	if p.IsZero() {
		return s.Return(sym.Bool(want&ir.Absent != 0).WithOrigins(p.Provenance))
	}
	return s.Decide(sym.Equals(s.Read(s.Deref(p).Field("Status"), nil, c.At), sym.StatusIn(want), c.At), c.At).Booleans()
}

func newCondition(_ *Model, c *interp.Call) []*interp.State {
	return returnCondition(c, trace.Condition{Type: typeOf(c), Set: c.Model().States}, nil)
}

// returnCondition returns a pointer to a new condition.
func returnCondition(c *interp.Call, condition trace.Condition, why trace.Provenance) []*interp.State {
	s, typ := c.State, sym.Unknown
	if trace.IsConstantType(condition.Type) {
		typ = sym.String(condition.Type)
	}
	for _, input := range condition.Inputs {
		why = append(why, &trace.Origin{Kind: trace.FromCondition, Text: input, States: ir.True, At: c.At})
	}
	v := s.With(s.With(s.Opaque.Symbol(), "Status", sym.StatusIn(cmp.Or(condition.Set&ir.Present, ir.Present))), "Type", typ)
	return c.Succeed(s.Allocate(c.At, 0, ir.Type{}, v.WithOrigins(why)))
}

func newList(c *interp.Call) *sym.Value {
	return c.State.Append(&sym.List{}, c.Object(), c.State.Edit(c.At)).Value()
}

// resetConditions starts a list afresh with its ready condition Unknown, and the given conditions.
func resetConditions(c *interp.Call) *sym.Value {
	if s, addr := c.State, targetOf(c); addr != nil {
		l := (&sym.List{Own: s.PartAt(addr) != nil}).With(trace.Condition{Type: c.Model().Text, Set: ir.Unknown, Edited: new(c.At)})
		s.Store(addr, s.Reallocated(l.Overlay(s.View(s.Deref(c.Operand())), nil, c.At)).Value(), c.At)
	}
	return nil
}
