package explore

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// observations are what a run has seen on any path.
type observations struct {
	ends []end
	gaps []gap

	fetchedAt    site
	writesStatus bool
	escaped      bool
	splitsKey    bool
	// encoded is set once an object of the primary's type has been turned into JSON or a map.
	encoded bool
	// writesOthers is set once another object has been written.
	writesOthers bool
	// collected is set once the primary has been put in a slice or a map.
	collected bool
	// firstFetched is the type of the first object that was fetched, if that was not by the request's key.
	firstFetched ir.TypeName
	// pauseChecks are the calls that ask whether the primary, or an object that owns it, is paused.
	pauseChecks []site
	// fetchedAndWritten holds the types of the other objects that were fetched and had their status written.
	fetchedAndWritten []ir.TypeName
	// sawSubresource is set once the primary's status has been written through its subresource.
	sawSubresource bool
	// otherGenerationField is a field that was assigned the generation, in a type without the usual one.
	otherGenerationField *node

	bumps, raises []site
	// bumpControls holds the decisions under which a bump was made.
	bumpControls []control
	intent       *remark
	fieldWrites  map[*node]*fieldWrite
	// saved holds the edits that some path stores, and lateBases the patch base that held a bump.
	saved     map[site]bool
	lateBases map[site]site
	// needless holds the edits that some path finds stored already, and writes the status writes.
	needless map[site]bool
	writes   []site
	// saves holds the writes that store each edit.
	saves map[site][]site
	// writesBefore holds the writes from which some path goes on to a call that replaces a copy.
	writesBefore map[site][]site
	// putBack holds the edits that some path makes again after they were replaced.
	putBack map[site]bool
	// sentPlain holds the edits that some path sends with a plain write.
	sentPlain map[site]bool

	conditionWrites map[string]*conditionWrite
	reads           map[string][]site
	// tested holds the other objects whose conditions were tested, by type; anyType is for code that is not followed.
	tested map[string][]*node
	// stamps says of each condition literal whether it carries the generation when it is written.
	stamps   map[site]truth
	literals []remark
	// telling holds the writes of a condition that were made on a failure or a wait.
	telling map[site]bool
	// initial holds the conditions that are initialized, listed those that a set declares, and
	// topInputs those that the top is computed from.
	initial, listed, topInputs map[string]bool
	declaredTop                string
	declaredAt                 site
	// emptySummaries are the raises of the top that a list without any condition gets to.
	emptySummaries []site
	// stampsAll is set if a loop gives every condition the generation.
	stampsAll             bool
	unknownWrite          bool
	resetsOnNewGeneration bool

	trusts          []*trust
	checkedChildren map[ir.TypeName]bool
	dereferences    []dereference
	watching
}

func newObservations() observations {
	return observations{
		fieldWrites: map[*node]*fieldWrite{}, saved: map[site]bool{}, needless: map[site]bool{}, putBack: map[site]bool{}, saves: map[site][]site{}, writesBefore: map[site][]site{}, sentPlain: map[site]bool{}, lateBases: map[site]site{},
		conditionWrites: map[string]*conditionWrite{}, reads: map[string][]site{}, tested: map[string][]*node{},
		stamps: map[site]truth{}, telling: map[site]bool{},
		initial: map[string]bool{}, listed: map[string]bool{}, topInputs: map[string]bool{},
		checkedChildren: map[ir.TypeName]bool{},
	}
}

// An end is a state that has left the reconciler.
type end struct {
	s  *state
	at site
}

// A remark is a site with some words on it.
type remark struct {
	at   site
	text string
}

type gap struct {
	kind trace.GapKind
	remark
}

// A control is an edge of a branch under which something was done in a block.
type control struct {
	branch *branch
	edge   int
	block  int32
}

type fieldWrite struct {
	sites []site
	// ready is a site that may make it true, or "Ready".
	ready site
}

type conditionWrite struct {
	states ir.States
	// raise and unknown are sites that may make it True, and that make it Unknown.
	raise, unknown site
	// reasons are those that it is made True with; an empty one is not a constant.
	reasons []string
	// again is set if it may be made True when it is True already.
	again bool
	// fell is set if it may be lowered when it is True.
	fell bool
}

func appendNew[T comparable](list []T, x T) []T {
	if slices.Contains(list, x) {
		return list
	}
	return append(list, x)
}

func (r *run) addGap(kind trace.GapKind, at site, text string) {
	r.gaps = appendNew(r.gaps, gap{kind, remark{at, text}})
}

func (r *run) noteIntent(at site, text string) {
	if r.intent == nil {
		r.intent = &remark{at, text}
	}
}

func (r *run) observeCondition(b *branch, v *value) {
	for v.kind == kNot {
		v = v.items[0]
	}
	if v.kind != kTest {
		b.varies = b.varies || !v.isConstant()
		return
	}
	b.varies = b.varies || !v.items[0].isConstant() || !v.items[1].isConstant()
	if ir.Sort(v.n) != ir.SortError {
		return
	}
	b.outcome = true
	for _, side := range v.items {
		if side.kind == kError {
			_, inside := side.err.step.at.within(b.at.ctx)
			b.foreign = b.foreign || !inside
		}
	}
}

func (r *run) observeEdge(b *branch, edge int, o outcome) {
	record := &b.edges[edge]
	var direct clueKind
	for _, c := range o.clues {
		if !c.indirect {
			direct |= c.kind
		}
	}
	if !record.taken {
		record.taken, record.always = true, direct
	}
	record.always &= direct
	record.open = record.open || o.s.sameGeneration != yes && !o.s.silent()
	record.clues = record.clues.union(o.clues)
	record.plain = record.plain || o.clues.kinds()&(cOtherStatus|cPaused|cFinalizer|cWrote) == 0 && o.s.deleting != yes &&
		!slices.ContainsFunc(o.clues, func(c *clue) bool { return c.kind == cFailed && o.s.reasons(c.step) != ir.AlreadyExists })
	for _, c := range o.clues {
		if c.kind == cCondition && !c.indirect && isConstantType(c.text) {
			if record.conditions == nil {
				record.conditions = map[string]ir.States{}
			}
			record.conditions[c.text] |= o.clues.statesOf(c)
		}
	}
}

// statesOf returns the states that all the clues leave for the condition that one of them is about.
func (cs clues) statesOf(c *clue) ir.States {
	states := c.states
	for _, d := range cs {
		if d.kind == c.kind && d.text == c.text && d.node == c.node && !d.indirect && d.states&states != 0 {
			states &= d.states
		}
	}
	return states
}

func (r *run) observeBump(s *state, at site) {
	r.bumps = appendNew(r.bumps, at)
	if s.silent() {
		return
	}
	for d := range s.allDecisions {
		if s.handled(d) != nil {
			return // a bump on failure is no sign that only success is to be recorded
		}
		if within, ok := at.within(d.branch.at.ctx); ok {
			r.bumpControls = appendNew(r.bumpControls, control{d.branch, d.edge, within.block})
		}
	}
}

func (r *run) noteFieldWrite(part *node, v *value, at site) {
	w := r.fieldWrites[part]
	if w == nil {
		w = &fieldWrite{}
		r.fieldWrites[part] = w
	}
	w.sites = appendNew(w.sites, at)
	if !w.ready.valid() && (slices.ContainsFunc(v.constants(), meansReady) || v.constants() == nil && slices.Equal(pathOf(part), r.shape.Ready)) {
		w.ready = at
	}
}

// observeConditionWrite notes a write of one of the primary's conditions. In a fresh list it is
// part of what the list starts with.
func (r *run) observeConditionWrite(s *state, before, e entry, fresh bool, at site) {
	w := r.conditionWrites[e.name]
	if w == nil {
		w = &conditionWrite{}
		r.conditionWrites[e.name] = w
	}
	was := before.set | before.old
	if e.set != ir.Absent || !fresh {
		w.states |= e.set
	}
	if e.set&ir.True != 0 && !e.touched {
		w.reasons = appendNew(w.reasons, e.reason)
		w.again = w.again || was&ir.True != 0
		if !w.raise.valid() {
			w.raise = at
		}
	}
	w.fell = w.fell || was&ir.True != 0 && e.set&ir.True == 0 && e.set&ir.Present != 0
	if e.set == ir.Unknown && !w.unknown.valid() {
		w.unknown = at
	}
	if e.set == ir.Unknown && (was == ir.Absent || fresh || e.name != r.top && !s.inBody()) && !s.failing() {
		r.initial[e.name] = true
	}
	if e.edited != nil && s.failing() {
		r.telling[*e.edited] = true
	}
	if literal := e.literal; literal != nil && e.set != ir.Absent && !s.silent() && !r.propagating {
		if _, seen := r.stamps[*literal]; !seen {
			r.literals = append(r.literals, remark{*literal, e.name})
			r.stamps[*literal] = e.stamp
		} else if e.stamp != no {
			r.stamps[*literal] = e.stamp // a setter stamps what it has just put in the list
		}
	}
}

// inBody reports whether a path is inside an if or a case.
func (s *state) inBody() bool {
	for f := &s.frame; f != nil; f = f.caller {
		if f.inBody() {
			return true
		}
	}
	return false
}

func (f *frame) inBody() bool {
	for d := f.decisions; d != nil; d = d.prev {
		if d.isBody() {
			return true
		}
	}
	return false
}

// failing reports whether a path is handling a failure or a wait.
func (s *state) failing() bool {
	if c := s.cause; c != nil && (c.class == trace.Failure || c.class == trace.Waiting) {
		return true
	}
	return s.handlesFailure()
}

// handlesFailure reports whether a path is in a branch that it took because a step failed.
func (s *state) handlesFailure() bool {
	for d := range s.allDecisions {
		if d.failed() != nil && !d.weak && (s.reasons(d.failed()) != ir.NotFound || d.isBody()) {
			return true
		}
	}
	return false
}

func (r *run) noteRead(l *list, name string, at site) {
	if l.own {
		r.noteOwnRead(name, at)
	}
}

func (r *run) noteOwnRead(name string, at site) {
	if isConstantType(name) {
		r.reads[name] = appendNew(r.reads[name], at)
	}
}

// grounds returns the given clues, and those of the decisions that a path is under.
func (s *state) grounds(cs clues, kinds clueKind) clues {
	all := slices.Clone(cs.only(kinds))
	for d := range s.allDecisions {
		all = append(all, d.clues.only(kinds)...)
	}
	return all
}

// inheritedInputs adds to the inputs of the top those conditions on whose ground it is made True.
func (r *run) inheritedInputs(s *state, name string, inputs []string, cs clues) []string {
	if name != r.top {
		return inputs
	}
	for _, c := range s.grounds(cs, cCondition|cAllPresent) {
		input := c.text
		if c.kind == cAllPresent {
			input = anyType
		} else if c.states != ir.True || input == r.top {
			continue
		}
		r.topInputs[input] = true
		inputs = appendNew(slices.Clip(inputs), input)
	}
	return inputs
}

// observeSummary notes that the top is raised, if that is because all present conditions are True.
func (r *run) observeSummary(s *state, before *list, top entry, at site) {
	s.summaryAt = nil
	if top.set != ir.True || !slices.Contains(top.inputs, anyType) {
		return
	}
	s.summaryAt = new(at)
	written := slices.ContainsFunc(before.entries, func(e entry) bool { return e.name != r.top && (e.set|e.old)&ir.Absent == 0 })
	if !written && !before.blurred && !s.escaped && s.deleting != yes && before.base != nil && !s.differs(before.base, zero) {
		r.emptySummaries = appendNew(r.emptySummaries, at)
	}
}
