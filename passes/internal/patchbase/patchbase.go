// Package patchbase is the fix that observedgen and statuslost share: it takes the base of a patch before
// the edits that the patch is to carry.
package patchbase

import (
	"cmp"
	"go/ast"
	"go/types"
	"slices"
	"strconv"

	"golang.org/x/tools/go/analysis"
	"honnef.co/go/tools/pattern"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report/fix"
	"github.com/reconcilelint/reconcilelint/passes/internal/generation"
	"github.com/reconcilelint/reconcilelint/passes/internal/statusedit"
)

// Hoist takes the base of a patch before all the edits that it has swallowed.
//
//	w.Status.Endpoint = endpoint
//	base := w.DeepCopy()
//	return r.Status().Patch(ctx, w, client.MergeFrom(base))
func Hoist(f *fix.Fixer, r *trace.Reconciler, base trace.Place) []analysis.SuggestedFix {
	src := f.SourceAt(base.Pos)
	if src == nil || generation.IsSetInPart(r) && slices.ContainsFunc(r.Exits, func(e *trace.Exit) bool { return e.Base == base }) {
		return nil
	}
	call := src.PathTo(base.Pos).Call(base.Pos)
	if call == nil || !f.Does(call, ir.MergeFrom, ir.DeepCopy) {
		return nil
	}
	edits := swallowed(r, base)
	return HoistAbove(f, r, call, func(before []ast.Stmt) int { return firstEdit(f, before, edits) })
}

// HoistAbove moves the copy that a call makes, or takes as a base, up its block. Of the statements before the copy,
// first picks the one to put it above, or returns -1. The reconciler may be nil.
func HoistAbove(f *fix.Fixer, r *trace.Reconciler, call *ast.CallExpr, first func(before []ast.Stmt) int) []analysis.SuggestedFix {
	src, snapshot := f.SourceAt(call.Pos()), snapshotIn(f, call)
	if src == nil || snapshot == nil {
		return nil
	}
	p := src.PathOf(snapshot)
	list, at := p.Statement()
	decl, object := fix.Innermost[*ast.FuncDecl](p), f.Root(snapshot)
	if list == nil || decl == nil || object == nil {
		return nil
	}
	to := first(list[:at])
	if to < 0 {
		return nil
	}

	d := f.NewDraft(r, src)
	for _, stmt := range list[to:at] {
		d.Require(!f.MayReplace(stmt, object))
	}
	if v := declaredBy(f, list[at]); v != nil {
		d.Require(onlyPatchesStatus(f, decl, v) && !slices.ContainsFunc(list[to:at], func(s ast.Stmt) bool { return fix.MentionsName(s, v.Name()) }))
		d.Move(list[at], list[to])
	} else {
		// The copy is made in the call of the patch, and needs a name.
		name := baseName(f, decl, call)
		patch := fix.Innermost[*ast.CallExpr](src.PathOf(call)[1:])
		d.Require(patch != nil && fix.Holds(call, snapshot.Pos()) && f.Does(patch, ir.SubPatch) && !fix.MentionsName(decl, name))
		d.Require(!f.HasLabel(list[to].Pos(), snapshot.Pos()))
		d.InsertBefore(list[to], name+" := "+d.Copy(snapshot, list[to].Pos()))
		d.Replace(snapshot, name)
	}
	return d.Fix("Take the base of the patch before the edit")
}

// baseName numbers the bases of a function, so that two fixes do not declare one name.
func baseName(f *fix.Fixer, decl *ast.FuncDecl, base *ast.CallExpr) string {
	n := 1
	for call := range fix.All[*ast.CallExpr](decl) {
		if call.End() <= base.Pos() && f.Does(call, ir.MergeFrom) && fix.Has(call.Args[0], fix.AnyNode[*ast.CallExpr]) {
			n++
		}
	}
	if n == 1 {
		return "base"
	}
	return "base" + strconv.Itoa(n)
}

// swallowed returns the edits that a base already held.
func swallowed(r *trace.Reconciler, base trace.Place) []trace.Place {
	var edits []trace.Place
	type edit struct {
		part *trace.Path
		at   trace.Site
	}
	trace.Fold(r, nil, func(latest []edit, e *trace.Event) []edit {
		if part := statusedit.Part(r, e); part != nil {
			return trace.With(trace.Without(latest, func(old edit) bool { return old.part.Under(part) }), edit{part, e.At})
		}
		if w, ok := e.What.(trace.WriteStatus); ok && w.Patch != nil && w.Patch.BaseAt.Place() == base {
			for _, x := range latest {
				if statusedit.InBase(w, x.part) {
					edits = trace.With(edits, cmp.Or(x.at.In(w.Patch.BaseAt.Context), x.at).Place())
				}
			}
		}
		return latest
	})
	for _, e := range r.Exits {
		if e.Base == base && e.Judged() && e.Stored.Generation == trace.GenerationOld {
			edits = append(edits, e.SetGeneration)
		}
	}
	return edits
}

// firstEdit returns the index of the first statement that leads to one of the edits, or -1 unless
// each is made by some statement.
func firstEdit(f *fix.Fixer, list []ast.Stmt, edits []trace.Place) int {
	first := -1
	for _, change := range edits {
		i := slices.IndexFunc(list, func(stmt ast.Stmt) bool { return f.LeadsTo(stmt, change.Pos) })
		if i < 0 {
			return -1
		}
		if first < 0 || i < first {
			first = i
		}
	}
	return first
}

// snapshotIn returns the deep copy that a base is made of, in the call or in the declaration of its argument.
// It includes the type assertion that DeepCopyObject needs.
func snapshotIn(f *fix.Fixer, base *ast.CallExpr) ast.Expr {
	var e ast.Expr = base
	if f.Does(base, ir.MergeFrom) {
		if e = base.Args[0]; f.Root(e) != nil && !fix.Has(e, fix.AnyNode[*ast.CallExpr]) {
			e = f.Initial(f.Root(e))
		}
	}
	copied := e
	if assertion, ok := e.(*ast.TypeAssertExpr); ok {
		copied = assertion.X
	}
	if call, ok := copied.(*ast.CallExpr); ok && f.Does(call, ir.DeepCopy) {
		return e
	}
	return nil
}

// declaredBy returns the variable that a statement declares as a copy or a patch, and that is all it does:
//
//	patch := client.MergeFrom(w.DeepCopy())
func declaredBy(f *fix.Fixer, stmt ast.Stmt) *types.Var {
	if fix.Has(stmt, func(call *ast.CallExpr) bool { return !f.Does(call, ir.MergeFrom, ir.DeepCopy) }) {
		return nil
	}
	return f.Variable(f.Match(declaration, stmt).Expr("name"))
}

var declaration = pattern.MustParse(`(AssignStmt [name] ":=" _)`)

// onlyPatchesStatus reports whether a variable has no use but as the base of status patches. Any
// other would see an older object once it is moved.
//
//	before := w.DeepCopy()
//	if !equality.Semantic.DeepEqual(before.Status, w.Status) { // another use
func onlyPatchesStatus(f *fix.Fixer, decl *ast.FuncDecl, v *types.Var) bool {
	src := f.SourceAt(decl.Pos())
	return !fix.Has(decl, func(id *ast.Ident) bool {
		if f.Info.Uses[id] != v {
			return false
		}
		for _, n := range src.PathOf(id) {
			switch n := n.(type) {
			case *ast.CallExpr:
				if !f.Does(n, ir.MergeFrom) {
					return !f.Does(n, ir.SubPatch) || len(n.Args) < 3 || !fix.Holds(n.Args[2], id.Pos())
				}
			case ast.Stmt:
				patch := declaredBy(f, n)
				return patch == nil || !onlyPatchesStatus(f, decl, patch)
			}
		}
		return true
	})
}
