package trace

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
)

// A Wait is another object on whose account a pass stops short.
type Wait struct {
	Kind ir.TypeName
	// Missing is set if it was not found. Otherwise its status decided.
	Missing bool
	// Created is set if the pass then wrote an object of that kind.
	Created bool
	// Listed is set if the pass did not fetch it by name, as for an item of a list. There may never be one.
	Listed bool
	// At is the read of the object or of its status, and Name what is known of the name that it was read by.
	At   Site
	Name Name
	// Branch and Edge are the way that the pass took for it.
	Branch *Branch
	Edge   int
}

// Waits returns what each exit waits for. Nothing is returned for one that does other work after it has looked, or
// that is reached by a guess.
func (r *Reconciler) Waits() map[*Exit][]Wait {
	// The fold carries numbers, which cost far less to unite. An odd one is for the wait after its object was written.
	var all []Wait
	began, numbers, reads := map[*Event]int16{}, map[Wait]int16{}, r.reads()
	for e, took := range All[Took](&r.Trace) {
		w := reads.waitOf(took)
		if w.Kind == "" || model.HoldsAnyKind(w.Kind) || e.Exempt {
			continue
		}
		if _, known := numbers[w]; !known {
			if len(all) >= maxWaits {
				continue
			}
			created := w
			created.Created = true
			numbers[w], all = int16(len(all)), append(all, w, created)
		}
		began[e] = numbers[w]
	}
	if len(all) == 0 {
		return nil
	}
	waits := map[*Exit][]Wait{}
	for exit, open := range Fold(r, nil, func(open []int16, e *Event) []int16 {
		switch what := e.What.(type) {
		case Took:
			if n, ok := began[e]; ok {
				// A helper's verdict is tested again by its caller, which is where the pass stops.
				at := all[n].At
				return With(Without(open, func(earlier int16) bool { return earlier != n && all[earlier].At.In(at.Context) == at }), n)
			} else if what.IsGuess() {
				return nil
			}
		case Write:
			var kept []int16
			for _, n := range open {
				if all[n].Missing && all[n].Kind == what.Step.Object {
					kept = With(kept, n|1)
				}
			}
			return kept
		case Work:
			return nil
		}
		return open
	}) {
		for _, n := range open {
			if exit.Exempt == NotExempt && r.stopsFor(exit, all[n]) {
				waits[exit] = append(waits[exit], all[n])
			}
		}
	}
	return waits
}

// maxWaits keeps their numbers in range.
const maxWaits = 1 << 14

// reads says which other objects a run has read.
type reads struct {
	// fetches holds each by its site, and by each call that leads to no other: a helper's failure is one step.
	fetches map[Site]*Fetch
	names   map[*Path]Name
	// kinds remembers whose status a site reads.
	kinds map[Site]ir.TypeName
}

func (r *Reconciler) reads() reads {
	out := reads{map[Site]*Fetch{}, map[*Path]Name{}, map[Site]ir.TypeName{}}
	for e, fetch := range All[Fetch](&r.Trace) {
		out.names[fetch.Object] = fetch.Name
		for call := range e.At.Stack {
			if other, ok := out.fetches[call]; !ok {
				out.fetches[call] = &fetch
			} else if other != nil && other.Object != fetch.Object {
				out.fetches[call] = nil
			}
		}
	}
	return out
}

// waitOf returns the wait that taking an edge may be, or one without a kind.
func (r reads) waitOf(took Took) Wait {
	w := Wait{Branch: took.Branch, Edge: took.Edge}
	if o := took.Provenance.Direct(FromFailure); o != nil {
		if fetch := r.fetches[o.Step.At]; fetch != nil && took.Reasons&ir.NotFound != 0 {
			w.Kind, w.Missing, w.At, w.Name = fetch.Object.Type, true, o.Step.At, fetch.Name
		}
	} else if o := took.Provenance.Direct(FromOtherStatus); o != nil && o.Path != nil && o.At.IsValid() {
		name, fetched := r.names[o.Path.Root]
		if w.At, w.Kind, w.Name, w.Listed = o.At, o.Path.Root.Type, name, !fetched; w.Kind == "" {
			if _, known := r.kinds[o.At]; !known {
				r.kinds[o.At] = kindRead(o.At)
			}
			w.Kind = r.kinds[o.At]
		}
	}
	return w
}

// kindRead returns the kind whose status a site reads, for an object that was not fetched by itself:
//
//	for _, pod := range pods.Items {
//		if pod.Status.Phase != corev1.PodRunning {
func kindRead(at Site) ir.TypeName {
	for _, input := range at.Inputs() {
		if f := input.Instruction().Field; f != nil && f.Role == ir.RoleStatus {
			return f.Owner
		}
	}
	return ""
}

// stopsFor reports whether an exit is taken for a wait that is open on the way there.
func (r *Reconciler) stopsFor(e *Exit, w Wait) bool {
	why, b := e.Reason, w.Branch
	switch {
	case why != nil && why.Class == Waiting && why.At == w.At:
		return true
	case why != nil && why.Step != nil && why.Step.At != w.At:
		// if job.Status.Succeeded == 0 { return errors.New("not yet") }
		return why.Step.Kind == BuiltStep && b.Controls(w.Edge, why.Step.At)
	case e.Stored.Ready == ReadyRaised:
		return false
	case w.Missing:
		return e.Class != Failure && b.IsBody(w.Edge) && b.leavesBy(w.Edge) && b.At.Context.EndsPass()
	case e.Stored.Ready == ReadyLowered:
		// It runs to the end, and says that it is not ready.
		return e.LoweringSite.IsValid() && b.Controls(w.Edge, e.LoweringSite) || r.derivesReady(w.At)
	}
	// Where no status is given up, work is: if job.Status.Succeeded == 0 { return nil }
	return b.leavesBy(w.Edge) && b.DidOn(1-w.Edge)&Works != 0 && b.DidOn(w.Edge)&Works == 0
}

// leavesBy reports whether an edge does not come back to what follows the branch, or its loop.
func (b *Branch) leavesBy(edge int) bool {
	blocks := b.Exclusive(edge)
	return len(blocks) > 0 && !slices.ContainsFunc(blocks, func(block int32) bool {
		return len(Union(blocks, b.At.Context.Func.Blocks[block].Succs)) > len(blocks)
	})
}

// derivesReady reports whether the ready condition is made True from a read of another object's status.
func (r *Reconciler) derivesReady(read Site) bool {
	for _, d := range All[Derive](&r.Trace) {
		if d.From != nil && d.From.At == read && (d.Type != "" && d.Type == r.Ready || d.Field != nil && d.Field == r.ReadyPath) {
			return true
		}
	}
	return false
}

// EndsPass reports whether a function is the reconciler's, or one that returns the reconciler's result for it.
func (ctx *Context) EndsPass() bool {
	return ctx.Depth == 0 || ctx.Caller.Instruction().Call != nil && ctx.Caller.Instruction().Call.Result.Name == model.ReconcileResult
}
