package kube

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/interp"
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// withSharedEdit returns a shallow copy as it is if the ready condition was present when it was lowered in
// the original. It returns nil for any other value. So it does if another condition has been set too: that
// may have been appended, which parts the two.
//
//	before := w.Status
//	meta.SetStatusCondition(&w.Status.Conditions, notReady)
//	if equality.Semantic.DeepEqual(before, w.Status) {
func (k *Model) withSharedEdit(s *interp.State, v *sym.Value) *sym.Value {
	p, whole, home := k.Primary, v.Base(), v.Home
	if v.Kind == sym.KindList && v.List.Own {
		whole, home = p.Conditions, v.Node
	}
	if home == nil || p.Ready == "" || Of(s).Stored == nil || Of(s).moved || !p.Conditions.Under(whole) {
		return nil
	}
	path := p.Conditions.Steps(whole, nil)
	copied := v
	for _, step := range path {
		copied = copied.Field(step.Name)
	}
	then, now := s.AsList(copied), s.AsList(s.Load(home.Mirror(whole, p.Conditions)))
	differs := func(name string) bool { return !sym.SameCondition(then.Get(name), now.Get(name)) }
	if !now.MayShareArray(then) || now.Open || !differs(p.Ready) || s.States(then, p.Ready)&ir.Present == 0 ||
		now.Get(p.Ready).AsReady() != trace.ReadyLowered || now.Get(p.Ready).Set&ir.Absent != 0 ||
		slices.ContainsFunc(sym.Types(then, now), func(name string) bool { return name != p.Ready && differs(name) }) {
		return nil
	}
	return withPart(s, v, path, now.Value())
}

// assumeReadyPresent leaves only the paths on which [Model.withSharedEdit] holds.
func (k *Model) assumeReadyPresent(s *interp.State) {
	s.Narrow(StoredConditions(s).Value(), k.Primary.Ready, ir.Present)
}

// withPart returns a struct with what is at the end of a path of fields replaced.
func withPart(s *interp.State, v *sym.Value, path []*sym.Node, part *sym.Value) *sym.Value {
	if len(path) == 0 {
		return part
	}
	return s.With(v, path[0].Name, withPart(s, v.Field(path[0].Name), path[1:], part))
}

// sameButForGeneration reports whether two versions of a part differ at most in that one has observedGeneration
// set, as an earlier pass may have too.
func (k *Model) sameButForGeneration(s *interp.State, x, y *sym.Value) bool {
	if p, whole := k.Primary, x.Base(); p.Observed.Under(whole) && whole == y.Base() {
		path := p.Observed.Steps(whole, nil)
		x, y = withPart(s, x, path, sym.Zero), withPart(s, y, path, sym.Zero)
	}
	return s.Same(x, y)
}
