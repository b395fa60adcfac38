package createdupdated

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
)

// passes is what the passes of one reconciler call, and in what order.
type passes struct {
	*code
	*trace.Reconciler
	graph          *trace.Successors
	calls, creates []*call
	// failures has each edge that is taken for a failure once, and stores each site that assigns a field of the status.
	failures []trace.Took
	stores   []trace.Site
	// atCreates has the events at the site of each Create.
	atCreates map[trace.Site][]*trace.Event
}

func newPasses(c *code, r *trace.Reconciler) *passes {
	p := &passes{code: c, Reconciler: r, graph: r.Successors(), calls: calls(c.Program, r)}
	p.creates = trace.Without(p.calls, func(c *call) bool {
		return !c.does(ir.Create) || c.succeeded == nil || c.cleansUp()
	})
	if len(p.creates) > 0 {
		p.index()
	}
	return p
}

// index sums up the events, of which a large reconciler has too many to go through for each Create.
func (p *passes) index() {
	type failure struct {
		side
		step     *trace.Step
		reasons  ir.Reasons
		indirect bool
	}
	failures, stores := map[failure]bool{}, map[trace.Site]bool{}
	p.atCreates = map[trace.Site][]*trace.Event{}
	for _, e := range p.Events {
		if e.At.IsValid() && e.What != nil {
			if call := e.At.Instruction().Call; call != nil && call.Model.Effect == ir.Create {
				p.atCreates[e.At] = append(p.atCreates[e.At], e)
			}
		}
		switch what := e.What.(type) {
		case trace.Store:
			stores[e.At] = true
		case trace.Took:
			for _, o := range what.Provenance {
				if key := (failure{side{what.Branch, what.Edge, nil}, o.Step, what.Reasons, o.Indirect}); o.Kind == trace.FromFailure && !failures[key] {
					failures[key], p.failures = true, append(p.failures, what)
				}
			}
		}
	}
	p.stores = slices.Collect(maps.Keys(stores))
}

// mayHaveSequel reports whether some sides lead to any work or assignment but one of some Creates. That is
// quick to tell, and seldom so.
func (p *passes) mayHaveSequel(sides []side, creates []*call) bool {
	return slices.ContainsFunc(sides, func(s side) bool {
		controls := func(at trace.Site) bool { return at.Within(s.branch.At.Context) && s.branch.Controls(s.edge, at) }
		others := 0
		for _, c := range p.calls {
			if c.step.Kind != trace.ReadStep && controls(c.at) && c.works(p.Program, p.Reconciler, s.branch.At.Context) {
				if others++; others > 1 || c.at.Repeats() || !slices.ContainsFunc(creates, func(create *call) bool { return create.at == c.at }) {
					return true
				}
			}
		}
		return slices.ContainsFunc(p.stores, controls)
	})
}

// judgeCreates finds work that only follows the Create of an object which was missing. Once that exists, no
// pass comes there again.
func (p *passes) judgeCreates() []report.Finding {
	if len(p.creates) == 0 {
		return nil
	}
	var findings []report.Finding
	for _, a := range p.absences() {
		if !p.mayHaveSequel(a.sides, a.creates) {
			continue
		}
		if f, ok := p.sequelOf(a).judge(); ok && !slices.ContainsFunc(findings, func(other report.Finding) bool { return other.At == f.At }) {
			findings = append(findings, f)
		}
	}
	return findings
}

// A sequel is what follows the Create that ends an absence.
type sequel struct {
	*passes
	absence
	// onward is what follows it while nothing fails but a read, and otherwise what a pass can do without it.
	onward    func() trace.EventSet
	otherwise trace.EventSet
	// uncreated is what a pass can do without that line of code, which may also replace the object, or make
	// another. What only follows those Creates is no more certain to run.
	uncreated func() trace.EventSet
}

func (p *passes) sequelOf(a absence) sequel {
	var created, outcomes, writes []*trace.Event
	for _, c := range a.creates {
		created = append(created, c.succeeded...)
		outcomes = append(outcomes, trace.Without(p.atCreates[c.at], func(e *trace.Event) bool {
			_, fails := e.What.(trace.Fail)
			return fails && a.byCreate
		})...)
		for _, same := range p.calls {
			if same.at.Instruction() == c.at.Instruction() {
				writes = append(writes, same.succeeded...)
			}
		}
	}
	return sequel{
		passes: p, absence: a, otherwise: p.graph.Except(outcomes),
		onward: sync.OnceValue(func() trace.EventSet {
			return p.graph.After(created, func(e *trace.Event) bool {
				took, ok := e.What.(trace.Took)
				return e.Deleting || ok && handlesFailure(took)
			})
		}),
		uncreated: sync.OnceValue(func() trace.EventSet { return p.graph.Except(writes) }),
	}
}

func (s sequel) created() *call { return s.absence.creates[0] }

func (s sequel) isCreate(c *call) bool {
	return slices.ContainsFunc(s.absence.creates, func(create *call) bool { return create.at == c.at })
}

func handlesFailure(took trace.Took) bool {
	o := took.Provenance.Direct(trace.FromFailure)
	return o != nil && o.Step.Kind != trace.ReadStep
}

func (s sequel) judge() (report.Finding, bool) {
	only := trace.Without(s.calls, func(c *call) bool { return c.isIn(s.otherwise) || s.isCreate(c) })
	if slices.ContainsFunc(only, func(c *call) bool { return c.mayDelete(s.created().kind) }) {
		return report.Finding{}, false // the object is taken back, and so the next pass begins again
	}
	if s.rest != nil {
		only = append([]*call{s.rest}, only...)
	}
	for _, c := range only {
		if side, ok := s.sideOf(c.at); ok && c.works(s.Program, s.Reconciler, side.branch.At.Context) && (c == s.rest || c.isIn(s.onward())) && !s.isRepeated(c, side) {
			return s.finding(side, trace.Note{At: c.at.Place(), Text: describe(c)}), true
		}
	}
	if !slices.ContainsFunc(s.stores, func(at trace.Site) bool { _, ok := s.sideOf(at); return ok }) {
		return report.Finding{}, false // which spares two searches
	}
	for _, store := range s.onlyStores() {
		if side, ok := s.sideOf(store.At); ok {
			return s.finding(side, trace.Note{At: store.At.Place(), Text: "the only write of " + store.What.(trace.Store).Part.Describe()}), true
		}
	}
	return report.Finding{}, false
}

// sideOf returns the last edge that is taken for the absence and leads to a site, while its other edge does not.
func (s sequel) sideOf(at trace.Site) (side, bool) {
	for _, side := range slices.Backward(s.sides) {
		if side.branch.Edges[1-side.edge].Taken && side.branch.Controls(side.edge, at) {
			return side, true
		}
	}
	return side{}, false
}

// isRepeated reports whether a pass that does not make the Create may do the same work by another call.
func (s sequel) isRepeated(work *call, missing side) bool {
	return hasUnreached(missing.branch.At.Context, work) || slices.ContainsFunc(s.calls, func(c *call) bool {
		switch {
		case c.at == work.at || !c.isIn(s.otherwise) || !c.isIn(s.uncreated()) || s.isCreate(c) || c.cleansUp():
			return false
		case !s.byCreate && missing.branch.Controls(missing.edge, c.at):
			return false // it is ahead of the Create
		case c.does(ir.NoEffect) && s.mayReach(c, work, missing.branch.At.Context):
			return true
		case !work.does(ir.NoEffect) && c.step.Kind == trace.WriteStep && (c.kind == "" || work.kind == ""):
			// What is written is not known. A write that comes earlier in every pass is seldom a second way to the same child.
			return c.mayStandFor(work) && missing.branch.At.LeadsTo(c.at)
		case work.does(ir.Create) && c.kind == work.kind && c.at.LeadsTo(missing.branch.At) && s.nameFor(work).like(s.nameFor(c)) == undecided:
			return false // likewise if only its name is not known
		}
		return s.isAlike(c, work)
	})
}

// hasUnreached reports whether a function makes the same call as some work where no path came. The engine does not
// follow most fields of other objects, so it may miss the path on which one that exists has changed.
func hasUnreached(ctx *trace.Context, work *call) bool {
	for b, block := range ctx.Func.Blocks {
		for _, in := range block.Instrs[ctx.Blocks[b].Reached:] {
			if in.Call != nil && (in.Call.Name == work.callee().Name || in.Call.Name == work.named().Instruction().Call.Name) {
				return true
			}
		}
	}
	return false
}

// isAlike reports whether a call is the same remote step as some work, or may write the same object to the same effect.
func (p *passes) isAlike(c, work *call) bool {
	if work.does(ir.NoEffect) {
		return c.named().Callee() == work.named().Callee()
	}
	return c.step.Kind != trace.ReadStep && c.kind == work.kind && c.mayStandFor(work) && p.nameFor(work).like(p.nameFor(c)) != different
}

// mayReach reports whether a call that was not entered leads to a function through which some work is done.
func (s sequel) mayReach(c, work *call, from *trace.Context) bool {
	through := []ir.FuncName{work.named().Instruction().Call.Name}
	for at := work.at; at.Context != from; at = at.Context.Caller {
		if at.Context.IsOwn() {
			through = append(through, at.Context.Func.Name)
		}
	}
	for queue, i := []ir.FuncName{c.callee().Name}, 0; i < len(queue); i++ {
		if slices.Contains(through, queue[i]) {
			return true
		} else if fn := s.Program.Func(queue[i]); fn != nil && fn.Traits&(ir.WritesAPI|ir.Remote) != 0 {
			queue = trace.Union(queue, slices.Collect(fn.References))
		}
	}
	return false
}

func describe(c *call) string {
	if c.does(ir.NoEffect) {
		return c.named().Callee()
	} else if c.writesStatus() {
		return "the write of the " + c.kind.Short() + "'s status"
	}
	return fmt.Sprintf("the %s of the %s", c.at.Callee(), cmp.Or(c.kind.Short(), "next object"))
}

func (s sequel) finding(missing side, work trace.Note) report.Finding {
	create := s.created()
	kind := cmp.Or(create.kind.Short(), "object")
	if work.Text == describe(create) {
		work.Text = "the Create of a second " + kind
	}
	return report.Finding{
		ID: catalog.CreatedUpdatedAfterCreate, At: missing.shown.At.Place(), Subject: work.Text,
		Message: fmt.Sprintf("%s runs only in the pass that creates the missing %s, so a failure or crash in between loses it for good", work.Text, kind),
		Path:    []trace.Note{{At: create.at.Place(), Text: "from here on, later passes find the " + kind}, {At: work.At, Text: "and never come here"}},
	}
}
