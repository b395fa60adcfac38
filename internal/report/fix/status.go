package fix

import (
	"go/ast"
	"go/types"
	"slices"

	"honnef.co/go/tools/pattern"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// writesStatus reports whether a call is a library's status write.
func (f *Fixer) writesStatus(call *ast.CallExpr) bool {
	return f.Does(call, ir.SubUpdate, ir.SubPatch, ir.UpdateStatus, ir.PatcherPatch)
}

// Object returns the argument that a library call acts on, or nil.
func (f *Fixer) Object(call *ast.CallExpr) ast.Expr {
	if i := int(f.ModelOf(call).Object); 0 <= i && i < len(call.Args) {
		return call.Args[i]
	}
	return nil
}

// Sent returns the variable whose status a step stores with everything that was edited in it just
// before the step, or nil. That is what a library's write is given, or a helper that hands it to an
// update without fetching or replacing its status first.
//
//	func (r *Reconciler) save(ctx context.Context, w *Widget) error {
//		return r.Status().Update(ctx, w)
//	}
func (f *Fixer) Sent(write Step, place trace.Place) *types.Var {
	switch {
	case write.Call == nil:
		return nil
	case write.Direct:
		if !f.writesStatus(write.Call) || f.Does(write.Call, ir.SubPatch) && f.takesBaseNow(write.Call) {
			return nil
		}
		return f.Root(f.Object(write.Call))
	}
	decl, src := f.DeclOf(write.Call.Fun), f.SourceAt(place.Pos)
	if decl == nil || src == nil {
		return nil
	}
	for at, stmt := range decl.Body.List {
		if s := f.StepOf(stmt, place); s.Direct && s.Call != nil && f.Does(s.Call, ir.SubUpdate, ir.UpdateStatus) {
			v, params := f.Variable(f.Object(s.Call)), f.Info.Defs[decl.Name].(*types.Func).Signature().Params()
			i := slices.Index(slices.Collect(params.Variables()), v)
			if i < 0 || i >= len(write.Call.Args) || slices.ContainsFunc(decl.Body.List[:at], func(s ast.Stmt) bool { return f.MayReplace(s, v) }) {
				return nil
			}
			return f.Root(write.Call.Args[i])
		}
		if Leaves(stmt) {
			break
		}
	}
	return nil
}

// takesBaseNow reports whether a patch copies its own object for a base, so that it is empty.
//
//	r.Status().Patch(ctx, w, client.MergeFrom(w.DeepCopy()))
func (f *Fixer) takesBaseNow(patch *ast.CallExpr) bool {
	return len(patch.Args) > 2 && f.Mentions(patch.Args[2], f.Root(patch.Args[1]))
}

var statusAssignment = pattern.MustParse(`(AssignStmt (SelectorExpr object (Ident "Status")):_ _ _)`)

// MayReplace reports whether a node may replace an object's status in memory: by assigning it, or by
// reading the object from the API server or writing it there.
//
//	w.Status = saved
//	r.Get(ctx, key, w)
//	r.Update(ctx, w)
func (f *Fixer) MayReplace(n ast.Node, object *types.Var) bool {
	assigns := Has(n, func(assign *ast.AssignStmt) bool {
		return f.Variable(f.Match(statusAssignment, assign).Expr("object")) == object
	})
	return object == nil || assigns || len(f.Assignments(n, object)) > 0 || Has(n, func(call *ast.CallExpr) bool {
		if !slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { return IsContext(f.TypeOf(arg)) }) {
			return false
		}
		return f.Root(call.Fun) == object || slices.ContainsFunc(call.Args, func(arg ast.Expr) bool {
			return f.Root(arg) == object && IsReference(f.TypeOf(arg)) && !f.Does(call, ir.Log, ir.LogError, ir.Event)
		})
	})
}

// IsPrimary reports whether a type is, or points to, that of a reconciler's primary.
func IsPrimary(r *trace.Reconciler, t types.Type) bool {
	named := model.Named(t)
	if named == nil || named.Obj().Pkg() == nil {
		return false
	}
	path, name := named.Obj().Pkg().Path(), "."+named.Obj().Name()
	return r.Primary == model.Canonical(path)+name || r.Primary == model.Unversioned(path)+name
}
