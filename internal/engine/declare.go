package engine

import (
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// declaration returns what the functions setting would have to describe for the engine not to come to a gap.
// That is the callee that it could not follow, or else the helper in which it lost sight of the primary:
//
//	func (r *Reconciler) runHook(ctx context.Context, w *Widget) error { return r.hook(ctx, w) }
func declaration(at trace.Site, escape trace.Escape) trace.Declaration {
	if canDeclare(escape.Callee.Func) {
		return escape.Callee
	} else if escape.AtLimit {
		return trace.Declaration{}
	}
	for ctx := at.Context; ctx != nil && ctx.Caller.IsValid(); ctx = ctx.Caller.Context {
		switch fn := ctx.Func; {
		case fn.Traits&(ir.GetsObject|ir.WritesStatus) != 0:
			return trace.Declaration{} // too much of the pass for an entry to describe
		case canDeclare(fn.Name) && (ctx.HandedPrimary || fn.Traits&(ir.EditsStatus|ir.EditsConditions) == 0):
			return trace.Declaration{Func: fn.Name, Indirect: !ctx.HandedPrimary}
		}
	}
	return trace.Declaration{}
}

// canDeclare is false for a closure, and for a method of an interface that has no name.
func canDeclare(name ir.FuncName) bool {
	return strings.Contains(string(name), ".") && !strings.ContainsAny(string(name), "$ ,*(){}")
}
