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

// Stored implements [interp.Semantics].
func (k *Model) Stored(s *interp.State, at trace.Site, part *sym.Node, before, after *sym.Value) {
	if part == k.Primary.Object || k.Primary.Encloses(part) {
		Of(s).moved = true
	}
	editor{k, s, at, false}.compare(part, before, after)
}

// An editor works out which edits one assignment makes to a copy of the primary.
type editor struct {
	k  *Model
	s  *interp.State
	at trace.Site
	// carried is set below a part that is put back, or carried over to a fresh copy. That was edited
	// where it came from: latest.Status = w.Status.
	carried bool
}

// compare looks at a part before and after the assignment.
func (e editor) compare(part *sym.Node, before, after *sym.Value) {
	s, p := e.s, e.k.Primary
	switch {
	case s.Same(before, after):
	case part == p.Object:
		e.compare(p.Status, before.Status(), after.Status())
	case part == p.Conditions:
		e.conditions(s.AsList(before), s.AsList(after))
	case p.Encloses(part) && after.MayBeStruct() || after.Kind == sym.KindStruct && after.Node == part:
		if after.Base() == part {
			s.Record(e.at, trace.Restore{Part: &part.Path})
			e.carried, Of(s).undone = true, trace.Without(Of(s).undone, func(n *sym.Node) bool { return n.Under(part) })
		}
		e.fields(part, before, after)
	default:
		if p.Encloses(part) {
			s.Escape(e.at, "is given a status that is not followed")
		}
		e.field(part, s.Deref(after))
	}
}

// fields is compare for each field of a struct.
func (e editor) fields(part *sym.Node, before, after *sym.Value) {
	names, p := sym.FieldNames(before, after), e.k.Primary
	for _, tracked := range []*sym.Node{p.Conditions, p.Observed, p.ReadyField} {
		if tracked != part && tracked.Under(part) {
			names = append(names, tracked.Steps(part, nil)[0].Name)
		}
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		e.compare(part.Child(name), before.Field(name), after.Field(name))
	}
}

func (e editor) field(part *sym.Node, v *sym.Value) {
	k, s, p, o := e.k, e.s, e.k.Primary, Of(e.s)
	if v.Is(part) {
		if unchanged(s, part, false, e.at); part == p.Observed && o.GenerationAt != nil && !e.carried {
			o.GenerationAt = nil
			k.withhold(e.at, "the old generation is put back")
		}
		return
	}
	if v.Is(p.Generation) && p.Observed == nil && !model.NamesBacklog(part.Name) {
		k.GenerationField = cmp.Or(k.GenerationField, part)
	}
	if part == p.Observed {
		e.stamp(s.StampOf(v, &e.at), "")
	} else if !e.carried {
		e.nested(v, maxNesting)
	}
	constants := s.Resolve(v).Constants()
	store := trace.Store{
		Part:       &part.Path,
		MeansReady: slices.ContainsFunc(constants, (*sym.Value).MeansReady) || constants == nil && slices.Equal(part.Names(), p.Shape.Ready),
		Stored:     o.Stored != nil && s.Same(s.Deref(s.Part(StoredStatus(s), part)), v),
	}
	if part == p.ReadyField {
		store.Ready = s.ReadyFieldState(v)
		e.ready(store.Ready)
	} else if part == p.Observed && v.Is(p.Generation) {
		e.generation(cmp.Or(v.At, new(e.at)))
	}
	if !e.carried && store.MeansReady {
		k.raiseField(s, e.at, part, v)
	}
	if !e.carried {
		s.Record(e.at, trace.Assign{Part: &part.Path, Value: s.ExposeContent(s.Resolve(v))})
		if s.Record(e.at, store); part != p.Observed && store.Ready != trace.ReadyLowered && !store.Stored {
			e.edit(part)
		}
	}
}

// generation notes that observedGeneration is given the generation, as first assigned at a site.
func (e editor) generation(at *trace.Site) {
	s := e.s
	if Of(s).GenerationAt = at; e.carried {
		return
	}
	reach(s, e.at, trace.ToGeneration)
	var set trace.SetGeneration
	for d := range s.AllDecisions {
		if s.Handled(d) != nil {
			break
		} else if in := at.In(d.Branch.At.Context); in.IsValid() {
			set.Under = append(set.Under, trace.Control{Branch: d.Branch, Edge: d.Edge, Block: in.Block})
		}
	}
	s.Record(*at, set)
}

// ready notes an edit of the ready condition.
func (e editor) ready(state trace.ReadyState) {
	o := Of(e.s)
	if o.Ready = state; state != trace.ReadyLowered {
		o.LoweredAt = nil
	} else if o.LoweredAt == nil || !e.carried {
		o.LoweredAt = new(e.at)
	}
	if e.carried {
		return
	}
	states := ir.False | ir.Unknown
	if state == trace.ReadyRaised || state == trace.ReadyComputed {
		states, e.k.Raises = ir.True, trace.With(e.k.Raises, e.at)
		reach(e.s, e.at, trace.ToReady)
	}
	e.at.Mark(trace.EditsStatus)
	for call := range e.at.Stack {
		call.Context.ReadyStates |= states
	}
}

func (e editor) edit(part *sym.Node) {
	e.at.Mark(trace.EditsStatus)
	e.at.MarkEdited(&part.Path)
	o := Of(e.s)
	o.forget(part)
	o.edits = trace.With(o.edits, part)
}

func (e editor) conditions(before, after *sym.List) {
	k, s, p := e.k, e.s, e.k.Primary
	if after.Open && !before.Open || after.Base != nil && after.Base != p.Conditions && after.Base != before.Base && !s.IsForeign(after) {
		k.Conditions.Open = true
		e.at.Mark(trace.EditsStatus)
		s.Record(e.at, trace.SetUnknownCondition{})
	}
	reset, names := after.Base == nil && before.Base != nil, sym.Types(before, after)
	if reset && p.Ready != "" {
		names = trace.With(names, p.Ready)
	}
	for _, name := range names {
		c, isReady := after.Get(name), name == p.Ready
		if sym.SameCondition(c, before.Get(name)) && (!reset || !isReady) {
			continue
		} else if !trace.IsConstantType(name) {
			// It may be one that the code reads by a constant.
			k.Conditions.Open = true
			s.LearnExamined(p.Object)
			e.at.Mark(trace.EditsStatus)
			continue
		}
		part := p.Conditions.Element(name)
		if c.Set == 0 {
			unchanged(s, part, false, e.at)
			continue
		}
		set := trace.SetCondition{Part: &part.Path, Before: s.Condition(before, name), After: c, Carried: e.carried, Failing: failing(s)}
		set.Alone = !before.Open && before.Base != nil && !s.Differs(before.Base, sym.Zero) &&
			!slices.ContainsFunc(before.Entries, func(c trace.Condition) bool { return c.Type != name && c.States()&ir.Absent == 0 })
		if s.Record(e.at, set); !e.carried {
			e.summarize(set, reset)
			e.stamp(c.Stamp, name)
		}
		if isReady {
			e.ready(c.AsReady())
		}
		if isReady && c.AsReady() == trace.ReadyLowered {
			e.at.MarkEdited(&part.Path)
		} else if !e.carried && (c.Set != ir.Absent || c.Edited != nil) {
			e.edit(part)
		}
	}
}

// summarize adds a write to the summary. In a list that has been reset it is part of what that starts with.
func (e editor) summarize(set trace.SetCondition, reset bool) {
	all, c, was := &e.k.Conditions, set.After, set.Before.States()
	w := cmp.Or(all.Writes[c.Type], &trace.ConditionWrites{Part: set.Part})
	if all.Writes[c.Type] = w; c.Set != ir.Absent || !reset {
		w.States |= c.Set
	}
	if c.Set&ir.True != 0 && !c.Touched {
		w.Raise, w.Again = cmp.Or(w.Raise, e.at), w.Again || was&ir.True != 0
	}
	// A condition is initialized if it is made Unknown where it is missing, or whatever has happened:
	//
	//	if meta.FindStatusCondition(w.Status.Conditions, "Synced") == nil {
	//		setCondition(w, "Synced", metav1.ConditionUnknown)
	always := c.Type != e.k.Primary.Ready
	for d := range e.s.AllDecisions {
		always = always && !d.IsBody()
	}
	if c.Set == ir.Unknown && (was == ir.Absent || reset || always) && !set.Failing {
		all.Initial[c.Type] = true
	}
}

// unchanged notes that a part holds what it began with, or with stored what the server has.
func unchanged(s *interp.State, part *sym.Node, stored bool, at trace.Site) {
	s.Record(at, trace.Unchanged{Part: &part.Path, Stored: stored})
	Of(s).forget(part)
}

// setGeneration assigns observedGeneration, given the address of a copy of a part that contains it.
func setGeneration(s *interp.State, addr, whole *sym.Node, at trace.Site) {
	s.Store(addr.Mirror(whole, s.Primary.Observed), s.Primary.Generation.Symbol().WithSite(at), at)
}

func (k *Model) withhold(at trace.Site, how string) {
	if k.Withheld.Text == "" {
		k.Withheld = trace.Note{At: at.Place(), Text: how}
	}
}

// stamp records the value of an observed generation, if that is not known to be the generation.
func (e editor) stamp(stamp *trace.StampAt, condition string) {
	if stamp != nil && !e.carried && (stamp.Source != trace.OldGeneration || Of(e.s).Observed != trace.Yes) {
		what := stamp.Stamp
		what.Condition = condition
		e.s.Record(stamp.At, what)
	}
}

// maxNesting is how deep in a field of the status a list of conditions is looked for.
const maxNesting = 4

// nested records the conditions in a value that is put in a field of the status:
//
//	route.Status.Parents = append(route.Status.Parents, RouteParentStatus{Conditions: conditions})
func (e editor) nested(v *sym.Value, depth int) {
	if v.Kind == sym.KindPointer {
		v = e.s.Load(v.Node)
	}
	if v.Kind == sym.KindList && !v.List.Own {
		for _, c := range e.s.View(v).Entries {
			if c.Set&ir.Present != 0 && c.Literal != nil && trace.IsConstantType(c.Type) {
				e.s.Record(e.at, trace.SetNestedCondition{After: c})
				e.stamp(c.Stamp, c.Type)
			}
		}
	} else if depth > 0 && (v.Kind == sym.KindSlice || v.Kind == sym.KindStruct) {
		for _, item := range v.Items {
			e.nested(item, depth-1)
		}
		for _, f := range v.Fields {
			e.nested(f.Value, depth-1)
		}
	}
}
