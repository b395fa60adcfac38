package exit

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// A doubt is something that a branch on a lost value can go round.
type doubt struct {
	what string
	// sites are where any path did it.
	sites []trace.Site
	// applies reports whether an exit would be blamed for the lack of it, and withdraw takes that claim back.
	applies  func(*trace.Exit) bool
	withdraw func(*trace.Exit)
	// skips reports whether an edge that goes round it counts, and settles whether an event makes up for that.
	skips   func(*trace.Event, trace.Took) bool
	settles func(*trace.Event) bool
}

// Withdraw takes back what exits claim only by way of a branch on a lost value, and returns the gaps that
// this leaves. The engine follows both arms of such a branch, but the program may have only one:
//
//	if changes > 0 {
//		err = r.Status().Update(ctx, w)
//
// It runs after the paths, as it takes knowing what the other arm did.
func (r *Run) Withdraw(found *trace.Reconciler) []trace.Gap {
	gaps := withdrawUndeclared(found)
	for _, d := range r.doubts() {
		round := map[trace.Control]bool{}
		guesses := func(e *trace.Event) bool {
			took, ok := e.What.(trace.Took)
			if !ok || took.Provenance.Kinds()&trace.FromLost == 0 || !d.skips(e, took) {
				return false
			}
			edge := trace.Control{Branch: took.Branch, Edge: took.Edge}
			if _, known := round[edge]; !known {
				round[edge] = passesUp(took, d.sites)
			}
			return round[edge]
		}
		doubted := func(e *trace.Exit) bool { return e.Tracked && d.applies(e) }
		if !slices.ContainsFunc(found.Exits, doubted) || !slices.ContainsFunc(found.Events, guesses) {
			continue
		}
		// Each path carries the site of its last guess, or the zero site.
		noGuess := []trace.Site{{}}
		for e, last := range trace.Fold(found, noGuess, func(last []trace.Site, e *trace.Event) []trace.Site {
			if guesses(e) {
				return []trace.Site{e.At}
			} else if d.settles(e) {
				return noGuess
			}
			return last
		}) {
			if doubted(e) && len(last) > 0 && !slices.ContainsFunc(last, func(guess trace.Site) bool { return !guess.IsValid() || leavesFor(e, guess) }) {
				d.withdraw(e)
				gaps = trace.With(gaps, trace.Gap{Kind: trace.GapLostValue, Note: trace.Note{At: last[0].Place(), Text: "a value that is not followed decides whether " + d.what}})
			}
		}
	}
	return gaps
}

func (r *Run) doubts() []doubt {
	var writes, lowerings, generations []trace.Site
	for _, e := range r.Machine.Trace.Events {
		switch e.What.(type) {
		case trace.WriteStatus:
			writes = append(writes, e.At)
		case trace.SetGeneration:
			generations = append(generations, e.At)
		}
		if lowers(e, r.Primary.Ready) || trace.Is[trace.AppendCondition](e) {
			lowerings = append(lowerings, e.At)
		}
	}
	never := func(*trace.Event) bool { return false }
	// A branch that returns is an exit in its own right, and is judged as that.
	goesRound := func(e *trace.Event, took trace.Took) bool {
		return took.IsGuess() && (took.Branch.Rejoins() || e.At.Context.IsSetter())
	}
	return []doubt{{
		what: "the status is written", sites: writes,
		applies:  func(e *trace.Exit) bool { return e.Memory != e.Stored || r.unsaved[e] },
		withdraw: func(e *trace.Exit) { e.Compared, e.Stored = true, unknownWhereKept(e.Stored) },
		// A count of the changes may depend on another object's status, and still be no input.
		skips: func(e *trace.Event, took trace.Took) bool {
			return e.Unsaved && (took.IsGuess() || took.Branch.Rejoins())
		},
		// A patch does not make up for it, as its base may have the edits.
		settles: func(e *trace.Event) bool {
			write, ok := e.What.(trace.WriteStatus)
			return ok && write.Patch == nil
		},
	}, {
		what: "the ready condition is lowered", sites: lowerings,
		applies:  func(e *trace.Exit) bool { return e.Memory.Ready == trace.ReadyInherited && e.Class != trace.Done },
		withdraw: func(e *trace.Exit) { e.Memory.Ready, e.Stored.Ready = trace.ReadyUnknown, trace.ReadyUnknown },
		skips:    func(e *trace.Event, took trace.Took) bool { return goesRound(e, took) && !passesUpSteps(took) },
		settles:  never,
	}, {
		what: "the generation is recorded", sites: generations,
		applies: func(e *trace.Exit) bool { return e.Memory.Generation == trace.GenerationOld },
		withdraw: func(e *trace.Exit) {
			e.Memory.Generation, e.Stored.Generation = trace.GenerationUnknown, trace.GenerationUnknown
		},
		skips: goesRound, settles: never,
	}}
}

// passesUp reports whether the edge that was not taken alone leads to one of some sites. If the one taken
// returns, the other must get there without more work. Otherwise the branch is about that work:
//
//	if len(free) < needed {
//		return ctrl.Result{RequeueAfter: time.Minute}, nil
//	}
//	err := r.schedule(ctx, w, free)
func passesUp(took trace.Took, sites []trace.Site) bool {
	b, other := took.Branch, 1-took.Edge
	ctx, blocks, rejoins := b.At.Context, b.Exclusive(other), b.Rejoins()
	return slices.ContainsFunc(sites, func(at trace.Site) bool {
		in := at.In(ctx)
		return in.IsValid() && slices.Contains(blocks, in.Block) && (rejoins || !slices.ContainsFunc(blocks, func(block int32) bool {
			return block < in.Block && ctx.Blocks[block].Did&trace.Works != 0 && ctx.Flow.Reaches(block, in.Block)
		}))
	})
}

// unknownWhereKept gives up what is known of the parts that a type has.
func unknownWhereKept(s trace.Status) trace.Status {
	if s.Generation != trace.GenerationNone {
		s.Generation = trace.GenerationUnknown
	}
	if s.Ready != trace.ReadyNone {
		s.Ready = trace.ReadyUnknown
	}
	return s
}

// passesUpSteps reports whether the other arm of a branch has steps of its own. What it lowers is then about
// those, and not about the failure that these paths come to:
//
//	if len(stale) > 0 {
//		if err := r.prune(ctx, stale); err != nil {
//			setCondition(w, "Ready", metav1.ConditionFalse)
func passesUpSteps(took trace.Took) bool {
	return took.Branch.DidOn(1-took.Edge)&(trace.Works|trace.LooksUp) != 0
}

// leavesFor reports whether a branch is the one at which an exit fails or waits. Code does not handle what
// cannot happen, so that edge is no guess:
//
//	if missing := countMissing(reply); missing > 0 {
//		return ctrl.Result{}, errors.New("not all are there yet")
func leavesFor(e *trace.Exit, branch trace.Site) bool {
	why := e.Reason
	if why == nil || e.Class != trace.Failure && e.Class != trace.Waiting || why.Step != nil && !branch.LeadsTo(why.Step.At) {
		return false
	}
	b, ret := branch.Context.Blocks[branch.Block].Branch, why.First.In(branch.Context)
	return b != nil && ret.IsValid() && !b.Rejoins() && slices.ContainsFunc([]int{0, 1}, func(edge int) bool {
		return b.IsBody(edge) && branch.Context.Flow.Dominates(b.Target(edge), ret.Block)
	})
}
