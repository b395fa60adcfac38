package explore

import (
	"cmp"
	"go/token"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// separateEnds gives each cause of a state that left the reconciler an end of its own.
func (r *run) separateEnds() {
	for _, e := range r.ends {
		for _, c := range e.s.others {
			s := e.s.fork()
			s.cause, s.others = c, nil
			r.ends = append(r.ends, end{s, e.at})
		}
	}
}

// listExits describes the states that left the reconciler.
func (r *run) listExits(guards []guard) []*trace.Exit {
	onSuccess := r.conditionsOnSuccess()
	seen := map[trace.Exit]bool{}
	var exits []*trace.Exit
	for _, end := range r.ends {
		exit := r.exitOf(end, guards)
		if exit.Judged() {
			exit.Unready = r.unready(end.s, onSuccess)
			exit.Told, exit.Unstamped = r.told(end.s, onSuccess), r.storesUnstamped(end.s)
		}
		if !seen[exit] {
			seen[exit] = true
			exits = append(exits, &exit)
		}
	}
	slices.SortStableFunc(exits, func(a, b *trace.Exit) int {
		return cmp.Or(comparePlaces(a.At, b.At), comparePlaces(a.Cause.At, b.Cause.At))
	})
	return exits
}

func (r *run) exitOf(end end, guards []guard) trace.Exit {
	s, own := end.s, r.place(end.at)
	results := []*value{cmp.Or(s.ret, zero)}
	if results[0].kind == kTuple {
		results = results[0].items
	}
	exit := trace.Exit{
		At: own, Return: own, GenerationReturn: own, ReadyReturn: own, Class: trace.Done,
		Exempt: s.exemption(), Unknown: s.escaped, Retried: r.requeues(s, results),
	}
	exit.Final = !exit.Retried && !slices.ContainsFunc(results, func(v *value) bool {
		return v.kind == kUnknown || v.kind == kSymbol || v.kind == kStruct && v.node != nil
	})
	last := results[len(results)-1]
	exit.Clean = last.kind == kZero || last.kind == kError && last.err.signal
	if s.stored == nil {
		exit.Exempt = trace.NotFetched
	}
	switch {
	case s.cause != nil && !s.silent():
		r.explainCause(&exit, s.cause, guards)
		// An error that the code recognizes and then drops is its way to say "nothing to do".
		if s.cause.step != nil && s.singled && (s.forgiven || !exit.Retried) && r.firstError(s, results, 2) == nil && s.loweredAt == nil {
			exit.Class = trace.Skip
		}
	case s.stored != nil && !s.silent():
	case r.firstError(s, results, 2) != nil:
		exit.Class = trace.Failure
	case exit.Exempt != trace.NotExempt:
		exit.Class = trace.Skip
	}
	exit.Stored = trace.Status{Generation: trace.GenerationUnknown, Ready: trace.ReadyUnknown}
	exit.Memory, exit.Wrote = exit.Stored, s.writeAt != nil
	if s.stored == nil || s.silent() {
		return exit
	}

	stored := r.storedStatus(s)
	exit.Stored = trace.Status{Generation: r.generationState(s, stored), Ready: r.topState(s, stored)}
	exit.Memory = exit.Stored
	if s.bumpAt != nil {
		exit.Memory.Generation, exit.SetGeneration, exit.Base = trace.GenerationSet, r.place(*s.bumpAt), r.place(r.lateBases[*s.bumpAt])
	}
	// A top that was computed from inherited conditions is no fresher in memory.
	recomputed := exit.Stored.Ready == inherited && r.topField == nil && r.storedConditions(s).entry(r.top).set != 0
	if s.memoryTop != "" && exit.Stored.Ready != trace.ReadyNone && (!recomputed || s.memoryTop == lowered) {
		exit.Memory.Ready = s.memoryTop
	}
	if s.loweredAt != nil {
		exit.Lowering = r.placeAbout(*s.loweredAt, r.top)
	}
	exit.Changed, exit.Compared, exit.Write = s.changed, s.compared, r.placeOf(s.writeAt)
	exit.WroteAfter = wroteAfter(end)
	return exit
}

func (r *run) explainCause(exit *trace.Exit, c *cause, guards []guard) {
	exit.Class, exit.Exempt, exit.Paused = c.class, cmp.Or(exit.Exempt, c.exempt), c.ground == paused
	first := func(goals ...int) trace.Place {
		for _, goal := range goals {
			if c.returns[goal].valid() {
				return r.placeOfReturn(c.returns[goal])
			}
		}
		return exit.Return
	}
	exit.At, exit.GenerationReturn, exit.ReadyReturn = first(toRaise, toBump, toWrite), first(toBump, toWrite), first(toRaise, toWrite)
	exit.At.Beyond, exit.Cause.At = token.Position{}, r.place(c.at)
	if st := c.step; st != nil {
		exit.Step = st.name
		exit.Transient = c.reasons&ir.NotFound == 0 && (st.kind == readStep || r.observesOnly(st))
		// Until the owner has been read, the pass does not know whether it may touch the object.
		if slices.ContainsFunc(r.pauseChecks, st.at.leadsTo) {
			exit.Exempt = cmp.Or(exit.Exempt, trace.Housekeeping)
		}
	}
	exit.PastTop = !c.returns[toRaise].valid() && c.at.valid() && r.decidedBefore(c.at)
	for _, g := range guards {
		if g.covers(c.at) {
			exit.Guard = g.Guard
		}
	}
	switch c.ground {
	case stepFailed:
		if exit.Cause.Text = exit.Step + " fails"; exit.Step == "" {
			exit.Cause.Text = "an error is made"
		}
	case complained:
		exit.Cause.Text = "an error is logged or a warning sent"
	case notFound:
		exit.Cause.Text = "an object that is needed is not found"
	case notReady:
		exit.Cause.Text = "another object's status says not yet"
	case wroteChild:
		exit.Cause.Text = "a " + c.child.Short() + " has just been written"
	case paused:
		exit.Cause.Text = "it is paused or suspended"
	case unchanged:
		exit.Cause.Text = "status already has the value"
	case noGround:
		if c.at.valid() {
			exit.Cause.Text = "this branch leaves early"
		}
	}
}

// observesOnly reports whether a step gathers the input of a reconciler that writes nothing but
// conditions which say what generation they describe. Its last observation then stands.
func (r *run) observesOnly(st *step) bool {
	reads := false
	for other := range r.stepsAt {
		if other.at == st.at && other.kind == remoteStep {
			return false
		}
		reads = reads || other.at == st.at && other.kind == readStep
	}
	return reads && !r.writesOthers && slices.ContainsFunc(r.ends, func(e end) bool {
		return e.s.stored != nil && r.storedConditions(e.s).entry(r.top).stamp == yes
	})
}

// decidedBefore reports whether every path to a site calls a helper that may raise the top, and no
// deferred call does.
func (r *run) decidedBefore(at site) bool {
	if slices.ContainsFunc(r.raises, func(raise site) bool { return raise.ctx.deferred }) {
		return false
	}
	for ; at.valid(); at = at.ctx.call {
		for _, raise := range r.raises {
			call, ok := raise.within(at.ctx)
			if ok && call != raise && call.leadsTo(at) && at.ctx.flow.Dominates(call.block, at.block) {
				return true
			}
		}
	}
	return false
}

// conditionsOnSuccess returns the states in which done exits store each condition that they set.
func (r *run) conditionsOnSuccess() map[string]ir.States {
	states := map[string]ir.States{}
	for _, end := range r.ends {
		if s := end.s; s.stored != nil && !s.silent() && (s.cause == nil || s.cause.class == trace.Done) {
			for _, e := range r.storedConditions(s).entries {
				states[e.name] |= e.set
			}
		}
	}
	return states
}

// told reports whether a path stores its failure or its progress in a condition other than the top,
// and one that the top is not computed from.
func (r *run) told(s *state, onSuccess map[string]ir.States) bool {
	return s.reaffirmed || slices.ContainsFunc(r.storedConditions(s).entries, func(e entry) bool {
		switch {
		case e.name == r.top || e.set&ir.Present == 0 || e.edited == nil || e.touched:
			return false
		case r.topInputs[e.name] || r.topInputs[anyType]:
			return false
		case isAbnormal(e.name):
			return e.set&ir.Present == ir.True || e.set&ir.True != 0 && (r.telling[*e.edited] || !ir.MeansPause(e.name))
		}
		return e.set&(ir.False|ir.Unknown) != 0 && (e.old == 0 && e.set&ir.True == 0 || r.telling[*e.edited] || e.set&^onSuccess[e.name] != 0) ||
			r.telling[*e.edited] && onSuccess[e.name]&e.set == 0
	})
}

// unready reports whether a path is only taken by an object that has not got as far as being ready:
// a condition that done exits make True, or that stays True once it is, is not; or one that tells of trouble is.
func (r *run) unready(s *state, onSuccess map[string]ir.States) bool {
	l := r.storedConditions(s)
	// A True top would have one of the reasons that it is raised with.
	if w := r.conditionWrites[r.top]; w != nil && len(w.reasons) > 0 && r.topElement != nil && !slices.ContainsFunc(w.reasons, func(reason string) bool {
		return !s.differs(r.child(r.topElement, "Reason", nil), text(reason))
	}) {
		return true
	}
	for name := range r.conditionWrites {
		e := r.settle(s, l, name)
		if name == r.top || e.set != 0 || !r.canRaise(name) {
			continue
		}
		if isAbnormal(name) && e.old == ir.True || !isAbnormal(name) && e.old&ir.True == 0 && (onSuccess[name]&ir.True != 0 || !r.conditionWrites[name].fell) {
			return true
		}
	}
	return false
}

func (r *run) storesUnstamped(s *state) bool {
	return !r.stampsAll && slices.ContainsFunc(r.storedConditions(s).entries, func(e entry) bool {
		return e.set&ir.Present != 0 && e.edited != nil && (e.stamp == no || !r.shape.ConditionGeneration)
	})
}
