package explore

import (
	"cmp"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// A purpose is what a run is looking for.
type purpose uint8

const (
	forReconciler purpose = iota
	forWatches
	forDereferences
)

// A plan is what a run is told before it starts. Much of it can only be learned from an earlier run.
type plan struct {
	purpose purpose
	// budget is the weight up to which a function is entered although it is not given the primary.
	budget int32
	// through holds functions that are entered whatever they weigh.
	through map[ir.FuncName]bool

	objectType ir.TypeName
	// fixedKey is set if the reconciler ignores its request, and always fetches the same object.
	fixedKey bool
	// top is the condition that says "ready", or topPath the field that does.
	top     string
	topPath []string
	// guessTop is set if there has been no run to choose the top from.
	guessTop bool
	// generationPath is the generation field, if it has another name than the usual one.
	generationPath   []string
	knownSubresource bool
	// ownsWrite is set if no caller could store the status on the reconciler's behalf.
	ownsWrite bool
	// large is set for a reconciler that weighs more than largeWeight, and is not known to bump.
	large bool
	// small is set for one that weighs so little that more of its paths can be kept apart.
	small bool
	// epilogue is set if the framework writes status after the reconciler returns.
	epilogue bool
}

const (
	reconcilerBudget = 1500
	smallBudget      = 300
	// maxWeight is the weight of a reconciler past which a run with the full budget is not even tried.
	maxWeight = 20_000
	// largeWeight is that past which a run is brief, if the rules on exits have nothing to judge it by.
	largeWeight = 8000
	// maxRuns bounds how often a reconciler is run again with what the last run learned.
	maxRuns = 6
)

var frameworks = map[ir.EntryKind]trace.Framework{
	ir.RequestEntry: trace.ControllerRuntime, ir.ObjectEntry: trace.ControllerRuntime, ir.KnativeEntry: trace.Knative,
	ir.KeyEntry: trace.ClientGo, ir.SyncEntry: trace.LibraryGo, ir.SingletonEntry: trace.OperatorPkg,
}

// A candidate is an entry that has been explored.
type candidate struct {
	entry        ir.Entry
	reconciler   *trace.Reconciler
	entered      map[ir.FuncName]bool
	dereferences []trace.Dereference
}

// Around runs the exploration of one reconciler. Benchmarks replace it, to time each.
var Around = func(_ ir.FuncName, explore func()) { explore() }

// exploreReconcilers explores the entries, and keeps those that are no step of another.
func (e *Explorer) exploreReconcilers() {
	entries := slices.Clone(e.pkg.Entries)
	// Those that are surely reconcilers go first, which spares exploring their steps.
	slices.SortStableFunc(entries, func(a, b ir.Entry) int {
		return cmp.Compare(bit(!a.Registered && a.Kind != ir.RequestEntry), bit(!b.Registered && b.Kind != ir.RequestEntry))
	})
	var found []*candidate
	enteredBy := map[ir.FuncName][]*candidate{}
	isStep := func(entry ir.Entry) bool {
		return slices.ContainsFunc(enteredBy[entry.Func], func(c *candidate) bool {
			// Of two that call each other, the first by name is the step.
			loses := c.entry.Func < entry.Func && slices.ContainsFunc(enteredBy[c.entry.Func], func(d *candidate) bool { return d.entry == entry })
			return c.entry != entry && !inTest(e.function(c.entry.Func)) && !loses
		})
	}
	for _, entry := range entries {
		fn := e.function(entry.Func)
		if fn == nil || isStep(entry) {
			continue
		}
		c := &candidate{entry: entry}
		if !e.protect(fn, func() { Around(fn.Name, func() { e.exploreEntry(c, fn) }) }) {
			c.reconciler = e.header(entry, fn)
			c.reconciler.Gaps = []trace.Gap{{Kind: trace.GapCrash, Note: trace.Note{At: c.reconciler.At, Text: "reconcilelint crashed on it"}}}
		}
		if c.reconciler != nil {
			found = append(found, c)
			for name := range c.entered {
				enteredBy[name] = append(enteredBy[name], c)
			}
		}
	}
	for _, c := range found {
		if !isStep(c.entry) {
			e.out.Reconcilers = append(e.out.Reconcilers, c.reconciler)
			e.out.Dereferences = append(e.out.Dereferences, c.dereferences...)
			for name := range c.entered {
				e.covered[name] = true
			}
		}
	}
	slices.SortFunc(e.out.Reconcilers, func(a, b *trace.Reconciler) int { return comparePlaces(a.At, b.At) })
}

func (e *Explorer) header(entry ir.Entry, fn *ir.Func) *trace.Reconciler {
	return &trace.Reconciler{Name: fn.Short, At: e.placeOfFunc(fn), Framework: frameworks[entry.Kind]}
}

// exploreEntry runs an entry until the plan stops changing. It leaves c.reconciler nil if the
// function turns out to be no reconciler.
func (e *Explorer) exploreEntry(c *candidate, fn *ir.Func) {
	p := plan{budget: reconcilerBudget, objectType: c.entry.Object, guessTop: true}
	p.ownsWrite = c.entry.Kind == ir.RequestEntry || c.entry.Kind == ir.KeyEntry || c.entry.Kind == ir.ObjectEntry && c.entry.Registered
	p.large = fn.Weight > largeWeight && fn.Traits&ir.SetsGeneration == 0
	p.small = fn.Weight <= reconcilerBudget
	if fn.Weight > maxWeight {
		p.budget = 0
	}
	var r *run
	var stopped *limit
	var top topChoice
	noTop := false
	for range maxRuns {
		r = e.newRun(p)
		if stopped = guarded(func() { r.runEntry(c.entry, fn) }); stopped != nil {
			if p.budget == 0 {
				break
			}
			p.budget = 0
			continue
		}
		r.separateEnds()
		if r.shape == nil {
			if slices.Contains(r.fetchedAndWritten, r.firstFetched) {
				r.fetchedAndWritten = []ir.TypeName{r.firstFetched}
			}
			if p.fixedKey || c.entry.Kind != ir.RequestEntry || len(r.fetchedAndWritten) != 1 {
				break
			}
			p.fixedKey, p.objectType = true, r.fetchedAndWritten[0]
			continue
		}
		// Knowing the top changes how exits are classed, which must not undo the choice.
		if top.evidence == "" && !noTop {
			top = r.chooseTop()
		}
		if top.inferred && r.top == top.condition && r.isMode() {
			top, noTop = topChoice{}, true
		}
		p.guessTop = false
		changed := r.learned(&p) || r.top != top.condition && (top.condition != "" || r.conditionWrites[r.top] != nil) || !slices.Equal(p.topPath, top.path)
		if p.top, p.topPath = top.condition, top.path; !changed {
			r.top = top.condition
			break
		}
	}
	out := e.header(c.entry, fn)
	switch {
	case c.entry.Kind == ir.KeyEntry && r.shape == nil && (!c.entry.Registered || !r.splitsKey):
		return
	case stopped != nil:
		out.WritesStatus = fn.Traits&ir.WritesStatus != 0
		out.Gaps = []trace.Gap{{Kind: trace.GapLimit, Note: trace.Note{At: e.place(stopped.at), Text: stopped.what}}}
	case c.entry.Kind == ir.ObjectEntry && !c.entry.Registered && !r.writesStatus && fn.Traits&ir.WritesStatus == 0:
		return // a step whose caller is in another package, or was not resolved
	case r.shape == nil:
		if out.WritesStatus = fn.Traits&ir.WritesStatus != 0 && c.entry.Kind != ir.SingletonEntry; out.WritesStatus {
			out.Gaps = []trace.Gap{{Kind: trace.GapNoPrimary, Note: trace.Note{At: out.At, Text: "it writes a status, but no object is fetched by the key that it is given"}}}
		}
		out.Signals = r.listSignals()
	default:
		r.describe(out, top)
	}
	c.reconciler = out
	if stopped == nil {
		c.entered, c.dereferences = r.entered, r.listDereferences()
	}
}

// learned adds to a plan what the run found out about the primary's type, and reports whether
// there was anything.
func (r *run) learned(p *plan) bool {
	more := false
	if field := r.otherGenerationField; field != nil {
		p.generationPath, more = pathOf(field), true
	}
	if r.brief && len(r.bumps) > 0 {
		p.large, more = false, true
	}
	if r.sawSubresource && !r.subresource {
		p.knownSubresource, more = true, true
	}
	return more
}

func pathOf(n *node) []string {
	var path []string
	for _, step := range n.pathFrom(n.root, nil) {
		path = append(path, step.name)
	}
	return path
}

// start returns a state at the start of a function of whose arguments nothing is known.
func (r *run) start(fn *ir.Func) *state {
	s := &state{}
	for i := range fn.Params + fn.FreeVars {
		root := r.newRoot()
		root.given = i >= fn.Params
		s.set(ir.Operand(i+1), symbol(root))
	}
	return s
}

// runEntry runs a reconciler as its framework would.
func (r *run) runEntry(entry ir.Entry, fn *ir.Func) {
	s, ctx := r.start(fn), r.contextFor(site{}, fn)
	if entry.Receiver.Name != "" {
		r.receiver = s.get(1).node
		s.set(1, s.get(1).withType(entry.Receiver))
	}
	param := ir.Operand(entry.Param + 1)
	switch entry.Kind {
	case ir.RequestEntry, ir.KeyEntry:
		r.request = s.get(param).node
	case ir.SyncEntry:
		r.adopt(model.OperatorShape.Name, model.OperatorShape)
		s.stored = symbol(r.object)
	case ir.ObjectEntry, ir.KnativeEntry:
		if entry.Object == "" {
			break
		}
		r.adopt(entry.Object, r.shapeOf(entry.Object))
		s.stored = symbol(r.object)
		outside := r.frameworkSite(fn)
		object := r.allocate(s, outside, 0, ir.Type{Name: entry.Object, Pointer: true}, s.stored)
		object.node.lasting = true
		s.set(param, object)
		if entry.Kind == ir.KnativeEntry {
			r.runWrapped(entry, ctx, s, object, outside)
			return
		}
	}
	r.execute(ctx, []*state{s})
}

// frameworkSite returns a site for what the framework does around a reconciler. Its place is the
// reconciler's name.
func (r *run) frameworkSite(fn *ir.Func) site {
	outside := &ir.Func{Short: fn.Short, Blocks: []ir.Block{{Instrs: []ir.Instr{{Pos: fn.Pos, Call: callbackCall}}}}}
	(&ir.Package{Path: fn.Package().Path, Files: fn.Package().Files, Funcs: []*ir.Func{outside}}).Link()
	ctx := r.contextFor(site{}, outside)
	ctx.deferred = true
	return site{ctx: ctx}
}

// runWrapped runs ReconcileKind inside the wrapper that Knative generates for it.
func (r *run) runWrapped(entry ir.Entry, ctx *context, s *state, object *value, outside site) {
	wrapper, ok := r.wrapperOf(entry.Object)
	if !ok {
		r.escape(s, outside, "is written by a caller that is not Knative's generated wrapper")
	}
	r.epilogue = wrapper.Writes && !entry.SkipsStatus
	states := []*state{s}
	if wrapper.Processes && !entry.SkipsStatus {
		states = r.preProcess(s, object, outside)
	}
	r.execute(ctx, states)
	if !r.epilogue {
		return
	}
	for _, end := range r.ends {
		if r.editing = outside; wrapper.Processes && r.observed != nil {
			r.bump(end.s, object.node, r.object, outside)
		}
		r.writeStatus(end.s, r.statusAt(end.s, object.node), outside)
	}
}

func (e *Explorer) wrapperOf(object ir.TypeName) (ir.Wrapper, bool) {
	for pkg := range e.program.Packages {
		for _, w := range pkg.Wrappers {
			if w.Object == object {
				return w, true
			}
		}
	}
	return ir.Wrapper{}, false
}
