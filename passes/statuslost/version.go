package statuslost

import (
	"fmt"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
	"github.com/reconcilelint/reconcilelint/internal/report/fix"
)

// A refusal is an Update from a copy that an earlier write has outdated.
type refusal struct{ update, by trace.Site }

// oldVersions finds the Updates that the API server refuses:
//
//	r.Update(ctx, labelled(w.DeepCopy()))
//	return r.Status().Update(ctx, w)
func oldVersions(f *fix.Fixer, r *trace.Reconciler) []report.Finding {
	var findings []report.Finding
	seen := map[trace.Place]bool{}
	for _, x := range refusals(f, r) {
		at, by := x.places()
		if seen[at] {
			continue
		}
		seen[at] = true
		findings = append(findings, report.Finding{
			ID: catalog.StatusLostOldVersion, At: at, Subject: r.Kind,
			Message: fmt.Sprintf("this update sends a copy of the %s from before an earlier write of the same pass, so it is refused with a Conflict whenever that write changed anything", r.Kind),
			Path:    []trace.Note{{At: by, Text: "this write gives the " + r.Kind + " a new resourceVersion, which that copy does not get"}},
		})
	}
	return findings
}

// places returns where the two writes are. If one helper makes both, its calls tell them apart.
func (x refusal) places() (update, by trace.Place) {
	a, b := x.update, x.by
	for a != b && a.Place() == b.Place() && a.Context.Depth > 0 && b.Context.Depth > 0 {
		a, b = a.Context.Caller, b.Context.Caller
	}
	return a.Place(), b.Place()
}

// areAlternatives reports whether the two writes are in opposite arms of one helper. What chooses between them is
// mostly a setting, which two calls find the same:
//
//	if r.serverSideApply {
//		return r.apply(ctx, w)
//	}
//	return r.Status().Update(ctx, w)
func (x refusal) areAlternatives() bool {
	for a := range x.by.Stack {
		for b := range x.update.Stack {
			if flow := a.Context.Flow; a.Context.Func == b.Context.Func && a.Context.Depth > 0 && !flow.Reaches(a.Block, b.Block) && !flow.Reaches(b.Block, a.Block) && !a.IsDefer() && !b.IsDefer() {
				return true
			}
		}
	}
	return false
}

// A versionFact is a write that has changed something.
type versionFact struct {
	write trace.Site
	// doubted is set if a copy may since have been made current unseen. Once paths are joined, there is no telling
	// on which of them a copy was outdated, so one doubt is enough.
	doubted bool
}

// statusEdited is the fact that a status write has anything to change.
var statusEdited versionFact

func doubt(facts []versionFact) []versionFact {
	for _, fact := range facts {
		if fact != statusEdited {
			facts = trace.With(facts, versionFact{fact.write, true})
		}
	}
	return facts
}

func refusals(f *fix.Fixer, r *trace.Reconciler) []refusal {
	if !trace.Has[trace.OutdatedUpdate](&r.Trace) {
		return nil
	}
	var replies []trace.Site // where a copy may become current again
	for _, e := range r.Events {
		switch e.What.(type) {
		case trace.Refresh, trace.WriteStatus:
			replies = trace.With(replies, e.At)
		}
	}
	changes := map[trace.Site]bool{}
	var found, doubted []refusal
	trace.Fold(r, nil, func(facts []versionFact, e *trace.Event) []versionFact {
		switch what := e.What.(type) {
		case trace.Store, trace.SetCondition, trace.SetUnknownCondition:
			return trace.With(facts, statusEdited)
		case trace.Outdate:
			if _, known := changes[e.At]; !known && what.Rest {
				changes[e.At] = followsEdit(f, r, e.At)
			}
			if what.Rest && changes[e.At] || what.Status && slices.Contains(facts, statusEdited) {
				return trace.With(facts, versionFact{write: e.At})
			}
		case trace.OutdatedUpdate:
			if x := (refusal{e.At, what.By}); slices.Contains(facts, versionFact{what.By, true}) {
				doubted = trace.With(doubted, x)
			} else if slices.Contains(facts, versionFact{write: what.By}) {
				found = trace.With(found, x)
			}
		case trace.Took:
			if len(facts) > 0 && guessesRound(what, replies) && what.Branch.Rejoins() {
				return doubt(facts)
			}
		case trace.WriteStatus:
			if call := e.At.Instruction().Call; call == nil || call.Model.Effect == ir.NoEffect {
				return doubt(facts) // the settings say that it writes, and not what it does with the reply
			}
		case trace.Escape, trace.Lend:
			return doubt(facts)
		}
		return facts
	})
	gs := newGuards()
	return slices.DeleteFunc(found, func(x refusal) bool {
		between := func(at trace.Site) bool { return x.by.LeadsTo(at) && at.LeadsTo(x.update) }
		return slices.Contains(doubted, x) || recovers(f.Engine.Program, x.update) || gs.tied(x.by, x.update) || x.areAlternatives() ||
			slices.ContainsFunc(replies, func(at trace.Site) bool { return between(at) && gs.tied(x.by, at) }) ||
			slices.ContainsFunc(r.Steps, func(s *trace.Step) bool { return between(s.At) && mayRefresh(f.Engine.Program, r, s.At) })
	})
}

// traitsOf returns what the call of an instruction may do, if it is one.
func traitsOf(p *ir.Program, in *ir.Instr) ir.Traits {
	if in.Call == nil {
		return 0
	} else if fn := p.Func(in.Call.Name); fn != nil {
		return fn.Traits
	}
	return in.Call.Model.Effect.Traits()
}

// recovers reports whether the pass fetches the object and tries again when an Update is refused. The engine does
// not follow that, as it runs one attempt and lets a status write succeed.
//
//	retry.RetryOnConflict(backoff, func() error {
//		err := r.Status().Update(ctx, w)
//		if apierrors.IsConflict(err) {
//			r.Get(ctx, key, w)
func recovers(p *ir.Program, update trace.Site) bool {
	for at := range update.Stack {
		ctx := at.Context
		if ctx.Depth > 0 && ctx.Func.Traits&ir.GetsObject != 0 {
			if call := ctx.Caller.Instruction().Call; call != nil && (call.Model.Effect == ir.Run || call.Model.Effect == ir.Poll) {
				return true
			}
		}
		for b, block := range ctx.Func.Blocks {
			b := int32(b)
			fetches := slices.ContainsFunc(block.Instrs, func(in ir.Instr) bool { return traitsOf(p, &in)&ir.GetsObject != 0 })
			if fetches && b != at.Block && ctx.Flow.Reaches(at.Block, b) && (ctx.Blocks[b].Reached == 0 || handlesConflict(ctx, b)) {
				return true
			}
		}
	}
	return false
}

// handlesConflict reports whether a block is behind a test for a Conflict.
func handlesConflict(ctx *trace.Context, block int32) bool {
	for ; block > 0; block = ctx.Func.Blocks[block].Idom {
		if slices.ContainsFunc(ctx.Func.Blocks[ctx.Func.Blocks[block].Idom].Instrs, func(in ir.Instr) bool {
			return in.Call != nil && in.Call.Model.Effect == ir.ErrorReason && in.Call.Model.Reasons == ir.Conflict
		}) && ctx.Func.Blocks[block].Body {
			return true
		}
	}
	return false
}

// mayRefresh reports whether a call that was not entered may read or write an object of the primary's type, and so
// make a copy current unseen.
func mayRefresh(p *ir.Program, r *trace.Reconciler, at trace.Site) bool {
	call := at.Instruction().Call
	if call == nil || slices.ContainsFunc(r.Contexts, func(ctx *trace.Context) bool { return ctx.Caller == at }) {
		return false
	}
	seen := map[ir.FuncName]bool{}
	for todo := []ir.FuncName{call.Name}; len(todo) > 0; todo = todo[1:] {
		fn := p.Func(todo[0])
		if fn == nil || seen[fn.Name] || fn.Traits&(ir.GetsObject|ir.WritesAPI) == 0 {
			continue
		}
		if seen[fn.Name] = true; sendsPrimary(p, r, fn) {
			return true
		}
		todo = slices.AppendSeq(todo, fn.References)
	}
	return false
}

// sendsPrimary reports whether a function hands an object of the primary's type to a client, or gets one from it.
func sendsPrimary(p *ir.Program, r *trace.Reconciler, fn *ir.Func) bool {
	isPrimary := func(arg ir.Operand) bool {
		if arg <= 0 {
			return false
		}
		in, _ := definition(fn, arg)
		return in != nil && in.Op == ir.OpConvert && string(in.Type.Name) == r.Primary
	}
	return slices.ContainsFunc(fn.Blocks, func(b ir.Block) bool {
		return slices.ContainsFunc(b.Instrs, func(in ir.Instr) bool {
			return traitsOf(p, &in)&(ir.GetsObject|ir.WritesAPI) != 0 && (string(in.Call.Result.Name) == r.Primary || slices.ContainsFunc(in.Args, isPrimary))
		})
	})
}
