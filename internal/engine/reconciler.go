package engine

import (
	"cmp"
	"maps"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/exit"
	"github.com/reconcilelint/reconcilelint/internal/engine/interp"
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/kube"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

const (
	// maxWeight is the weight of a reconciler past which a run with the full budget is not even tried.
	maxWeight = 20_000
	// largeWeight is that past which a run is brief, if it has no observedGeneration or ready condition to follow.
	largeWeight = 8000
	// maxRuns bounds how often a reconciler is run again with what the last run learned.
	maxRuns = 6
)

// Around runs the exploration of one reconciler. Benchmarks replace it, to time each.
var Around = func(_ ir.FuncName, explore func()) { explore() }

// A candidate is a function that may be a reconciler.
type candidate struct {
	*explorer
	entry ir.Entry
	fn    *ir.Func
	// built is the construction that it is explored for, if any.
	built ir.Construction
	// found is nil if it turns out to be none.
	found   *trace.Reconciler
	entered map[ir.FuncName]bool
	// coarsened says which limit, if any, made the run less exact.
	coarsened string
}

// runReconcilers explores the entries, and keeps those that are no step of another.
func (e *explorer) runReconcilers() {
	// Those that are surely reconcilers go first, which spares exploring their steps.
	unsure := func(c *candidate) uint64 { return sym.Bit(!c.entry.Registered && c.entry.Kind != ir.RequestEntry) }
	candidates := slices.SortedStableFunc(slices.Values(e.candidates()), func(a, b *candidate) int { return cmp.Compare(unsure(a), unsure(b)) })
	var found []*candidate
	enteredBy := map[ir.FuncName][]*candidate{}
	isStep := func(step *candidate) bool {
		return slices.ContainsFunc(enteredBy[step.fn.Name], func(c *candidate) bool {
			// Of two that call each other, the first by name is the step.
			loses := c.fn.Name < step.fn.Name && step.entered[c.fn.Name]
			return c.fn != step.fn && !c.fn.InTest() && !loses
		})
	}
	for _, c := range candidates {
		if c.fn == nil || isStep(c) {
			continue
		}
		c.found, e.code.Built = &trace.Reconciler{Name: c.fn.Short, At: c.place(), Framework: frameworks[c.entry.Kind]}, c.built.Bindings
		if crashed := *c.found; !e.protect(c.fn, func() { Around(c.fn.Name, c.explore) }) {
			crashed.Gaps = []trace.Gap{{Kind: trace.GapCrash, Note: trace.Note{At: crashed.At, Text: "reconcilelint crashed on it"}}}
			c.found = &crashed
		}
		if c.found != nil {
			found = append(found, c)
			for name := range c.entered {
				enteredBy[name] = append(enteredBy[name], c)
			}
		}
	}
	e.code.Built = nil
	for _, c := range slices.DeleteFunc(found, isStep) {
		e.out.Reconcilers = append(e.out.Reconcilers, c.found)
		maps.Copy(e.covered, c.entered)
	}
	slices.SortStableFunc(e.out.Reconcilers, func(a, b *trace.Reconciler) int { return a.At.Compare(b.At) })
}

func (c *candidate) explore() {
	run, ready, stopped := c.converge()
	out, kind, shape, writes := c.found, c.entry.Kind, run.Primary.Shape, c.fn.Traits&ir.WritesStatus != 0
	switch {
	case kind == ir.KeyEntry && shape == nil && (!c.entry.Registered || !run.SplitsKey):
		c.found = nil
		return
	case stopped != nil:
		out.WritesStatus, out.Gaps = writes, []trace.Gap{{Kind: trace.GapLimit, Note: trace.Note{At: stopped.At.Place(), Text: stopped.What}}}
		return
	case kind == ir.ObjectEntry && !c.entry.Registered && !run.WritesStatus && !writes:
		c.found = nil // a step whose caller is in another package, or was not resolved
		return
	}
	run.RecordEnds(c.entry)
	if out.Trace, c.entered = run.Machine.Finish(), run.Machine.Entered; shape != nil {
		c.describe(run, ready)
		out.Excepted = run.Machine.Trace.Excepted // classing the exits has made more
		c.account()
		c.noteUnknowns()
		out.FailingWrites = c.runFailingWrites(run)
		c.protect(c.fn, func() { c.followFinalizers(run) })
	} else if out.WritesStatus = writes && kind != ir.SingletonEntry; out.WritesStatus {
		out.Gaps = []trace.Gap{{Kind: trace.GapNoPrimary, Note: trace.Note{At: out.At, Text: "it writes a status, but no object is fetched by the key that it is given"}}}
	}
}

// converge runs the function until the plan stops changing. The primary, its ready condition and its
// generation field are only known once it has been run, and they change how it is run.
func (c *candidate) converge() (run *exit.Run, ready exit.Ready, stopped *interp.Limit) {
	named := func(shape *ir.Shape) []string { return c.settings.For(string(shape.Name)).ReadyConditions }
	plan := kube.Plan{
		Reconciles: true, Kind: c.entry.Object, Large: c.fn.Weight > largeWeight && c.fn.Traits&ir.SetsGeneration == 0,
		GuessReady: func(shape *ir.Shape) string { return exit.GuessReady(c.code.Program, shape, named(shape)) },
	}
	detail := interp.Detail{Budget: interp.FullBudget, BySpec: c.fn.Weight <= interp.FullBudget}
	if c.fn.Weight > maxWeight {
		detail.Budget = 0
	}
	hasNone := false
	for i := range maxRuns {

		k := exit.New(kube.New(interp.New(c.code, detail), plan))
		if c.isImported() {
			c.anchor(k.Machine)
		}
		var ends []*interp.State
		stopped = interp.Within(func() { ends = c.run(k) })
		if detail.Budget == 0 || k.Machine.Brief {
			k.Machine.Trace.Except(trace.LargeReconciler, c.frameworkSite(k.Machine))
		}
		run = k.Finish(ends)
		p := run.Primary
		switch {
		case stopped != nil && detail.Budget > 0:
			detail.Budget = 0
			continue
		case stopped != nil:
			return run, ready, stopped
		case p.Shape == nil:
			// One that ignores its request has as its primary the object that it fetches and writes.
			if kinds := run.FetchedAndWritten; plan.FixedKey || c.entry.Kind != ir.RequestEntry || len(kinds) == 0 {
				return run, ready, nil
			} else if plan.FixedKey, plan.Kind = true, kinds[0]; slices.Contains(kinds, run.FirstFetched) {
				plan.Kind = run.FirstFetched
			} else if len(kinds) > 1 {
				return run, ready, nil
			}
			continue
		}
		// Knowing the ready condition changes how exits are classed, which must not undo the choice.
		if ready.Name() == "" && !hasNone {
			ready = run.ChooseReady(named(p.Shape))
		}
		if ready.Inferred && p.Ready == ready.Condition && run.ReadyIsMode() {
			ready, hasNone = exit.Ready{}, true
		}
		misled := p.Ready != ready.Condition && (ready.Condition != "" || run.Conditions.Writes[p.Ready] != nil) || !slices.Equal(plan.ReadyPath, ready.Path)
		if plan.Ready, plan.ReadyPath, plan.GuessReady = ready.Condition, ready.Path, nil; !learn(&plan, run) && !misled {
			p.Ready = ready.Condition
			break
		} else if i == maxRuns-1 {
			c.coarsened = "its ready condition and generation field were still changing after the last run"
		}
	}
	return run, ready, stopped
}

// learn adds to a plan what a run found out about the primary's type, and reports whether there was anything.
func learn(plan *kube.Plan, run *exit.Run) (more bool) {
	if field := run.GenerationField; field != nil {
		plan.GenerationPath, more = field.Names(), true
	}
	if run.Machine.Brief && trace.Has[trace.SetGeneration](&run.Machine.Trace) {
		plan.Large, more = false, true
	}
	if run.WroteSubresource && !run.Subresource && !run.Machine.Code.Program.LacksSubresource(run.Primary.Shape.Name) {
		plan.Subresource, more = true, true
	}
	return more
}

// describe fills in what a finished run found out about the primary.
func (c *candidate) describe(run *exit.Run, ready exit.Ready) {
	out, p, kind := c.found, run.Primary, c.entry.Kind
	out.Primary, out.Kind, out.Shape = string(p.Shape.Name), p.Shape.Name.Short(), p.Shape
	if out.PrimaryEvidence = (trace.Note{At: out.At, Text: "given by the framework"}); run.FetchedAt.IsValid() {
		out.PrimaryEvidence = trace.Note{At: run.FetchedAt.Place(), Text: "fetched by the key that the reconciler is given"}
	}
	out.MayWriteStatus = c.fn.Traits&ir.WritesStatus != 0 || trace.Has[trace.Escape](&out.Trace) || trace.Has[trace.Lend](&out.Trace)
	if run.Undecided && ready.Name() == "" {
		c.coarsened = "it is too large for a ready condition to be inferred; name one in the setting readyConditions"
	}
	if c.coarsened != "" && run.WritesStatus {
		out.Gaps = append(out.Gaps, trace.Gap{Kind: trace.GapLimit, Note: trace.Note{At: out.At, Text: c.coarsened}})
	}
	if !run.WritesStatus && !run.WroteOther && !trace.Has[trace.Escape](&out.Trace) {
		if at := c.unrunWrite(); at.IsValid() {
			out.Gaps = append(out.Gaps, trace.Gap{Kind: trace.GapEscape, Note: trace.Note{At: at, Text: "this function writes a status, and what calls it is not followed"}})
		}
	}
	if !run.WritesStatus && run.NamesakeWrite.IsValid() {
		text := "the only status that it writes is of another kind with the same key, which may be the primary"
		out.Gaps = append(out.Gaps, trace.Gap{Kind: trace.GapNoPrimary, Note: trace.Note{At: run.NamesakeWrite.Place(), Text: text}})
	}
	out.WritesStatus, out.Epilogue, out.Conditions = run.WritesStatus, run.Epilogue, run.Conditions
	out.ReportsErrors = c.entry.ReportsErrors
	out.Outermost = kind == ir.RequestEntry || kind == ir.KeyEntry || kind == ir.ObjectEntry && c.entry.Registered
	out.Ready, out.ReadyPath, out.ReadyEvidence, out.ResetsReady = ready.Name(), p.ReadyField.AsPath(), ready.Evidence, run.ResetsReady
	out.ReadyInferred = ready.Inferred
	out.Raises, out.RaiseSites = trace.Places(run.Raises, p.Ready), run.Raises
	if p.Observed != nil {
		out.GenerationField, out.GenerationPath = p.Observed.String(), &p.Observed.Path
	}
	guards := run.Guards()
	for _, g := range guards {
		out.Guards = append(out.Guards, g.Guard)
	}
	out.Exits = run.Exits(guards)
	// A write of an unknown type costs nothing if the ready condition is set after it.
	readyIsUnknown := slices.ContainsFunc(out.Exits, func(e *trace.Exit) bool { return e.Tracked && e.Stored.Ready == trace.ReadyUnknown })
	var sets []trace.Site
	for _, e := range out.Events {
		gap, escape := "", trace.Escape{}
		switch what := e.What.(type) {
		case trace.SetGeneration:
			sets, out.DefersGeneration = append(sets, e.At), out.DefersGeneration || e.At.Context.Deferred
		case trace.Escape:
			gap, escape, out.Escaped = "the object "+what.How, what, true
		case trace.SetUnknownCondition:
			if p.Ready == "" && p.ReadyField == nil || readyIsUnknown {
				gap = "a condition is written whose type is not a constant"
			}
		}
		if gap != "" && !e.Exempt {
			out.Gaps = trace.With(out.Gaps, trace.Gap{Kind: trace.GapEscape, Note: trace.Note{At: e.At.Place(), Text: gap}, Declare: declaration(e.At, escape)})
		}
	}
	out.SetsGeneration = trace.Places(sets, "")
	out.Gaps = append(out.Gaps, run.Withdraw(out)...)
	out.Policy, out.PolicyEvidence = run.Policy(c.settings.For(out.Primary).Policy, guards)
}

// noteLarge says that a further run of the reconciler was given up.
func (c *candidate) noteLarge(first *exit.Run) {
	c.found.Excepted = trace.With(c.found.Excepted, trace.Excepted{Exception: trace.LargeReconciler, At: c.frameworkSite(first.Machine)})
}
