package kube

import (
	"cmp"

	"github.com/reconcilelint/reconcilelint/internal/engine/interp"
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// An Object is what a group of paths has done to the primary. Paths are joined only if theirs agree in
// everything but sites and what merely may hold.
type Object struct {
	// Stored is the primary as the API server has it, or nil before it is fetched.
	Stored *sym.Value
	// Observed says whether the pass began with observedGeneration current.
	Observed trace.Truth
	Deleting trace.Truth
	Exempt   trace.Exemption

	// GenerationAt and LoweredAt are the latest such edits of any copy; nil once taken back.
	GenerationAt, LoweredAt *trace.Site
	// Ready is what the latest edit of any copy made the ready condition, or "".
	Ready   trace.ReadyState
	WriteAt *trace.Site
	// Changed is set once a write has stored something new.
	Changed bool
	// ConfirmedAt is where the ready condition was found True by a comparison with a value that is no literal.
	ConfirmedAt trace.Site
	// Reconfirmed is as in [trace.Exit].
	Reconfirmed bool
	// Requeued is set once the pass has put its own key on a queue.
	Requeued bool

	// edits are the parts that may differ from what is stored, and undone those of them that a reply has
	// overwritten. A join of a path with some undone and one without would blur which has the edit.
	edits, undone []*sym.Node
	// sent holds GenerationAt and LoweredAt as they were at the latest status write.
	sent struct{ generation, lowering *trace.Site }
	// moved is set once the conditions of some copy may be in another array than shallow copies of it.
	moved bool
	// applied is the latest server-side apply of the status, if the paths agree on it.
	applied *application
}

// A Pass is an [interp.Pass] that has an Object.
type Pass interface {
	interp.Pass
	Primary() *Object
	// Failing reports whether the paths are on their way out for a failure or a wait.
	Failing() bool
	// Reached is told that they have reached a goal.
	Reached(at trace.Site, goal trace.Goal)
}

// Of returns what a state has done to the primary.
func Of(s *interp.State) *Object { return s.Pass.(Pass).Primary() }

// failing reports whether a path is handling a failure or a wait.
func failing(s *interp.State) bool { return s.Pass.(Pass).Failing() || s.HandlesFailure() }

// Primary implements [Pass].
func (o *Object) Primary() *Object { return o }

// Failing implements [Pass].
func (o *Object) Failing() bool { return false }

// Reached implements [Pass].
func (o *Object) Reached(trace.Site, trace.Goal) {}

// Fork implements [interp.Pass].
func (o *Object) Fork() interp.Pass { return new(*o) }

// Exemption returns why no status is asked of the paths, if that is so.
func (o *Object) Exemption() trace.Exemption {
	if o.Deleting == trace.Yes && o.Exempt == trace.NotExempt {
		return trace.Deleting
	}
	return o.Exempt
}

// Knowledge implements [interp.Pass].
func (o *Object) Knowledge() trace.Knowledge {
	return trace.Knowledge{
		Exempt: o.Exemption() != trace.NotExempt, Deleting: o.Deleting == trace.Yes, Observed: o.Observed == trace.Yes,
		Unsaved: len(o.edits) > 0 || o.GenerationAt != o.sent.generation || o.LoweredAt != o.sent.lowering,
	}
}

// Key implements [interp.Pass].
func (o *Object) Key(s *interp.State, k *sym.Keyer, _ bool) sym.Hash {
	if k.Exempt {
		return sym.UpTo(sym.Coarse, sym.Bit(o.Stored != nil)+sym.HashText(string(o.Exemption())))
	}
	// What branches have shown of the ready condition counts for as long as the pass leaves that alone.
	p, notReady, reason := &s.Primary, false, ""
	if p.ReadyElement != nil && o.Ready == "" {
		notReady, reason = s.BeganIn(p.ReadyElement)&ir.True == 0, s.Resolve(p.ReadyElement.Child("Reason").Symbol()).Text
	} else if p.ReadyField != nil && o.Ready == "" {
		notReady = s.ReadyFieldState(p.ReadyField.Symbol()) == trace.ReadyNotTrue
	}
	h := sym.UpTo(sym.Coarse, sym.HashText(reason)+sym.Bits(
		o.Stored != nil, o.Observed == trace.Yes && p.Observed != nil, o.Changed && p.Observed != nil,
		o.GenerationAt != nil, o.LoweredAt != nil, o.Ready != "", o.Reconfirmed, notReady, len(o.undone) > 0, o.Requeued,
	))
	if o.Stored != nil {
		h.Add(1, k.Object(o.Stored))
	}
	return h
}

// Join implements [interp.Pass].
func (o *Object) Join(j *sym.Joiner, pass interp.Pass) {
	other := pass.(Pass).Primary()
	if o.Stored != nil && other.Stored != nil {
		o.Stored = j.Value(o.Stored, other.Stored)
	}
	o.Observed, o.Deleting = sym.JoinTruths(o.Observed, other.Observed), sym.JoinTruths(o.Deleting, other.Deleting)
	o.WriteAt, o.ConfirmedAt, o.Changed = cmp.Or(o.WriteAt, other.WriteAt), cmp.Or(o.ConfirmedAt, other.ConfirmedAt), o.Changed || other.Changed
	o.edits, o.undone = trace.Union(o.edits, other.edits), trace.Union(o.undone, other.undone)
	if o.moved = o.moved && other.moved; o.applied != other.applied {
		o.applied = nil
	}
}

// forget drops the edits of a part, and of all below it.
func (o *Object) forget(part *sym.Node) {
	under := func(n *sym.Node) bool { return n.Under(part) }
	o.edits, o.undone = trace.Without(o.edits, under), trace.Without(o.undone, under)
}

// StoredStatus returns the status that the API server has. The primary must have been fetched.
func StoredStatus(s *interp.State) *sym.Value { return Of(s).Stored.Status() }

// StoredConditions returns the conditions in that status.
func StoredConditions(s *interp.State) *sym.List {
	return s.AsList(s.Part(StoredStatus(s), s.Primary.Conditions))
}

// StoredGeneration returns the state of observedGeneration in that status.
func StoredGeneration(s *interp.State) trace.Generation {
	p := &s.Primary
	if p.Observed == nil {
		return trace.GenerationNone
	}
	switch v := s.Deref(s.Part(StoredStatus(s), p.Observed)); {
	case Of(s).Observed == trace.Yes && (v.Is(p.Observed) || v.Is(p.Generation)):
		return trace.GenerationCurrent
	case v.Is(p.Observed), v.IsZero():
		return trace.GenerationOld
	case v.Is(p.Generation):
		return trace.GenerationSet
	}
	return trace.GenerationUnknown
}

// replaceStored notes what a part of the stored primary must be.
func replaceStored(s *interp.State, part *sym.Node, v *sym.Value, at trace.Site) {
	Of(s).Stored = s.Replace(Of(s).Stored, part, v, s.Edit(at))
}

// statusAt returns the status of the object at an address.
func statusAt(s *interp.State, object *sym.Node) *sym.Value {
	status := s.Load(object.Status())
	if status.Kind == sym.KindPointer {
		return s.Load(status.Node)
	}
	return status
}

// reach notes that a path has reached a goal.
func reach(s *interp.State, at trace.Site, goal trace.Goal) {
	if o := Of(s); o.Exempt != trace.NotFetched && o.Deleting != trace.Yes {
		at.Mark(goal.Action())
		markOnward(&s.Frame, at, goal.Action())
	}
	if o := Of(s); goal == trace.ToWrite {
		o.sent.generation, o.sent.lowering = o.GenerationAt, o.LoweredAt
	}
	s.Pass.(Pass).Reached(at, goal)
}

// markOnward notes a goal at a site and at the calls that led there, up to the first function that is
// handling a failure. Such a function mostly leaves, and takes its callers with it.
func markOnward(f *interp.Frame, at trace.Site, did trace.Action) {
	for ; at.IsValid() && f != nil && !at.IsDefer(); f, at = f.Caller, at.Context.Caller {
		at.Context.Blocks[at.Block].Onward |= did
		for d := range f.Decisions.Outwards {
			if d.Failed() != nil && d.IsBody() {
				return
			}
		}
	}
}
