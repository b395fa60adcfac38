package statusvalue

import (
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// The events show that a path exists, but not that a pass with nothing new to do takes it: many branches leave no
// event, and a join forgets which flag was set. So the branches that lead to a site are also judged one by one.

// A footing is how much is known of what a branch tests.
type footing uint8

const (
	// free is a test of something that can stay as it is, either way, from pass to pass.
	free footing = iota
	// unknown is a test of something else, which has nothing to do with time or the stored status as far as can be seen.
	unknown
	// suspect is a test that may well ask whether anything has changed, or enough time has passed.
	suspect
)

// reaches reports whether the pass can come to a site, whichever way the suspect branches go. With steady, the pass
// has nothing new to do, and the unknown branches count too.
func (p *nextPass) reaches(at trace.Site, steady bool) bool {
	for call := range at.Stack {
		if !p.reachesBlock(call.Context, call.Block, steady) {
			return false
		}
	}
	return true
}

func (p *nextPass) reachesBlock(ctx *trace.Context, target int32, steady bool) bool {
	// Each block comes after those that lead to it, loops aside.
	sure := make([]bool, target+1)
	sure[target] = true
	for b := target - 1; b >= 0; b-- {
		block, branch := &ctx.Func.Blocks[b], ctx.Blocks[b].Branch
		leads := func(to int32) bool {
			if to <= b {
				return ctx.Flow.AfterLoop(to).Has(target)
			}
			return to <= target && sure[to]
		}
		if sure[b] = slices.ContainsFunc(block.Succs, leads); !sure[b] || branch == nil {
			continue
		}
		if block.LoopHead {
			// The body of a loop that comes before the target may run, and leave.
			sure[b] = !ctx.Flow.AfterLoop(b).Has(target) || leads(block.Succs[0]) && leads(block.Succs[1])
			continue
		}
		how, some, all := p.footing(branch), false, true
		for edge, to := range block.Succs {
			switch {
			case !p.mayTake(branch, edge, steady):
			case leads(to):
				some = true
			case how == suspect, how == unknown && steady && !isSetback(branch, edge):
				all = false
			}
		}
		sure[b] = some && all
	}
	return sure[0]
}

// mayTake reports whether nothing that is known keeps the pass from an edge.
func (p *nextPass) mayTake(b *trace.Branch, edge int, steady bool) bool {
	e := &b.Edges[edge]
	if t, ok := p.statusTest(b, edge); !e.Taken || ok && p.refutes(t) || e.Always&(trace.FromCondition|trace.FromNoConditions) != 0 && p.refutesConditions(b.At, e.Provenance) {
		return false
	}
	if !steady {
		return true
	}
	// The other edge has found that there is nothing to change, so this one has found that there is.
	changed := slices.ContainsFunc(b.Edges[1-edge].Provenance, func(o *trace.Origin) bool {
		return o.Kind == trace.FromUnchanged && !p.seesEdit(o)
	})
	return !changed && e.Always&(trace.OneOff|trace.FromFailure) == 0
}

// seesEdit reports whether a comparison comes after the edit and takes in its part, and so never finds it unchanged:
//
//	w.Status.Checked = metav1.Now()
//	if !equality.Semantic.DeepEqual(old.Status, w.Status) {
func (p *nextPass) seesEdit(comparison *trace.Origin) bool {
	return comparison.Path != nil && p.edit.part.Under(comparison.Path) && p.edit.at.LeadsTo(comparison.At) && !p.calls(comparesLoosely)
}

// comparesLoosely reports whether a call is a deep comparison that may leave something out: one with options, or
// by a set of equalities of the project's own.
func comparesLoosely(ctx *trace.Context, in *ir.Instr) bool {
	const semantic = "k8s.io/apimachinery/pkg/api/equality.Semantic"
	if in.Call.Model.Effect != ir.Equality || !in.Call.Receiver {
		return in.Call.Model.Effect == ir.Equality && in.Call.Variadic && in.Args[len(in.Args)-1] >= 0
	}
	for op := in.Args[0]; ; {
		if op < 0 {
			return ctx.Func.Consts[-op-1].Text != semantic
		}
		def, ok := definition(ctx, op)
		if !ok || len(def.Instruction().Args) == 0 {
			return true
		}
		op = def.Instruction().Args[0]
	}
}

// isSetback reports whether an edge leads to code that deals with bad news, or has work to do first. One that just
// leaves may have found that there is nothing to do.
func isSetback(b *trace.Branch, edge int) bool {
	if !b.IsBody(edge) && !b.IsBody(1-edge) {
		return false
	}
	if kindsOf(b)&trace.FromFinalizers != 0 || b.DidOn(edge)&trace.EditsStatus != 0 {
		return b.IsBody(edge)
	}
	fn := b.At.Context.Func
	instrs := fn.Blocks[b.Target(edge)].Instrs
	last := instrs[len(instrs)-1]
	return b.IsBody(edge) && fn.Fallible && last.Op == ir.OpReturn && last.Args[len(last.Args)-1] > 0 && b.DidOn(edge)&trace.WritesStatus == 0
}

func (p *nextPass) footing(b *trace.Branch) footing {
	const explained = trace.FromCondition | trace.FromNoConditions | trace.FromAllTrue | trace.FromUnchanged | trace.FromNewGeneration | trace.FromPause
	_, isStatusTest := p.statusTest(b, 0)
	_, isOtherWay := p.statusTest(b, 1)
	kinds, reads := kindsOf(b), readsOf(b.At.Context, b.At.Instruction().Args[0], 0)
	switch {
	case b.TestsError, !b.Edges[0].Taken || !b.Edges[1].Taken, isStatusTest || isOtherWay, reads&deletion != 0:
		return free
	case reads&conditionType != 0 && b.At.Context.Flow.InLoop(b.At.Block): // a search
		return free
	case reads&clock != 0, kinds&(trace.FromComparison|trace.FromSeen|trace.FromEventKind|trace.FromWriteResult) != 0:
		return suspect
	case kinds&explained != 0 && kinds&trace.FromLost == 0:
		return free
	case reads&(status|conditionType) != 0 && kinds&trace.FromOtherStatus == 0:
		return suspect
	case kinds&trace.FromOtherStatus != 0 && (reads&(status|opaque) == status || kinds&trace.FromLost == 0):
		return free
	case reads == spec && comparesWithConstant(b) && !p.updatesUnder(b):
		return free
	}
	return unknown
}

// statusTest returns what an edge finds of a field of the status, if the branch compares that with a constant.
func (p *nextPass) statusTest(b *trace.Branch, edge int) (trace.TestStatus, bool) {
	at, equal := b.At, edge == 0
	for op := at.Instruction().Args[0]; ; {
		def, ok := definition(at.Context, op)
		if !ok {
			return trace.TestStatus{}, false
		}
		in := def.Instruction()
		if in.Op == ir.OpNot {
			op, equal = in.Args[0], !equal
			continue
		}
		if in.Op == ir.OpCompare || in.Op == ir.OpCall {
			at, equal = def, equal == (in.Relation == ir.Equal)
		}
		break
	}
	for e, t := range trace.All[trace.TestStatus](&p.Trace) {
		if e.At == at && t.Equal == equal {
			return t, true
		}
	}
	return trace.TestStatus{}, false
}

// A reading is a set of the things that a condition is computed from.
type reading uint8

const (
	spec   reading = 1 << iota
	status         // of any object
	deletion
	conditionType
	clock
	opaque // a flag, a lookup or a call that is not looked into
)

// readsOf returns what a register is computed from, within its function.
func readsOf(ctx *trace.Context, op ir.Operand, depth int) reading {
	const maxDepth = 12
	def, ok := definition(ctx, op)
	if !ok || depth == maxDepth {
		if op < 0 {
			return 0
		}
		return opaque
	}
	var reads reading
	switch in := def.Instruction(); {
	case in.Field != nil && in.Field.Role == ir.RoleConditionField && in.Field.Name == "Type":
		return conditionType
	case in.Field != nil && (in.Field.Role == ir.RoleStatus || in.Field.Role == ir.RoleConditionField || strings.HasSuffix(string(in.Field.Owner), "Status")):
		return status
	case in.Field != nil && in.Field.Role == ir.RoleDeletion, in.Call != nil && (in.Call.Model.Effect == ir.Deleted || in.Call.Model.Text == "DeletionTimestamp"):
		return deletion
	case in.Field != nil && in.Field.Name == "Spec":
		return spec
	case in.Call != nil && (strings.HasPrefix(string(in.Call.Name), "time.") || ir.TypeName(in.Call.Name).Short() == "Now" || ir.TypeName(in.Call.Name).Short() == "Since"):
		return clock
	case in.Call != nil && in.Call.Model.Effect == ir.NoEffect, in.Op == ir.OpLookup, len(in.Args) == 0:
		reads = opaque
	}
	for _, arg := range def.Instruction().Args {
		reads |= readsOf(ctx, arg, depth+1)
	}
	return reads
}

// comparesWithConstant reports whether a branch is on one value alone. Two that are compared are mostly what is
// wanted and what there is, and the pass then makes them the same.
func comparesWithConstant(b *trace.Branch) bool {
	def, ok := definition(b.At.Context, b.At.Instruction().Args[0])
	return ok && (def.Instruction().Op != ir.OpCompare || slices.Min(def.Instruction().Args) < 0)
}

// updatesUnder reports whether the body of a branch updates the primary, and so may change what was tested.
func (s *survey) updatesUnder(b *trace.Branch) bool {
	for e, write := range trace.All[trace.Outdate](&s.Trace) {
		if write.Rest && (b.IsBody(0) && b.Controls(0, e.At) || b.IsBody(1) && b.Controls(1, e.At)) {
			return true
		}
	}
	return false
}
