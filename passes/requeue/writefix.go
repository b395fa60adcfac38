package requeue

import (
	"go/ast"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report/fix"
)

// mendWrite returns the fix for a call that drops the error of a status write.
func (j *judge) mendWrite(call trace.Site) []analysis.SuggestedFix {
	path, pos := j.syntaxAt(call), call.Place().Pos
	if path == nil {
		return nil
	}
	src := j.fixer.SourceAt(pos)
	w, ok := droppedAt(j.fixer, src, path.Call(pos))
	if !ok || !j.failsOnlyToStore(call) || j.mayLackPrimary(call) || j.followsRelease(call) || j.guardsRemoteStep(call) || j.tellsOfDropped(call) {
		return nil
	}
	return j.fixer.Once(pos, func() []analysis.SuggestedFix {
		d := j.fixer.NewDraft(nil, src)
		if fix.Innermost[*ast.FuncLit](path) != nil {
			return assignToResult(d, w)
		}
		return returnAtOnce(d, w)
	})
}

// isUnder reports whether a site is a call, or is reached through it. They may be of different runs.
func isUnder(at, call trace.Site) bool {
	return slices.ContainsFunc(slices.Collect(at.Stack), func(outer trace.Site) bool { return outer.Instruction() == call.Instruction() })
}

// failsOnlyToStore reports whether each error of a call comes from a status write. A helper that also refuses the
// input, or hands back the failure that it has stored, would have that retried too. Some of those errors show only
// where the write fails, and others only where it succeeds.
func (j *judge) failsOnlyToStore(call trace.Site) bool {
	return !slices.ContainsFunc(slices.Concat(j.trace.Events, j.r.Events), func(e *trace.Event) bool {
		ret, ok := e.What.(trace.Return)
		if !ok {
			return false
		}
		if ctx := e.At.Context; !ctx.Func.Fallible || !ctx.Caller.IsValid() || ctx.Caller.Instruction() != call.Instruction() {
			return false
		}
		result := ret.Results[len(ret.Results)-1]
		if err := result.Err(); err != nil {
			return !isUnder(err.Step.At, call) || !isStatusWrite(err.Step.At)
		}
		_, isNil := result.Constant()
		return !isNil
	})
}

// mayLackPrimary reports whether a call also runs when the primary is gone. Its error would be retried for ever:
//
//	defer func() { _ = r.Status().Update(ctx, w) }()
//	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
func (j *judge) mayLackPrimary(call trace.Site) bool {
	var misses []*trace.Event
	for e := range trace.All[trace.Fail](j.trace) {
		if e.At.Place() == j.r.PrimaryEvidence.At {
			misses = append(misses, e)
		}
	}
	after := j.next.After(misses, func(*trace.Event) bool { return false })
	return slices.ContainsFunc(j.trace.Events, func(e *trace.Event) bool { return after.Has(e) && isUnder(e.At, call) })
}

// followsRelease reports whether a call may write the status once a finalizer is removed, so that each deletion would
// end with NotFound. Cluster API's patch helper passes over that itself.
func (j *judge) followsRelease(call trace.Site) bool {
	t := j.r.Deletion
	if t == nil {
		return false
	}
	var releases []*trace.Event
	for e, edit := range trace.All[trace.EditFinalizer](t) {
		if !edit.Adds {
			releases = append(releases, e)
		}
	}
	after := t.Successors().After(releases, func(*trace.Event) bool { return false })
	return slices.ContainsFunc(t.Events, func(e *trace.Event) bool {
		return after.Has(e) && isUnder(e.At, call) && isStatusWrite(e.At) && !strings.HasPrefix(string(e.At.Instruction().Call.Name), model.ClusterAPIPrefix)
	})
}

// guardsRemoteStep reports whether a call may come after a step outside the cluster that runs only for some statuses.
// Until the write succeeds, each retry would repeat that step:
//
//	if w.Status.TokenID == "" {
//		w.Status.TokenID, err = r.Vault.CreateToken(ctx)
func (j *judge) guardsRemoteStep(call trace.Site) bool {
	guards := trace.Without(j.trace.Branches, func(b *trace.Branch) bool {
		return b.TestsError || !readsStatus(b.At.Context.Func, b.At.Instruction().Args[0]) &&
			b.Edges[0].Provenance.Kinds()&(trace.FromCondition|trace.FromComparison) == 0
	})
	for e, fail := range trace.All[trace.Fail](j.trace) {
		if fail.Step.Kind == trace.RemoteStep && (call.Context.Deferred || e.At.LeadsTo(call)) &&
			slices.ContainsFunc(guards, func(b *trace.Branch) bool { return b.At.LeadsTo(e.At) }) {
			return true
		}
	}
	return false
}

// readsStatus reports whether an operand is computed from a status, short of a phi.
func readsStatus(fn *ir.Func, op ir.Operand) bool {
	for from, i := []ir.Operand{op}, 0; i < len(from); i++ {
		if in := fn.Definition(from[i]).Instr; in != nil {
			if in.Field != nil && in.Field.Role == ir.RoleStatus {
				return true
			}
			from = trace.Union(from, in.Args)
		}
	}
	return false
}

// tellsOfDropped reports whether a call is right in the handler of any failure of an API call or a remote step. It is
// that error which should be returned, and returning only the write's would make its loss look meant:
//
//	if err := r.Get(ctx, key, secret); err != nil {
//		_ = r.Status().Update(ctx, w)
//		return ctrl.Result{}, nil
func (j *judge) tellsOfDropped(call trace.Site) bool {
	for _, took := range trace.All[trace.Took](j.trace) {
		b, failed := took.Branch, took.Provenance.Direct(trace.FromFailure)
		if failed == nil || failed.Step.Kind.InProcess() || b.At.Context != call.Context || b.Target(took.Edge) != call.Block {
			continue
		}
		if test := b.At.Context.Func.Definition(b.At.Instruction().Args[0]).Instr; test != nil && test.Op == ir.OpCompare {
			return true
		}
	}
	return false
}
