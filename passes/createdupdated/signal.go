package createdupdated

import (
	"cmp"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// A signal is an edge of a branch that is taken only for something that holds in one pass, or until a restart:
//
//	if op == controllerutil.OperationResultCreated {
//	if w.Generation == 1 {
//	if _, ok := r.seen[req.Name]; !ok {
type signal struct {
	branch *trace.Branch
	edge   int
	origin *trace.Origin
}

var signalKinds = []trace.OriginKind{trace.FromWrite, trace.FromFirstGeneration, trace.FromNeverObserved, trace.FromEventKind, trace.FromSeen}

func signals(r *trace.Reconciler) []signal {
	var found []signal
	for _, b := range r.Branches {
		for edge := range b.Edges {
			for _, kind := range signalKinds {
				origin := b.Edges[edge].Provenance.Direct(kind)
				if b.Edges[edge].Always&kind == 0 || origin == nil || !b.Edges[1-edge].Taken || !b.Alone(edge, kind) {
					continue
				}
				if kind != trace.FromWrite || !b.TestsError && isOrdinary(r, b, 1-edge) {
					found = append(found, signal{b, edge, origin})
				}
			}
		}
	}
	return found
}

// isOrdinary reports whether some path takes an edge for no failure, wait, pause, deletion or write. If none
// does, a flag that a write has set on the other edge only says "it went well":
//
//	ok := r.apply(ctx, child) // false if the write fails
func isOrdinary(r *trace.Reconciler, b *trace.Branch, edge int) bool {
	const special = trace.FromOtherStatus | trace.FromPause | trace.FromFinalizers | trace.FromWrite
	for e, took := range trace.All[trace.Took](&r.Trace) {
		if took.Branch == b && took.Edge == edge && !e.Deleting && took.Provenance.Kinds()&special == 0 && took.Reasons&^ir.AlreadyExists == 0 {
			return true
		}
	}
	return b.Edges[edge].Bare
}

// work returns what runs only on the signal's side: a call or, after a write, the only write of a status field.
func (s signal) work(r *trace.Reconciler) trace.Note {
	found := s.branch.WorkOn(s.edge)
	if found.At.IsValid() || s.origin.Kind != trace.FromWrite {
		return found
	}
	found = trace.Note{}
	blocks, first, elsewhere := s.branch.Exclusive(s.edge), map[*trace.Path]trace.Site{}, map[*trace.Path]bool{r.ReadyPath: true}
	for e, store := range trace.All[trace.Store](&r.Trace) {
		in := e.At.In(s.branch.At.Context)
		first[store.Part] = cmp.Or(first[store.Part], e.At)
		elsewhere[store.Part] = elsewhere[store.Part] || !in.IsValid() || !slices.Contains(blocks, in.Block)
	}
	for part, at := range first {
		if name := "the only write of " + part.Describe(); !elsewhere[part] && (found.Text == "" || name < found.Text) {
			found = trace.Note{At: at.Place(), Text: name}
		}
	}
	return found
}
