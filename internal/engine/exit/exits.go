package exit

import (
	"cmp"
	"go/token"
	"maps"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/interp"
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/kube"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// A Run is a reconciler that has been run to the end.
type Run struct {
	*Classifier
	// ends are the states that left it, one for each cause.
	ends []*interp.State
	// Undecided is set if a limit kept it from choosing a ready condition.
	Undecided bool
	// unsaved holds the exits at which edits may be left in memory.
	unsaved   map[*trace.Exit]bool
	retries   map[*interp.State]trace.Retry
	handovers map[*sym.Node][]handover
}

// Finish takes the states that left the reconciler.
func (c *Classifier) Finish(ends []*interp.State) *Run {
	for _, s := range ends {
		for _, other := range of(s).others {
			apart := s.Fork()
			of(apart).cause, of(apart).others, ends = other, nil, append(ends, apart)
		}
	}
	c.findParts()
	return &Run{Classifier: c, ends: ends, unsaved: map[*trace.Exit]bool{}, handovers: map[*sym.Node][]handover{}}
}

// tracked reports whether the status has been followed on some paths.
func tracked(s *interp.State) bool { return of(s).Stored != nil && !s.Exempt() }

// Exits describes the states that left the reconciler.
func (r *Run) Exits(guards []Guard) []*trace.Exit {
	exits := make([]*trace.Exit, len(r.ends))
	written := slices.Sorted(maps.Keys(r.Conditions.Writes))
	for i, s := range r.ends {
		exits[i] = r.describe(s, guards)
		if r.unsaved[exits[i]] = of(s).Knowledge().Unsaved; of(s).Stored != nil {
			stored := kube.StoredConditions(s)
			for _, name := range trace.Union(written, sym.Types(stored, stored)) {
				exits[i].Conditions = append(exits[i].Conditions, s.Condition(stored, name))
			}
		}
	}
	slices.SortStableFunc(exits, func(a, b *trace.Exit) int { return cmp.Or(a.At.Compare(b.At), a.Cause.At.Compare(b.Cause.At)) })
	return exits
}

func (r *Run) describe(s *interp.State, guards []Guard) *trace.Exit {
	p, own, results := of(s), s.Returned.Place(), []*sym.Value{cmp.Or(s.Result, sym.Zero)}
	if results[0].Kind == sym.KindTuple {
		results = results[0].Items
	}
	unknown := trace.Status{Generation: trace.GenerationUnknown, Ready: trace.ReadyUnknown}
	last, err := results[len(results)-1], returnedError(s, results)
	e := &trace.Exit{
		At: own, Return: own, GenerationReturn: own, ReadyReturn: own, Last: s.Last, Class: trace.Done, Exempt: p.Exemption(),
		Retried: p.Requeued || requeues(s, results), Clean: last.IsZero() || last.Kind == sym.KindError && last.Err.Signal,
		Unknown: s.Escaped, Compared: s.Compared, Wrote: p.WriteAt != nil, Tracked: tracked(s), Stored: unknown, Memory: unknown,
	}
	e.Final = !e.Retried && !slices.ContainsFunc(results, func(v *sym.Value) bool { return v.Kind == sym.KindUnknown || v.Base() != nil })
	if e.Retry = r.retries[s]; p.Stored == nil {
		e.Exempt = trace.NotFetched
	}
	switch {
	case e.Tracked:
		r.describeStatus(e, s)
		if p.cause != nil {
			why := p.cause.Reason
			if r.rests(s, e) {
				why.Class, why.Ground = trace.Done, trace.Steady
			}
			r.explain(e, &why, guards)
		}
		e.Recognized = s.Matched && err == nil
		// An error that the code recognizes and then drops is its way to say "nothing to do":
		//
		//	if errors.Is(err, errSkip) { return ctrl.Result{}, nil }
		if p.cause != nil && p.cause.Step != nil && s.Matched && (s.MatchedLate || !e.Retried) && err == nil && p.LoweredAt == nil && s.Except(trace.RecognizedError, p.cause.Step.At) {
			e.Class = trace.Skip
		}
	case err != nil:
		e.Class = trace.Failure
	case e.Exempt != trace.NotExempt:
		e.Class = trace.Skip
	}
	return e
}

func (r *Run) describeStatus(e *trace.Exit, s *interp.State) {
	p, ready := of(s), r.Primary.Ready
	e.Stored = trace.Status{Generation: kube.StoredGeneration(s), Ready: r.storedReady(s)}
	if e.Stored.Ready == trace.ReadyInherited && r.beganUnready(s) {
		e.Stored.Ready = trace.ReadyNotTrue
	}
	e.Memory, e.Changed, e.Reconfirmed, e.Mixed = e.Stored, p.Changed, p.Reconfirmed, p.mixed || p.blurred
	if set := p.GenerationAt; set != nil {
		e.Memory.Generation, e.SetGeneration, e.Base = trace.GenerationSet, set.Place(), r.PatchBases[*set].Place()
	}
	// A ready condition that was computed from inherited ones is no fresher in memory.
	recomputed := e.Stored.Ready == trace.ReadyInherited && r.Primary.ReadyField == nil && kube.StoredConditions(s).Get(ready).Set != 0
	if p.Ready != "" && e.Stored.Ready != trace.ReadyNone && (!recomputed || p.Ready == trace.ReadyLowered) {
		e.Memory.Ready = p.Ready
	}
	if p.LoweredAt != nil {
		e.Lowering, e.LoweringSite = p.LoweredAt.PlaceAbout(ready), *p.LoweredAt
	}
	if write := p.WriteAt; write != nil {
		gaveUp := cmp.Or(p.cause, &cause{}).GaveUp
		after := func(goal trace.Goal) bool {
			return write.Follows(cmp.Or(gaveUp[goal], gaveUp[trace.ToWrite], s.Returned))
		}
		e.Write, e.WroteAfter = write.Place(), after(trace.ToGeneration) && after(trace.ToReady)
	}
	if element := r.Primary.ReadyElement; element != nil {
		reason := element.Child("Reason")
		if e.NotReasons = s.RuledOut(reason); s.Resolve(reason.Symbol()).Kind == sym.KindString {
			e.OldReason = s.Resolve(reason.Symbol()).Text
		}
	}
}

// storedReady returns the state of the ready condition on the API server.
func (r *Run) storedReady(s *interp.State) trace.ReadyState {
	p, l := r.Primary, kube.StoredConditions(s)
	switch {
	case p.ReadyField != nil:
		return s.ReadyFieldState(s.Part(kube.StoredStatus(s), p.ReadyField))
	case p.Ready == "":
		return trace.ReadyNone
	case l.Open && !l.Get(p.Ready).Since:
		return trace.ReadyUnknown
	}
	ready := s.Condition(l, p.Ready)
	// A library keeps the ready condition of a set in step, so it is not True if a dependent is not.
	for name := range r.Conditions.Declared {
		if p.Ready == r.DeclaredReady && s.States(l, name)&ir.True == 0 && ready.AsReady() != trace.ReadyLowered {
			return trace.ReadyNotTrue
		}
	}
	if ready.Set&ir.True == 0 || l.Base == nil || l.Open || of(s).mixed || of(s).blurred {
		return ready.AsReady()
	}
	// It is no fresher than an input that is left from an earlier pass, or that is Unknown and was outranked,
	// although other paths make that True.
	for name, w := range r.Conditions.Writes {
		isInput := name != p.Ready && (slices.Contains(ready.Inputs, name) || slices.Contains(ready.Inputs, trace.AnyType))
		if c := s.Condition(l, name); isInput && w.States&ir.True != 0 && c.Set&^ir.Unknown == 0 &&
			(c.Old&ir.True != 0 || c.States() == ir.Unknown && slices.Contains(ready.Inputs, name)) {
			return trace.ReadyInherited
		}
	}
	return ready.AsReady()
}

func (r *Run) explain(e *trace.Exit, why *trace.Reason, guards []Guard) {
	first := func(returns [trace.Goals]trace.Site, goals ...trace.Goal) trace.Place {
		for _, goal := range goals {
			if returns[goal].IsValid() {
				return returns[goal].PlaceOfReturn()
			}
		}
		return e.Return
	}
	places := func(goal trace.Goal) (ret, relay trace.Place) {
		if ret, relay = first(why.GaveUp, goal, trace.ToWrite), first(why.FailedOf, goal, trace.ToWrite); relay == ret {
			return ret, trace.Place{}
		}
		return ret, relay
	}
	e.Reason, e.Class, e.Exempt, e.Cause = why, why.Class, why.Exempt, trace.Note{At: why.At.Place(), Text: words(why)}
	e.GenerationReturn, e.GenerationRelay = places(trace.ToGeneration)
	e.ReadyReturn, e.ReadyRelay = places(trace.ToReady)
	e.At = first(why.GaveUp, trace.ToReady, trace.ToGeneration, trace.ToWrite)
	if ret := r.leftSteps(why); ret.IsValid() && ret.Place() != e.Return {
		e.ReadyReturn, e.ReadyRelay, e.At = ret.Place(), e.ReadyReturn, ret.Place()
	}
	e.At.Beyond = token.Position{}
	if why.Step != nil {
		// Until the owner has been read, the pass does not know whether it may touch the object:
		//
		//	cluster, err := util.GetOwnerCluster(ctx, r.Client, m.ObjectMeta)
		//	...
		//	if annotations.IsPaused(cluster, m) {
		if e.Step = why.Step.Name; e.Exempt == trace.NotExempt && slices.ContainsFunc(r.PauseChecks, why.Step.At.LeadsTo) && r.Machine.Trace.Except(trace.BeforePauseCheck, why.Step.At) {
			e.Exempt = trace.Housekeeping
		}
	}
	for _, g := range guards {
		if in := why.At.In(g.ctx); in.IsValid() && slices.Contains(g.blocks, in.Block) {
			e.Guard = g.Guard
		}
	}
}

// leftSteps returns the return of a helper that gives up making some step's condition True, if it is a deferred
// call that sums those up in the ready condition. It returns the zero site otherwise.
//
//	defer func() {
//		if allTrue(w) {
//			setCondition(w, "Ready", metav1.ConditionTrue)
//	...
//	return r.reconcileNormal(ctx, w)
func (r *Run) leftSteps(why *trace.Reason) trace.Site {
	ret := why.First
	if why.GaveUp[trace.ToReady].IsValid() || why.GaveUp[trace.ToWrite].IsValid() || !ret.IsValid() || !ret.Context.IsOwn() || !why.At.Within(ret.Context) ||
		!slices.ContainsFunc(r.Raises, func(at trace.Site) bool { return at.Context.Deferred }) {
		return trace.Site{}
	}
	for name, w := range r.Conditions.Writes {
		if w.Raise.Within(ret.Context) && why.At.LeadsTo(w.Raise) && !model.NegativePolarity(name) {
			return ret
		}
	}
	return trace.Site{}
}

// words describes the ground of a reason.
func words(why *trace.Reason) string {
	switch why.Ground {
	case trace.StepFailed:
		return why.Step.Failure()
	case trace.ErrorLogged:
		return "an error is logged or a warning sent"
	case trace.NotFound:
		return "an object that is needed is not found"
	case trace.NotReady:
		return "another object's status says not yet"
	case trace.WroteChild:
		return "a " + why.Child.Short() + " has just been written"
	case trace.Paused:
		return "it is paused or suspended"
	case trace.AlreadySo:
		return "status already has the value"
	case trace.Steady:
		return "the steady state has nothing to do"
	}
	if why.At.IsValid() {
		return "this branch leaves early"
	}
	return ""
}
