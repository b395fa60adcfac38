package trace

import (
	"cmp"
	"slices"
	"time"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
)

// A Waker is what starts the next pass for an object. The values are published in JSON.
type Waker string

// The wakers. The resync, which comes after hours, is none.
const (
	WokenByBackoff Waker = Waker(Backoff)
	WokenByDelay   Waker = Waker(AfterDelay)
	WokenByRequeue Waker = Waker(AtOnce)
	WokenByWatch   Waker = "watch"
	WokenByNothing Waker = Waker(NoRetry)
	WokenByUnknown Waker = "unknown"
)

// A Wake says what brings the pass that an exit needs next.
type Wake struct {
	By Waker
	// Delay is set for a delay that is a constant.
	Delay time.Duration
	// Kind is that of the watch. It is empty for an exit that waits for nothing, which any watch follows up.
	Kind ir.TypeName
}

// Wakes returns the wake of each exit of a reconciler.
func (p *Package) Wakes(r *Reconciler) map[*Exit]Wake {
	wakes, controllers := map[*Exit]Wake{}, p.ControllersOf(r)
	for i, c := range controllers {
		controllers[i] = p.withoutUncontrolled(c)
	}
	var waits map[*Exit][]Wait
	var updates map[*Exit]Changes
	if len(controllers) > 0 {
		waits, updates = r.Waits(), r.ownUpdates()
	}
	for _, e := range r.Exits {
		wake := Wake{By: WokenByUnknown}
		if e.Retry.Asked() {
			wake = Wake{By: Waker(e.Retry.Kind), Delay: e.Retry.Delay}
		}
		for i := 0; e.Retry.Never() && i < len(controllers); i++ {
			one := controllers[i].wake(r, e, waits[e], updates[e])
			if i > 0 && one != wake {
				wake = Wake{By: WokenByUnknown}
				break
			}
			wake = one
		}
		wakes[e] = wake
	}
	return wakes
}

// wake is the wake of an exit that asks for no retry, given what it waits for and what it may have changed in the primary.
func (c *Controller) wake(r *Reconciler, e *Exit, waits []Wait, own Changes) Wake {
	primary, none := ir.TypeName(r.Primary), Wake{By: WokenByNothing}
	if !c.AllSeen() || c.Wraps(r) || e.Unknown {
		none.By = WokenByUnknown
	}
	for _, w := range waits {
		if kind := c.Ending(w); kind != "" {
			return Wake{By: WokenByWatch, Kind: kind}
		}
	}
	switch {
	case len(waits) > 0 && (!waits[0].Created || own == 0):
		return none
	case len(waits) > 0:
	case e.Class == Waiting:
		if why := e.Reason; why != nil && why.Ground == WroteChild && len(c.On(why.Child)) > 0 {
			return Wake{By: WokenByWatch, Kind: why.Child}
		}
		return Wake{By: WokenByUnknown}
	case e.Exempt == Race, e.Class != Failure && (e.Exempt == Deleting || own&^StatusChange == 0):
		return Wake{By: WokenByWatch}
	case own == 0:
		return none
	}
	switch c.WakesItself(primary, own) {
	case Yes:
		return Wake{By: WokenByWatch, Kind: primary}
	case No:
		return none
	}
	return Wake{By: WokenByUnknown}
}

// Ending returns the kind of a watch that may pass an event when a wait ends, or "" if none of those listed does.
// That is the awaited kind itself, or one whose status changes along with it.
func (c *Controller) Ending(wait Wait) ir.TypeName {
	passesStatus := func(w Watch) bool { return w.Updates.Passing(StatusChange) != No }
	if on := c.On(wait.Kind); len(on) > 0 && (wait.Missing || slices.ContainsFunc(on, passesStatus)) {
		return wait.Kind
	}
	// A built-in object whose name is derived from the primary's may be made for a child, as a Certificate's Secret is.
	mayBeGrandchild := model.IsBuiltIn(wait.Kind) && !wait.Created && wait.Name.Source != InputName && wait.Name.Source != ConstantName
	for _, w := range c.Watches {
		makesObjects := !model.IsBuiltIn(w.Kind) || wait.Missing && w.Kind.Short() == "Job"
		if !w.Primary && passesStatus(w) && (model.ChangesWith(w.Kind, wait.Kind) || mayBeGrandchild && makesObjects) {
			return w.Kind
		}
	}
	return ""
}

// ownUpdates returns what each exit may have changed in the primary on the API server. Beyond the status, only paths
// that stop for it and do no other work count. A plain write after no recorded edit is taken for one of the finalizers.
func (r *Reconciler) ownUpdates() map[*Exit]Changes {
	type state struct {
		edited, stored Changes
		stops          bool
	}
	updates, stopsAt := map[*Exit]Changes{}, map[Site]bool{}
	edits := map[Site]bool{}
	for e := range All[EditObject](&r.Trace) {
		edits[e.At] = true
	}
	for e := range All[Return](&r.Trace) {
		if _, known := stopsAt[e.At]; !known && e.At.Context.EndsPass() {
			stopsAt[e.At] = leavesForEdit(e.At, edits)
		}
	}
	for exit, states := range Fold(r, []state{{}}, func(states []state, e *Event) []state {
		var step func(*state)
		switch what := e.What.(type) {
		case Write, Work:
			return nil
		case EditObject:
			step = func(s *state) { s.edited |= what.Change }
		case Outdate:
			if what.Rest {
				step = func(s *state) { s.stored |= cmp.Or(s.edited, FinalizerChange) }
			}
		case Return:
			if stopsAt[e.At] {
				step = func(s *state) { s.stops = true }
			}
		}
		if step == nil {
			return states
		}
		var next []state
		for _, s := range states {
			step(&s)
			next = With(next, s)
		}
		return next
	}) {
		for _, s := range states {
			if s.stops {
				updates[exit] |= s.stored
			}
		}
		if exit.Changed {
			updates[exit] |= StatusChange
		}
	}
	return updates
}

// leavesForEdit reports whether a return is in the body of a branch that tests the finalizers or edits the primary.
func leavesForEdit(ret Site, edits map[Site]bool) bool {
	for _, block := range ret.Context.Blocks {
		b := block.Branch
		if b == nil {
			continue
		}
		for edge := range b.Edges {
			if !b.IsBody(edge) || !ret.Context.Flow.Dominates(b.Target(edge), ret.Block) {
				continue
			}
			if b.Edges[edge].Provenance.Kinds()&FromFinalizers != 0 {
				return true
			}
			for edit := range edits {
				if call := edit.In(ret.Context); call.IsValid() && (b.Controls(edge, call) || slices.Contains(b.At.Inputs(), call)) {
					return true
				}
			}
		}
	}
	return false
}
