package interp

import (
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// Split divides a state by whether a condition of a list is in the given states.
func (s *State) Split(list *sym.Value, name string, want ir.States, at trace.Site) Outcomes {
	l := s.View(list)
	if l.Base != nil && !l.Own {
		s.machine.tested[name] = trace.With(s.machine.tested[name], l.Base.Root)
	}
	have := s.States(l, name)
	o := s.Possibly(have&want != 0, have&^want != 0)
	for edge, taken := range o.Taken {
		states := [...]ir.States{have & want, have &^ want}[edge]
		taken.State.Narrow(list, name, states)
		o[edge].Provenance = s.foundIn(l, name, states, at).Union(list.Provenance.Only(trace.Flowing &^ trace.FromOtherStatus))
	}
	return o
}

// foundIn says that a condition was found to be in the given states.
func (s *State) foundIn(l *sym.List, name string, states ir.States, at trace.Site) trace.Provenance {
	var why trace.Provenance
	switch {
	case l.Own:
		why = trace.Provenance{{Kind: trace.FromCondition, Text: name, States: states, At: at}}
		if ir.MeansPause(name) {
			why = append(why, &trace.Origin{Kind: trace.FromPause, At: at})
		}
	case l.HasNamedBase() && !s.Primary.Owns(l.Base) && !l.Base.Root.Converted:
		why = trace.Provenance{{Kind: trace.FromOtherStatus, Path: &l.Base.Path, Text: name, States: states, At: at}}
	}
	if states == ir.Absent && s.canBeAbsent(l, name) {
		why = append(why, &trace.Origin{Kind: trace.FromAbsent, Text: name, At: at})
	}
	return why
}

// canBeAbsent reports whether a condition that the engine does not know to be there can really be missing.
// It cannot be said to if the code may have set or tested it unseen.
func (s *State) canBeAbsent(l *sym.List, name string) bool {
	switch {
	case l.Open || l.Own && s.Escaped:
		return false
	case l.Base == nil:
		return l.Own
	case l.Base.IsOpaque() || s.mayBeTested(l.Base.Root, name):
		return false
	}
	return !s.Examined(l.Base.Root) && !s.Examined(l.Base.Element(name))
}

// mayBeTested reports whether the code may know of an object's condition under another name:
//
//	for _, pod := range pods { if isReady(pod) { ready = append(ready, pod) } }
//	since := findCondition(ready[0], "Ready").LastTransitionTime
func (s *State) mayBeTested(object *sym.Node, name string) bool {
	tested, other := s.machine.tested, func(n *sym.Node) bool { return n != object && n.Listed }
	return object.Vague && (!object.Filtered || slices.ContainsFunc(tested[name], other) || slices.ContainsFunc(tested[trace.AnyType], other))
}

// RecordRead notes a lookup or a comparison of a condition, if the list is the primary's.
func (s *State) RecordRead(l *sym.List, name string, at trace.Site) {
	if l.Own {
		s.recordRead(at, name)
	}
}

func (s *State) recordRead(at trace.Site, name string) {
	if trace.IsConstantType(name) {
		s.Record(at, trace.ReadCondition{Type: name})
	}
}

// compareStatus compares a condition's status with a value.
func (s *State) compareStatus(t Test) Outcomes {
	if t.Y.IsZero() {
		return s.Certainly(false)
	}
	name, list := t.X.Text, t.X.Items[0]
	want, source := s.StatesOf(t.Y), s.Source(t.X)
	if loop := s.Named(name); strings.HasPrefix(name, trace.AnyType) {
		if !t.Y.IsConstant() || !s.Content(loop).IsHandle(sym.Loop) {
			return s.Either()
		}
		return s.compareOthers(source, loop, want, t.At)
	}
	if source != s.View(list) {
		list = source.Value()
	}
	// The status was read, so the condition is there.
	if s.Narrow(list, name, ir.Present); t.Literal {
		s.RecordRead(source, name, t.At)
	}
	var o Outcomes
	if want == ir.True || want == ir.False || want == ir.Unknown {
		o = s.Split(list, name, want, t.At)
	} else if o = s.Possibly(s.States(source, name)&want != 0, true); o[0].State != nil {
		o[0].State.Narrow(list, name, want)
	}
	if t.Literal || !source.Own || o[0].State == nil {
		return o
	}
	// This is how a setter sees that it has nothing to do: if existing.Status == status {
	s.machine.Semantics.Confirm(o[0].State, t.At, name, want)
	return o.With(0, trace.Origin{Kind: trace.FromUnchanged, Text: name, At: t.At})
}

// AllPresent splits a state by whether every condition that is there is in a good state.
func (s *State) AllPresent(l *sym.List, good ir.States, except []string, at trace.Site) Outcomes {
	canAll, canOne := true, s.MayHoldOthers(l)
	for _, c := range l.Entries {
		if have := s.States(l, c.Type); !slices.Contains(except, c.Type) {
			canAll, canOne = canAll && have&(good|ir.Absent) != 0, canOne || have&ir.Present&^good != 0
		}
	}
	o := s.Possibly(canAll, canOne)
	switch {
	case l.Own:
		return o.With(0, trace.Origin{Kind: trace.FromAllTrue, At: at})
	case l.HasNamedBase():
		for edge, states := range [...]ir.States{good | ir.Absent, ir.Present &^ good} {
			o = o.With(edge, trace.Origin{Kind: trace.FromOtherStatus, Path: &l.Base.Path, States: states, At: at})
		}
	}
	return o
}

// noConditions splits a state by whether a list is empty.
func (s *State) noConditions(list *sym.Value, at trace.Site) Outcomes {
	l := s.View(list)
	canEmpty, canHold := !l.HasNamedBase() || !s.Differs(l.Base, sym.Zero), s.MayHoldOthers(l)
	for _, c := range l.Entries {
		have := s.States(l, c.Type)
		canEmpty, canHold = canEmpty && have&ir.Absent != 0, canHold || have&ir.Present != 0
	}
	o := s.Possibly(canEmpty, canHold)
	if l.HasNamedBase() && canEmpty && canHold {
		o[0].State.LearnEmpty(l.Base)
		o[1].State.LearnDiffers(l.Base, sym.Zero)
	}
	if l.Own {
		return o.With(0, trace.Origin{Kind: trace.FromNoConditions, At: at})
	}
	return o
}

// ConditionsOf returns the address of the conditions of what a value points to, or nil.
func (s *State) ConditionsOf(v *sym.Value) *sym.Node {
	if v.IsHandle(sym.ManagedSet) {
		v = v.Items[1]
	}
	addr := v.Address()
	if addr == nil {
		return nil
	}
	if part := s.PartAt(addr); s.Primary.Conditions.Under(part) {
		return addr.Mirror(part, s.Primary.Conditions)
	}
	shape := s.machine.Code.Shape(v.TypeName())
	if shape == nil || shape.Conditions == nil {
		switch content := s.Load(addr); {
		case addr.HasRole(ir.RoleConditions), content.Kind == sym.KindList, content.Kind == sym.KindSlice, content.IsZero() && addr.Type == "":
			return addr
		case content.Kind == sym.KindSymbol && content.Node.HasRole(ir.RoleConditions):
			return addr
		}
	}
	return addr.Descend(shape.ConditionsPath()...)
}
