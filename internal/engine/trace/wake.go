package trace

import (
	"time"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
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
		if c.Sees(w) != No {
			return Wake{By: WokenByWatch, Kind: w.Kind}
		}
	}
	switch {
	case len(waits) > 0 && !waits[0].Created:
		return none
	case e.Class == Waiting && len(waits) == 0:
		if why := e.Reason; why != nil && why.Ground == WroteChild && len(c.On(why.Child)) > 0 {
			return Wake{By: WokenByWatch, Kind: why.Child}
		}
		return Wake{By: WokenByUnknown}
	case e.Class != Failure && e.Class != Waiting && (e.Exempt == Deleting || own&^StatusChange == 0):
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

// Sees says whether one of the watches that are listed passes the event that ends a wait.
func (c *Controller) Sees(wait Wait) Truth {
	truth := No
	for _, w := range c.On(wait.Kind) {
		if passing := w.Updates.Passing(StatusChange); wait.Missing || passing == Yes {
			return Yes
		} else if passing == Maybe {
			truth = Maybe
		}
	}
	return truth
}

// ownUpdates returns what each exit may have changed in the primary on the API server. Beyond the status, only paths
// that do no other work count. A plain write that follows no edit that is recorded is taken for one of the finalizers.
func (r *Reconciler) ownUpdates() map[*Exit]Changes {
	type state struct{ edited, stored Changes }
	updates := map[*Exit]Changes{}
	for exit, states := range Fold(r, []state{{}}, func(states []state, e *Event) []state {
		switch e.What.(type) {
		case Write, Work:
			return nil
		}
		edit, edits := e.What.(EditObject)
		write, writes := e.What.(Outdate)
		if !edits && !writes {
			return states
		}
		var next []state
		for _, s := range states {
			if s.edited |= edit.Change; write.Rest && s.edited == 0 {
				s.stored |= FinalizerChange
			} else if write.Rest {
				s.stored |= s.edited
			}
			next = With(next, s)
		}
		return next
	}) {
		for _, s := range states {
			updates[exit] |= s.stored
		}
		if exit.Changed {
			updates[exit] |= StatusChange
		}
	}
	return updates
}
