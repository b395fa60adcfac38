package statusvalue

import (
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
	"github.com/reconcilelint/reconcilelint/internal/report/fix"
)

// Analyzer is the statusvalue rule.
var Analyzer = report.NewAnalyzer(catalog.StatusValue, check)

func check(pass *analysis.Pass, pkg *trace.Package) []report.Finding {
	var findings []report.Finding
	fixer := fix.New(pass, pkg)
	for _, r := range pkg.Reconcilers {
		if !r.WritesStatus {
			continue
		}
		s := &survey{Reconciler: r, pkg: pkg, fixer: fixer}
		// A helper that several paths or reconcilers share is mended once.
		for _, f := range slices.Concat(s.withinLimit(s.rejected), s.withinLimit(s.neverCleared), s.withinLimit(s.clock), s.withinLimit(s.order)) {
			if f.At.Pos.IsValid() && !slices.ContainsFunc(findings, func(g report.Finding) bool { return g.ID == f.ID && g.At == f.At }) {
				findings = append(findings, f)
			}
		}
	}
	return findings
}

// A survey is the rule's work on one reconciler.
type survey struct {
	*trace.Reconciler
	pkg   *trace.Package
	fixer *fix.Fixer

	// searched counts the events of each search so far, and allEdits spares listing those again.
	searched int
	allEdits []*edit
}

// maxSearched bounds the searches that one case makes, each counted as all the reconciler's events.
const maxSearched = 20_000_000

// withinLimit returns the findings of a case, or none if it comes to that limit.
func (s *survey) withinLimit(find func() []report.Finding) []report.Finding {
	s.searched = 0
	if findings := find(); s.searched <= maxSearched {
		return findings
	}
	return nil
}

// graph is for one search. Past the limit, that ends at once.
func (s *survey) graph() searcher {
	if s.searched += len(s.Events); s.searched > maxSearched {
		return searcher{}
	}
	return searcher{s.Successors()}
}

// A searcher is a graph of events, or if that is nil finds nothing.
type searcher struct{ graph *trace.Successors }

func (g searcher) After(from []*trace.Event, avoid test) trace.EventSet {
	if g.graph == nil {
		return trace.EventSet{}
	}
	return g.graph.After(from, avoid)
}

func (g searcher) Avoiding(avoid test) trace.EventSet {
	if g.graph == nil {
		return trace.EventSet{}
	}
	return g.graph.Avoiding(avoid)
}

func (g searcher) ComesTo(events []*trace.Event, avoid test) bool {
	return g.graph != nil && g.graph.ComesTo(events, avoid)
}

// A test picks out events.
type test func(*trace.Event) bool

func none(*trace.Event) bool { return false }

func either(tests ...test) test {
	return func(e *trace.Event) bool {
		return e.What != nil && slices.ContainsFunc(tests, func(t test) bool { return t(e) })
	}
}

// among returns the events of one kind in a set that pass a test.
func among[W trace.What](s *survey, set trace.EventSet, keep func(*trace.Event, W) bool) []*trace.Event {
	var events []*trace.Event
	for e, what := range trace.All[W](&s.Trace) {
		if set.Has(e) && keep(e, what) {
			events = append(events, e)
		}
	}
	return events
}

// within returns those of some events that are in a set.
func within(set trace.EventSet, events []*trace.Event) []*trace.Event {
	return trace.Without(events, func(e *trace.Event) bool { return !set.Has(e) })
}

// writesAfter returns the status writes that follow some events on a path with none to avoid.
func (s *survey) writesAfter(from []*trace.Event, avoid test) []*trace.Event {
	if len(from) == 0 || s.searched > maxSearched {
		return nil
	}
	return among(s, s.graph().After(from, avoid), func(*trace.Event, trace.WriteStatus) bool { return true })
}

// An edit is what one site does to one part of the status, on all the paths that come to it.
type edit struct {
	at     trace.Site
	part   *trace.Path
	events []*trace.Event
}

// edits lists the assignments of fields, and the writes of conditions.
// Each call returns copies, whose events a case may narrow.
func (s *survey) edits() []*edit {
	if s.allEdits == nil {
		s.allEdits = s.findEdits()
	}
	copies := make([]*edit, len(s.allEdits))
	for i, x := range s.allEdits {
		copies[i] = new(*x)
	}
	return copies
}

func (s *survey) findEdits() []*edit {
	type key struct {
		at   trace.Site
		part *trace.Path
	}
	var all []*edit
	index := map[key]*edit{}
	add := func(e *trace.Event, part *trace.Path) {
		k := key{e.At, part}
		if index[k] == nil {
			index[k] = &edit{at: e.At, part: part}
			all = append(all, index[k])
		}
		index[k].events = append(index[k].events, e)
	}
	for e, assign := range trace.All[trace.Assign](&s.Trace) {
		add(e, assign.Part)
	}
	for e, set := range trace.All[trace.SetCondition](&s.Trace) {
		if !set.Carried && set.After.Set&ir.Present != 0 {
			add(e, set.Part)
		}
	}
	return all
}

// isOverwrittenBy reports whether an event gives the part another value, or finds that it has its old one.
func (x *edit) isOverwrittenBy(e *trace.Event) bool {
	switch what := e.What.(type) {
	case trace.Assign:
		return e.At != x.at && x.part.Under(what.Part)
	case trace.SetCondition:
		return e.At != x.at && !what.Carried && what.Part == x.part
	case trace.Unchanged:
		return x.part.Under(what.Part)
	}
	return false
}

// taints returns what the edit's part is made from. If a whole status or object is assigned, those are the taints
// that lie under a field of the part's name.
func (x *edit) taints() ir.Taints {
	name := x.part.Name
	if x.part.IsCondition() {
		name = x.part.Parent.Name
	}
	var all ir.Taints
	for use := range x.at.Uses {
		taints := x.at.Resolve(use.Taints).Under(use.To)
		whole := !use.Call && !slices.Contains(use.To.Fields(), name) && use.To != "" || use.Call && !x.part.IsCondition()
		all = all.Union(taints.Map(func(t ir.Taint) ir.Taint {
			if rest, ok := below(t.In, name); ok {
				t.In = rest
			} else if whole || !x.part.IsCondition() && t.In != "" {
				t.Kind = 0
			}
			return t
		}))
	}
	return all
}

// below returns the rest of a part after the first field of a name.
func below(part ir.Part, name string) (ir.Part, bool) {
	for i := range len(part) {
		if i == 0 || part[i-1] == '.' {
			if rest, ok := part[i:].Below(ir.FieldPart(name)); ok {
				return rest, true
			}
		}
	}
	return "", false
}

// placeOf returns where a taint arises, which may be in another package, or the zero place.
func (s *survey) placeOf(t ir.Taint) trace.Place {
	if fn := s.pkg.Program.Func(t.Func); fn != nil {
		return s.pkg.Source.PlaceIn(fn, t.Pos)
	}
	return trace.Place{}
}

// atOrigin places a finding where a taint arises. If that is in another package, it is placed where the value is used.
func (s *survey) atOrigin(f report.Finding, t ir.Taint, origin string, use trace.Note) report.Finding {
	if f.At = s.placeOf(t); f.At.Pos.IsValid() {
		if use.At.Position.Line != f.At.Position.Line || use.At.Position.Filename != f.At.Position.Filename {
			f.Path = append([]trace.Note{use}, f.Path...)
		}
		return f
	}
	if f.At.IsValid() {
		f.Path = append([]trace.Note{{At: f.At, Text: origin}}, f.Path...)
	}
	f.At = use.At
	return f
}
