package stalechild

import (
	"cmp"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// A claim is a condition of the primary that is made True, or a field that is made to say "ready". The zero
// claim is a "ready" that a function returns.
type claim struct {
	condition string
	field     *trace.Path
}

// A reliance is a part of another object's status on whose ground a claim is made.
type reliance struct {
	claim
	// from is the first read of it, and raise the first site that makes the claim.
	from  *trace.Origin
	raise trace.Site
	child identity
	// states are those that the part was in on any such path, if it is a condition, and unseen those on the
	// paths that tested nothing else of that object.
	states, unseen ir.States
	// asTrue is set if one site makes the claim both for an absent condition and for one that is True.
	asTrue bool
	sites  map[trace.Site]ir.States
	// before are the writes by which such a path had changed the other's spec, and after those by which it
	// went on to, and left the claim standing.
	before, after []trace.Site
	// doubtful are those writes before of which only the kind says that they are of this object.
	doubtful []trace.Site
}

func (x *reliance) object() *trace.Path { return x.from.Path.Root }

// A change is a write that may have changed the spec of another object.
type change struct {
	object *trace.Path
	identity
	at trace.Site
}

// A survey is what one reconciler relies on.
type survey struct {
	*trace.Reconciler
	names     map[*trace.Path]trace.Name
	reliances []*reliance
}

func surveyOf(r *trace.Reconciler) *survey {
	s := &survey{Reconciler: r}
	if !r.WritesStatus && !r.Escaped || !trace.Has[trace.Derive](&r.Trace) {
		return s
	}
	s.names = names(r)
	s.findEarlierChanges()
	s.findLaterChanges()
	s.reliances = slices.DeleteFunc(s.reliances, func(x *reliance) bool { return x.field == nil && r.Conditions.Writes[x.condition] == nil })
	return s
}

// surveyOfVerdict is surveyOf for a function that was run by itself.
func surveyOfVerdict(t *trace.Trace) *survey {
	s := &survey{Reconciler: &trace.Reconciler{Trace: *t}}
	s.names = names(s.Reconciler)
	s.findEarlierChanges()
	return s
}

// relianceOf returns the reliance that an event is part of.
func (s *survey) relianceOf(d trace.Derive, at trace.Site) *reliance {
	c := claim{d.Type, d.Field}
	for _, x := range s.reliances {
		if x.from.Path == d.From.Path && x.from.Text == d.From.Text && x.claim == c {
			return x
		}
	}
	x := &reliance{claim: c, from: d.From, raise: at, child: identity{d.Kind, s.nameOf(d.From.Path.Root)}, sites: map[trace.Site]ir.States{}}
	s.reliances = append(s.reliances, x)
	return x
}

// nameOf returns the name of an object. Those that a join stands for are versions of one.
func (s *survey) nameOf(object *trace.Path) trace.Name {
	name := s.names[object]
	for _, one := range object.OneOf {
		name = cmp.Or(name, s.names[one])
	}
	return name
}

// findEarlierChanges finds the reliances, with the writes that come before their claims.
func (s *survey) findEarlierChanges() {
	// The fold carries pointers, which cost far less to unite.
	interned := map[change]*change{}
	with := func(changes []*change, c change) []*change {
		if interned[c] == nil {
			interned[c] = new(c)
		}
		return trace.With(changes, interned[c])
	}
	trace.Fold(s.Reconciler, nil, func(changes []*change, e *trace.Event) []*change {
		switch what := e.What.(type) {
		case trace.Write:
			for _, object := range what.Changed {
				changes = with(changes, change{object, identity{what.Kind, what.Name}, e.At})
			}
		case trace.Unwritten:
			return trace.Without(changes, func(c *change) bool { return c.at == what.Step.At })
		case trace.Fetch:
			// The cache may not have caught up, and the child's controller certainly has not.
			if i := slices.IndexFunc(changes, func(c *change) bool { return slices.Contains(what.Aliases, c.object) }); i >= 0 {
				return with(changes, change{what.Object, changes[i].identity, changes[i].at})
			}
		case trace.Derive:
			s.relianceOf(what, e.At).add(what, e.At, changes)
		}
		return changes
	})
}

// add notes one more group of paths, with the changes that they have made.
func (x *reliance) add(d trace.Derive, at trace.Site, changes []*change) {
	const both = ir.Absent | ir.True
	if x.states |= d.States; d.Alone {
		x.unseen |= d.States
		x.sites[at] |= d.States
		x.asTrue = x.asTrue || x.sites[at]&both == both
	}
	for _, c := range changes {
		// In another turn of a loop the same variable holds another child.
		if x.isChangedBy(*c) && !c.at.LoopsTo(d.From.At) && d.States != ir.Absent {
			x.before = trace.With(x.before, c.at)
			if !x.is(c.object) && (c.name == trace.Name{} || x.child.name == trace.Name{}) && !slices.ContainsFunc(changes, func(other *change) bool { return other.at == c.at && x.is(other.object) }) {
				x.doubtful = trace.With(x.doubtful, c.at)
			}
		}
	}
}

// is reports whether the child is certainly some object.
func (x *reliance) is(object *trace.Path) bool {
	return object == x.object() || slices.Contains(x.object().OneOf, object)
}

func (x *reliance) isChangedBy(c change) bool { return x.is(c.object) || c.covers(x.child) }

// A standing is a claim that a path has made, with any write that has outdated it since.
type standing struct {
	*reliance
	outdated trace.Site
}

// findLaterChanges finds the writes that come after a claim of readiness which is then stored:
//
//	if child.Status.ReadyReplicas > 0 {
//		setCondition(w, "Ready", metav1.ConditionTrue)
//	}
//	child.Spec.Template = template
//	return r.Update(ctx, child)
func (s *survey) findLaterChanges() {
	exits := trace.Fold(s.Reconciler, nil, func(claims []standing, e *trace.Event) []standing {
		switch what := e.What.(type) {
		case trace.Derive:
			if x := s.relianceOf(what, e.At); s.saysReady(x.claim) && what.States != ir.Absent {
				return trace.With(claims, standing{reliance: x})
			}
		case trace.Write:
			for _, object := range what.Changed {
				for _, c := range claims {
					if c.isChangedBy(change{object, identity{what.Kind, what.Name}, e.At}) && c.raise.LeadsTo(e.At) {
						claims = trace.With(claims, standing{c.reliance, e.At})
					}
				}
			}
		case trace.Unwritten:
			return trace.Without(claims, func(c standing) bool { return c.outdated == what.Step.At })
		case trace.SetCondition:
			return trace.Without(claims, func(c standing) bool { return c.condition == what.After.Type && what.After.Set != ir.True })
		case trace.Store:
			return trace.Without(claims, func(c standing) bool { return c.field == what.Part && !what.MeansReady })
		case trace.Took:
			if what.Provenance.Kinds()&trace.FromLost != 0 {
				return nil // that may be the flag that keeps the claim and the write apart
			}
		}
		return claims
	})
	for exit, claims := range exits {
		for _, c := range claims {
			if c.outdated.IsValid() && exit.Judged() && exit.Wrote && (c.field != nil || exit.Condition(c.condition).Set&ir.True != 0) && !s.retests(c.raise, c.outdated) {
				c.after = trace.With(c.after, c.outdated)
			}
		}
	}
}

// choicesBetween returns the branches from one site to another that test neither an error nor another object's status.
func (s *survey) choicesBetween(from, to trace.Site) []*trace.Branch {
	return trace.Without(s.Branches, func(b *trace.Branch) bool {
		first, second := &b.Edges[0], &b.Edges[1]
		return b.TestsError || !first.Taken || !second.Taken || first.Always&second.Always&trace.FromOtherStatus != 0 ||
			!from.LeadsTo(b.At) || !b.At.LeadsTo(to) || !to.Within(b.At.Context)
	})
}

// retests reports whether a flag is tested both before a claim and between that and a write. The engine takes
// the two tests to be independent:
//
//	if ready && !differs { setCondition(w, "Ready", metav1.ConditionTrue) }
//	if differs { r.Update(ctx, child) }
func (s *survey) retests(raise, write trace.Site) bool {
	return slices.ContainsFunc(s.choicesBetween(raise, write), func(later *trace.Branch) bool {
		return slices.ContainsFunc(s.Branches, func(b *trace.Branch) bool {
			return b.At.Context == later.At.Context && b.At.LeadsTo(raise) && b.At.Instruction().Args[0] == later.At.Instruction().Args[0]
		})
	})
}

// saysReady reports whether a claim is, or feeds, the one that others wait for. Any other may be a milestone,
// which the next change of the child is meant to follow.
func (s *survey) saysReady(c claim) bool {
	return c.field != nil || c.condition == s.Ready || s.Conditions.FeedsReady(c.condition) || slices.Contains(model.ReadyConditions, c.condition)
}

// checks reports whether anything asks which spec the child's status describes, before a write or after it:
//
//	r.Update(ctx, deployment)
//	if deployment.Status.ObservedGeneration < deployment.Generation {
func (s *survey) checks(x *reliance, write trace.Site) (before, after bool) {
	for e, inspected := range trace.All[trace.Inspect](&s.Trace) {
		switch {
		case inspected.Kind != x.child.kind && inspected.Kind != "":
		case inspected.Object == nil:
			after = true
		case differ(s.nameOf(inspected.Object), x.child.name):
		case e.At.LeadsTo(write) && !write.LeadsTo(e.At):
			before = true
		default:
			after = true
		}
	}
	return before, after
}

// takesAbsentForReady reports whether the other's ready condition could be absent, although not False:
//
//	if !meta.IsStatusConditionFalse(child.Status.Conditions, "Ready") {
//		setCondition(w, "Ready", metav1.ConditionTrue)
//
// Code that makes the claim for an absent condition in a branch of its own means to.
func (x *reliance) takesAbsentForReady() bool {
	isReady := x.from.Text == "" || slices.Contains(model.ReadyConditions, x.from.Text)
	return isReady && x.states&ir.False == 0 && (x.asTrue || x.unseen == ir.AnyState&^ir.False)
}
