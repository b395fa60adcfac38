package statuslost

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
	"github.com/reconcilelint/reconcilelint/internal/report/fix"
	"github.com/reconcilelint/reconcilelint/passes/internal/excuse"
	"github.com/reconcilelint/reconcilelint/passes/internal/generation"
	"github.com/reconcilelint/reconcilelint/passes/internal/patchbase"
)

// fixLoss fixes a late base or a write to the wrong endpoint.
func fixLoss(f *fix.Fixer, r *trace.Reconciler, loss loss) []analysis.SuggestedFix {
	switch loss.id {
	case catalog.StatusLostLateBase:
		return patchbase.Hoist(f, r, loss.by.At)
	case catalog.StatusLostWrongEndpoint:
		return reroute(f, r, loss.by.At)
	}
	return nil
}

// hoist fixes a late base that one function shows by itself.
func (p localPatch) hoist(merge *ast.CallExpr) []analysis.SuggestedFix {
	return patchbase.HoistAbove(p.Fixer, nil, merge, p.firstEdit)
}

// firstEdit returns the index of the statement at which the edits before a copy begin, or -1 if some may lie beyond
// code that is not understood. What is read from the status may share its lists, so that counts as an edit:
//
//	status := job.GetStatus()
//	status.MarkStarted()
//	job.SetStatus(status)
func (p localPatch) firstEdit(before []ast.Stmt) int {
	first, blocked := -1, false
	for i, stmt := range slices.Backward(before) {
		_, edits := p.edit(stmt)
		switch {
		case fix.Has(stmt, func(call *ast.CallExpr) bool { return p.Does(call, ir.SubPatch, ir.SubUpdate, ir.UpdateStatus, ir.Get) }):
			return first // the object is as the server has it
		case edits || p.sharesStatus(stmt) || fix.Has(stmt, func(s ast.Stmt) bool { _, ok := p.edit(s); return ok }):
			if blocked || !edits && !p.isInert(stmt, true) {
				return -1
			}
			first = i
		default:
			blocked = blocked || !p.isInert(stmt, true)
		}
	}
	return first
}

// sharesStatus reports whether a statement gives a variable a part of the object, through which it could be edited.
func (p localPatch) sharesStatus(stmt ast.Stmt) bool {
	assign, ok := stmt.(*ast.AssignStmt)
	if !ok || fix.IsBasic(p.TypeOf(assign.Lhs[0]), types.IsConstType) {
		return false
	}
	return fix.Has(assign.Rhs[0], func(sel *ast.SelectorExpr) bool {
		return p.isObject(sel.X) && (strings.Contains(sel.Sel.Name, "Status") || strings.Contains(sel.Sel.Name, "Condition"))
	})
}

// reroute sends a plain write through the status writer.
//
//	w.Status.Endpoint = endpoint
//	return r.Update(ctx, w) // becomes r.Status().Update
func reroute(f *fix.Fixer, r *trace.Reconciler, write trace.Place) []analysis.SuggestedFix {
	src := f.SourceAt(write.Pos)
	if src == nil {
		return nil
	}
	call := src.PathTo(write.Pos).Call(write.Pos)
	if call == nil || !f.Does(call, ir.Update, ir.UpdateCopy) || editsMore(f, r, call) || exposesExits(f, r, src, call) {
		return nil
	}
	sel, ok := call.Fun.(*ast.SelectorExpr)
	if !ok {
		return nil
	}
	d, client := f.NewDraft(r, src), f.TypeOf(sel.X)
	if f.Does(call, ir.UpdateCopy) {
		d.Require(accepts(f, method(f, client, "UpdateStatus"), call))
		d.Replace(sel.Sel, "UpdateStatus")
	} else {
		status := method(f, client, "Status")
		d.Require(status != nil && status.Params().Len() == 0 && status.Results().Len() == 1 &&
			accepts(f, method(f, status.Results().At(0).Type(), sel.Sel.Name), call))
		d.Insert(sel.Sel.Pos(), "Status().")
	}
	return d.Fix("Write through the status subresource")
}

// method returns the signature of a type's method, or nil.
func method(f *fix.Fixer, t types.Type, name string) *types.Signature {
	obj, _, _ := types.LookupFieldOrMethod(t, true, f.Pass.Pkg, name)
	if fn, ok := obj.(*types.Func); ok {
		return fn.Signature()
	}
	return nil
}

// accepts reports whether a call could be made to another function in place of its own.
func accepts(f *fix.Fixer, sig *types.Signature, call *ast.CallExpr) bool {
	own := f.Signature(call)
	if sig == nil || call.Ellipsis.IsValid() || !types.Identical(sig.Results(), own.Results()) ||
		sig.Params().Len() != own.Params().Len() || sig.Variadic() != own.Variadic() {
		return false
	}
	for i, arg := range call.Args {
		if !types.AssignableTo(f.TypeOf(arg), fix.ParameterType(sig, i)) {
			return false
		}
	}
	return true
}

// exposesExits reports whether a status write in place of a call would be wrong in a new way: the
// first of a reconciler whose failures leave the ready condition alone, or one that stores the generation on the
// wrong exits.
func exposesExits(f *fix.Fixer, r *trace.Reconciler, src *fix.Source, call *ast.CallExpr) bool {
	if !r.WritesStatus && r.Ready != "" && generation.IsNeverSet(f.Engine.Program, r) || generation.IsSetInPart(r) {
		return true
	}
	list, _ := src.PathOf(call).Statement()
	excuses := excuse.For(r)
	return slices.ContainsFunc(r.Exits, func(e *trace.Exit) bool {
		if !e.Judged() || e.Class != trace.Failure && e.Class != trace.Waiting {
			return false
		}
		stale := e.Memory.Ready == trace.ReadyInherited
		if list == nil || list[len(list)-1].Pos() != e.At.Pos {
			return !r.WritesStatus && e.Stored.Ready == trace.ReadyInherited && !excuses.Transient(e)
		}
		if e.Memory.Generation == trace.GenerationSet {
			return stale || e.Guard != nil
		}
		return stale && !r.WritesStatus || e.Memory.Generation == trace.GenerationOld && generation.IsDueOnFailure(r)
	})
}
