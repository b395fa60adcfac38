package kube

import (
	"cmp"
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/interp"
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// Raise implements [interp.Semantics]. It records the other objects that a condition is made True from,
// and for the ready condition returns the conditions that it is:
//
//	if meta.IsStatusConditionTrue(w.Status.Conditions, "Synced") && child.Status.ReadyReplicas > 0 {
//		setCondition(w, "Ready", metav1.ConditionTrue)
func (k *Model) Raise(s *interp.State, at trace.Site, c trace.Condition, status, whole trace.Provenance) []string {
	if k.Reconciles && !s.Exempt() && trace.IsConstantType(c.Type) && !model.NegativePolarity(c.Type) {
		grounds := s.Grounds(status, trace.FromOtherStatus)
		for _, o := range grounds {
			if states := grounds.StatesOf(o); o.Path.Root.Type != "" && looksReady(o, states) {
				k.derived[c.Type] = trace.With(k.derived[c.Type], o.Path.Root)
				s.Record(at, trace.Derive{Type: c.Type, From: o, States: states})
			}
		}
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

// looksReady reports whether what was read of another object is a count or a flag of readiness, or a
// condition that was not found to be False or Unknown.
func looksReady(o *trace.Origin, states ir.States) bool {
	if o.Text != "" {
		return states&ir.True != 0 || states == ir.Absent
	}
	name := strings.ToLower(o.Path.Name)
	return strings.Contains(name, "ready") || strings.Contains(name, "available")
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
