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

// Equal implements [interp.Semantics].
func (k *Model) Equal(s *interp.State, t interp.Test) (interp.Outcomes, bool) {
	switch p, n := k.Primary, t.X.Node; {
	case t.Y.IsZero() && p.Owns(n) && !n.InStatus && n.Field != nil && n.Field.Required:
		return s.Certainly(false), true // the schema does not let it be nil
	case n.Field != nil && !n.InStatus && isLastOfEnum(s, n, t.Y, k.Machine.Code.Program):
		return s.Certainly(true), true
	case n == p.Observed && t.Y.Is(p.Generation):
		o := split(s, trace.Yes, func(o *Object) *trace.Truth { return &o.Observed })
		return o.With(1, trace.Origin{Kind: trace.FromNewGeneration, At: t.At}), true
	case n == p.Deletion && t.Y.IsZero():
		return split(s, trace.No, func(o *Object) *trace.Truth { return &o.Deleting }), true
	}
	return interp.Outcomes{}, false
}

// split divides a state by whether something about the primary has a truth.
func split(s *interp.State, want trace.Truth, of func(*Object) *trace.Truth) interp.Outcomes {
	known, opposite := *of(Of(s)), trace.Yes+trace.No-want
	o := s.Possibly(known != opposite, known != want)
	for edge, taken := range o.Taken {
		*of(Of(taken.State)) = [...]trace.Truth{want, opposite}[edge]
	}
	return o
}

// operationResultNone is what CreateOrUpdate returns if it wrote nothing.
const operationResultNone = "unchanged"

// Explain implements [interp.Semantics].
func (k *Model) Explain(o interp.Outcomes, t interp.Test) interp.Outcomes {
	recordFieldTest(o, t)
	k.recordRuleOut(o[1].State, t)
	p, n, y, equal := k.Primary, t.X.Node, t.Y, o[0].State
	if result := t.X.Provenance.First(trace.FromWriteResult); result != nil && y.Kind == sym.KindString {
		if y.Text == operationResultNone && equal != nil {
			equal.Record(t.At, trace.Unwritten{Step: result.Step})
		}
		return o.With(int(sym.Bit(y.Text == operationResultNone)), trace.Origin{Kind: trace.FromWrite, Step: result.Step, At: result.At})
	}
	if !p.Owns(n) && y.Kind == sym.KindSymbol && p.Owns(y.Node) {
		n = y.Node
	}
	noteTest(o, n, y, t.At)
	switch {
	case n == p.Generation && y.Kind == sym.KindInt && y.N == 1:
		return o.With(0, trace.Origin{Kind: trace.FromFirstGeneration, At: t.At})
	case n == p.Observed && y.IsZero():
		return o.With(0, trace.Origin{Kind: trace.FromNeverObserved, At: t.At})
	case p.Owns(n) && n.InStatus && equal != nil:
		// if w.Status.Phase == phase {
		if unchanged(equal, n, false, t.At); !t.Literal || n == p.ReadyField && equal.ReadyFieldState(y) == trace.ReadyRaised {
			return o.With(0, trace.Origin{Kind: trace.FromUnchanged, Path: &n.Path, At: t.At})
		}
	}
	return o
}

// Confirm implements [interp.Semantics].
func (k *Model) Confirm(s *interp.State, at trace.Site, name string, states ir.States) {
	unchanged(s, k.Primary.Conditions.Element(name), false, at)
	if k.reconfirm(s, name, states); name == k.Primary.Ready && states&ir.True != 0 {
		Of(s).ConfirmedAt = at
	}
}

// reconfirm notes that a condition was about to be given the status that it has.
func (k *Model) reconfirm(s *interp.State, name string, states ir.States) {
	bad := states&ir.True == 0
	if model.NegativePolarity(name) {
		bad = states == ir.True
	}
	if ready := k.Primary.Ready; bad && ready != "" && name != ready && !k.Conditions.FeedsReady(name) && failing(s) {
		Of(s).Reconfirmed = true
	}
}

// equality makes a deep comparison, which is put off until it is branched on.
func (k *Model) equality(c *interp.Call) []*interp.State {
	s := c.State
	read := []*sym.Value{s.Deref(c.Object()), s.Deref(c.Operand())}
	sides := slices.Clone(read)
	for i, v := range sides {
		if v.Kind == sym.KindList {
			sides[i] = s.View(v).Value()
		}
	}
	if p := k.Primary; k.ignoresGeneration(c.Arg(c.Model().Operand + 1)) {
		for i, v := range sides {
			if p.Observed.Under(v.Base()) {
				sides[i] = withPart(s, v, p.Observed.Steps(v.Base(), nil), p.Observed.Symbol())
			}
		}
	}
	var hidden []*interp.State
	for i, v := range read {
		// Where anything else differs, the comparison says so, and the edit is stored along with that.
		if shared := k.withSharedEdit(s, v); shared != nil && k.sameButForGeneration(s, shared, sides[1-i]) && !s.Same(sides[0], sides[1]) {
			present := s.Fork()
			k.assumeReadyPresent(present)
			hidden = present.Return(sym.NewHandle(sym.Equality, shared, sides[1-i]))
		}
	}
	return append(s.Return(sym.NewHandle(sym.Equality, sides...)), hidden...)
}

// ignoresGeneration reports whether the options of a comparison leave out observedGeneration:
//
//	cmp.Equal(old.Status, w.Status, cmpopts.IgnoreFields(WidgetStatus{}, "ObservedGeneration"))
func (k *Model) ignoresGeneration(option *sym.Value) bool {
	p := k.Primary
	if option.Kind == sym.KindSlice && !option.Partial {
		return slices.ContainsFunc(option.Items, k.ignoresGeneration)
	}
	return option.IsHandle(sym.IgnoredFields) && p.Observed != nil && option.Items[0].TypeName() == p.Shape.Status &&
		slices.ContainsFunc(option.Items[1].Items, func(name *sym.Value) bool { return name.Text == p.Observed.Name })
}

// DeepEqual implements [interp.Semantics]. Where two versions of the status are equal, and one is stored,
// the other is as good as stored:
//
//	if !equality.Semantic.DeepEqual(old.Status, w.Status) {
//		return r.Status().Update(ctx, w)
func (k *Model) DeepEqual(s *interp.State, x, y *sym.Value, at trace.Site) interp.Outcomes {
	part, fetched := cmp.Or(k.versionOf(x), k.versionOf(y)), Of(s).Stored != nil
	composite := func(v *sym.Value) bool { return v.Kind == sym.KindStruct || v.Kind == sym.KindList }
	switch {
	case s.Same(x, y):
		return s.Certainly(true).With(0, trace.Origin{Kind: trace.FromUnchanged, Path: part.AsPath(), At: at})
	case fetched && part == k.Primary.Status && (k.isForeign(x) || k.isForeign(y)):
		// It may be a snapshot that was not followed, such as one that is kept in a context.
		return s.Either().WithBoth(trace.Provenance{{Kind: trace.FromComparison, At: at}})
	case part != nil && fetched:
	case !composite(x) && !composite(y):
		return s.Equal(interp.Test{X: x, Y: y, At: at}).WithBoth(sym.Flowing(x, y))
	case fetched && k.holdsStatus(x) && k.holdsStatus(y):
		return s.Either().WithBoth(trace.Provenance{{Kind: trace.FromComparison, At: at}})
	default:
		return s.Either().WithBoth(sym.Flowing(x, y))
	}
	if part == k.Primary.Object {
		part, x, y = k.Primary.Status, x.Status(), y.Status()
	}
	o := s.Either()
	if !(assumption{k, o[0].State, at}).equal(part, x, y) {
		o[0].State = nil
	}
	return o.With(0, trace.Origin{Kind: trace.FromUnchanged, Path: &part.Path, At: at})
}

// isForeign reports whether the pass has not built a value, and that is no version of the primary's status.
func (k *Model) isForeign(v *sym.Value) bool {
	return v.Kind == sym.KindUnknown || v.Kind == sym.KindSymbol && k.versionOf(v) == nil
}

// holdsStatus reports whether a value is, or is a struct that holds, some part of the primary's status.
func (k *Model) holdsStatus(v *sym.Value) bool {
	return k.versionOf(v) != nil || slices.ContainsFunc(v.Fields, func(f sym.Field) bool { return k.holdsStatus(f.Value) })
}

// versionOf returns the part of the primary that a value is a version of, or nil.
func (k *Model) versionOf(v *sym.Value) *sym.Node {
	switch p, base, status := k.Primary, v.Base(), cmp.Or(v.Assigned("Status"), sym.Unknown); {
	case v.Kind == sym.KindList && v.List.Own:
		return p.Conditions
	case status.Kind == sym.KindStatus && status.Items[0].List.Own:
		return p.Conditions.Element(status.Text)
	case base == p.Object || p.Owns(base) && base.InStatus:
		return base
	}
	return nil
}

// An assumption learns from two versions of the status being equal. Its methods report whether they can be.
type assumption struct {
	k  *Model
	s  *interp.State
	at trace.Site
}

func (a assumption) equal(part *sym.Node, x, y *sym.Value) bool {
	s, p := a.s, a.k.Primary
	switch {
	case s.Same(x, y):
		return true
	case part.IsCondition():
		return a.conditions(part, x.Field("Status"), y.Field("Status"))
	case part == p.Conditions:
		return a.lists(s.AsList(x), s.AsList(y))
	case (x.Kind == sym.KindStruct || y.Kind == sym.KindStruct) && x.MayBeStruct() && y.MayBeStruct():
		names := sym.FieldNames(x, y)
		if x.Base() != y.Base() && p.Conditions.Under(part) {
			names = append(names, p.Conditions.Steps(part, nil)[0].Name)
		}
		return !slices.ContainsFunc(names, func(name string) bool { return !a.equal(part.Child(name), x.Field(name), y.Field(name)) })
	}
	if unchanged(s, part, true, a.at); y.Is(part) {
		x, y = y, x
	}
	if o := Of(s); part == p.Observed && x.Is(part) && s.Deref(y).Is(p.Generation) {
		if o.Observed == trace.Maybe {
			o.Observed = trace.Yes
		}
		return o.Observed == trace.Yes
	}
	if v, w := s.Resolve(x), s.Resolve(y); v.IsConstant() && w.IsConstant() && !v.SameConstant(w) {
		return false
	}
	if x.Is(part) && s.Part(StoredStatus(s), part).Is(part) {
		replaceStored(s, part, y, a.at)
	}
	return true
}

func (a assumption) lists(x, y *sym.List) bool {
	s, p := a.s, a.k.Primary
	if x.Open != y.Open {
		replaceStored(s, p.Conditions, StoredConditions(s).Opened().Value(), a.at)
	}
	names := sym.Types(x, y)
	if x.Base != y.Base && p.Ready != "" {
		names = append(names, p.Ready)
	}
	return !slices.ContainsFunc(names, func(name string) bool {
		c, d := s.Condition(x, name), s.Condition(y, name)
		return !sym.SameCondition(c, d) && (c.Flipped != d.Flipped || !a.entries(c, d))
	})
}

// conditions is for the statuses of a condition that a setter compares with its new value.
func (a assumption) conditions(part *sym.Node, old, status *sym.Value) bool {
	s, name := a.s, part.ConditionType()
	if old.Kind != sym.KindStatus {
		old, status = status, old
	}
	if !trace.IsConstantType(name) || old.Kind != sym.KindStatus {
		return true
	}
	want := s.StatesOf(status)
	if s.ElementStates(old)&want == 0 {
		return false
	}
	s.Narrow(old.Items[0], name, want)
	a.k.reconfirm(s, name, want)
	unchanged(s, part, true, a.at)
	return true
}

// entries is for two versions of one condition, of which the stored list may hold either.
func (a assumption) entries(c, d trace.Condition) bool {
	s, both := a.s, c.States()&d.States()
	if both == 0 {
		return false
	}
	unchanged(s, s.Primary.Conditions.Element(c.Type), true, a.at)
	stored := StoredConditions(s)
	if sym.SameCondition(stored.Get(c.Type), d) {
		c, d = d, c
	} else if !sym.SameCondition(stored.Get(c.Type), c) {
		return true
	}
	if c.Set == 0 {
		s.Narrow(stored.Value(), c.Type, both)
		if o := Of(s); d.Stamped == trace.Yes && o.Observed == trace.Maybe {
			o.Observed = trace.Yes // an earlier pass has given it this generation
		}
	}
	if d.Set&both != 0 {
		d.Set, d.Old = d.Set&both, d.Old&both
		replaceStored(s, s.Primary.Conditions, stored.With(d).Value(), a.at)
	}
	return true
}

// isLastOfEnum reports whether a constant is all that tests and the schema leave for a field, so that the default
// of a switch on that is never taken.
func isLastOfEnum(s *interp.State, n *sym.Node, c *sym.Value, program *ir.Program) bool {
	if c.Kind != sym.KindString || len(s.RuledOut(n)) == 0 {
		return false
	}
	values := program.Enum(n.Field).Allowed
	return slices.Contains(values, c.Text) && !s.Differs(n, c) &&
		!slices.ContainsFunc(values, func(v string) bool { return v != c.Text && !s.Differs(n, sym.String(v)) })
}

// maxConstants bounds the sets of constants that a path may have ruled out.
const maxConstants = 8

// recordRuleOut notes that a field of a status is not one of its type's constants. The state may be nil. A struct
// whose pointer a join has dropped may be part of a status too.
func (k *Model) recordRuleOut(s *interp.State, t interp.Test) {
	if n := t.X.Node; s != nil && n.Field != nil && (n.InStatus || n.Root.Vague) && t.Y.IsConstant() {
		all := k.Machine.Code.Program.Enum(n.Field).Declared
		if i := slices.Index(all, t.Y.Text); i >= 0 && len(all) > 1 && len(all) <= maxConstants {
			s.Record(t.At, trace.RuleOut{Field: n.Field.Key(), Index: i, Of: len(all)})
		}
	}
}
