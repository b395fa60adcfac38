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

// Raise implements [interp.Semantics]. It records the other objects that a condition is made True from,
// and for the ready condition returns the conditions that it is:
//
//	if meta.IsStatusConditionTrue(w.Status.Conditions, "Synced") && child.Status.ReadyReplicas > 0 {
//		setCondition(w, "Ready", metav1.ConditionTrue)
func (k *Model) Raise(s *interp.State, at trace.Site, c trace.Condition, status, whole trace.Provenance) []string {
	if k.Reconciles && trace.IsConstantType(c.Type) && !model.NegativePolarity(c.Type) {
		k.noteDependence(s, c.Type, status)
		k.derive(s, at, trace.Derive{Type: c.Type}, status, c.Literal)
	}
	if c.Type != k.Primary.Ready {
		return c.Inputs
	}
	for _, o := range s.Grounds(status.Union(whole), trace.FromCondition|trace.FromAllTrue) {
		if input := cmp.Or(o.Text, trace.AnyType); o.Kind == trace.FromAllTrue || o.States == ir.True && input != c.Type {
			k.Conditions.ReadyInputs[input], c.Inputs = true, trace.With(c.Inputs, input)
		}
	}
	return c.Inputs
}

// raiseField is Raise for a part of the primary's status, if that is a flag or a phase that may now say "ready":
//
//	w.Status.Ready = child.Status.ReadyReplicas > 0
func (k *Model) raiseField(s *interp.State, at trace.Site, part *sym.Node, v *sym.Value) {
	isPart := func(path []string) bool { return slices.Equal(path, part.Names()) }
	if p := k.Primary; part == p.ReadyField || isPart(p.Shape.Ready) || slices.ContainsFunc(p.Shape.Phases, isPart) {
		s.NoteInspection(v)
		k.derive(s, at, trace.Derive{Field: &part.Path}, v.Provenance.Union(sym.Flowing(v)), nil)
	}
}

// NoteVerdict is Raise for a state that has left the function of the run, if that returns "ready":
//
//	if child.Status.UnavailableReplicas == 0 {
//		return Ready, nil
func (k *Model) NoteVerdict(s *interp.State) {
	v := s.Result
	if v != nil && v.Kind == sym.KindTuple {
		v = v.Items[0]
	}
	if v != nil && slices.ContainsFunc(v.Constants(), func(c *sym.Value) bool { return c.Kind == sym.KindString && c.MeansReady() }) {
		k.derive(s, s.Returned, trace.Derive{}, v.Provenance, nil)
	}
}

// derive records an event like the given one for each part of another object that had to look ready. The
// condition may have been declared elsewhere, and passed up.
func (k *Model) derive(s *interp.State, at trace.Site, d trace.Derive, value trace.Provenance, declared *trace.Site) {
	if Of(s).Exempt != trace.NotExempt {
		return
	}
	grounds := s.Grounds(value, trace.FromOtherStatus)
	refusals := s.Refusals(at, declared, value)
	all := slices.Concat(grounds, slices.Concat(refusals...))
	for i, o := range all {
		if slices.ContainsFunc(all[:i], func(p *trace.Origin) bool { return samePart(o, p) }) {
			continue
		}
		part := s.Node(o.Path)
		d.From, d.Kind, d.States = o, interp.KindOf(part), statesLeft(s, o, grounds, refusals)
		if d.Kind != "" && (looksReady(o, d.States) || saysReady(s, part)) {
			counted := value.Kinds()&trace.FromLost != 0 && d.States&ir.Absent != 0 && value.Kinds()&trace.FromChoice != 0
			d.Alone = !counted && !guessedSince(s, o.At) && !slices.ContainsFunc(all, func(p *trace.Origin) bool {
				return p.Path.Root == o.Path.Root && !samePart(o, p) && showsSeen(s, p, statesLeft(s, p, grounds, refusals))
			})
			s.Record(at, d)
		}
	}
}

// samePart reports whether two origins are about the same field, the same condition, or all the conditions of one list.
func samePart(o, p *trace.Origin) bool {
	return o.Path == p.Path && o.Text == p.Text && (o.States == 0) == (p.States == 0)
}

// statesLeft returns the states that the condition of an origin can be in, given what the paths have tested and
// what has turned others away. It returns none for a field.
func statesLeft(s *interp.State, o *trace.Origin, grounds trace.Provenance, refusals []trace.Provenance) ir.States {
	found := func(among trace.Provenance) (states ir.States) {
		for _, p := range among {
			if samePart(o, p) && p.Indirect {
				states = ir.AnyState
			} else if samePart(o, p) {
				states |= among.StatesOf(p)
			}
		}
		return states
	}
	if o.States == 0 {
		return 0
	}
	list, states := s.Node(o.Path), cmp.Or(found(grounds), ir.AnyState)
	if states == ir.Absent && slices.ContainsFunc(refusals, func(refusal trace.Provenance) bool { return found(refusal) != 0 }) {
		states = ir.AnyState // the end of a loop only tells of the paths on which that found nothing
	}
	if o.Text != "" {
		element := list.Element(o.Text)
		if states &= s.BeganIn(element); s.Examined(element) {
			return states // a join has mixed the paths that were turned away with the others
		}
	} else if s.Differs(list, sym.Zero) {
		states &^= ir.Absent
	}
	for _, refusal := range refusals {
		// An edge that a join has let every path take tells nothing.
		if refused := found(refusal); refused&ir.True == 0 || refused&ir.False == 0 {
			states &^= refused
		}
	}
	return states
}

// looksReady reports whether what was read of another object is a count or a flag of readiness, or a
// condition that was not found to be False or Unknown.
func looksReady(o *trace.Origin, states ir.States) bool {
	if o.States != 0 {
		return states&ir.True != 0 || states == ir.Absent
	}
	name := strings.ToLower(o.Path.Name)
	return strings.Contains(name, "ready") || strings.Contains(name, "available")
}

// saysReady reports whether a field, such as a phase, was found to hold a word for ready.
func saysReady(s *interp.State, field *sym.Node) bool {
	v := s.Resolve(field.Symbol())
	return v.Kind == sym.KindString && model.IsReadyPhase(v.Text)
}

// showsSeen reports whether a test may have shown that an object's controller has written its status.
func showsSeen(s *interp.State, o *trace.Origin, states ir.States) bool {
	if o.States != 0 {
		return states&ir.Absent == 0
	}
	// What is read of a condition only tells of the paths on which that is there.
	n := s.Node(o.Path)
	return !n.HasRole(ir.RoleConditions) && !n.IsCondition() && (n.Parent == nil || !n.Parent.IsCondition())
}

// guessedSince reports whether the paths are under a branch on a lost value that comes after a site. That may
// stand for any test: a count of the conditions, or a lookup in a map of them. A test of a complaint is known for what it is.
func guessedSince(s *interp.State, at trace.Site) bool {
	for d := range s.AllDecisions {
		if d.Provenance.Kinds()&trace.FromLost != 0 && d.Branch.Edges[1-d.Edge].Provenance.Kinds()&trace.FromChoice == 0 && at.LeadsTo(d.Branch.At) {
			return true
		}
	}
	return false
}

// noteDependence notes the other objects that a condition is made True from, by the open branches alone.
func (k *Model) noteDependence(s *interp.State, conditionType string, status trace.Provenance) {
	if s.Exempt() {
		return
	}
	grounds := s.Grounds(status, trace.FromOtherStatus)
	for _, o := range grounds {
		if o.Path.Root.Type != "" && looksReady(o, grounds.StatesOf(o)) {
			k.derived[conditionType] = trace.With(k.derived[conditionType], o.Path.Root)
		}
	}
}

// DependsOn reports whether the ready condition, or one of its inputs, is made True from the status of a type.
func (k *Model) DependsOn(typ ir.TypeName) bool {
	for name, objects := range k.derived {
		if (name == k.Primary.Ready || k.Conditions.FeedsReady(name)) && slices.ContainsFunc(objects, func(p *trace.Path) bool { return p.Type == typ }) {
			return typ != ""
		}
	}
	return false
}
