package cachewrite

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report/fix"
)

// copyFirst replaces the object by a copy: just before it is written if that is safe, or else before its variable is
// first used, so that all that is derived from it, and all that reads the edit later, belongs to the copy:
//
//	pod, err := c.pods.Get(name)
//	if err != nil {
//		return err
//	}
//	pod = pod.DeepCopy()
//
// There is no fix if the code may see the edit by another name, which would then keep the original.
func copyFirst(f *fix.Fixer, w ir.CacheWrite, at, got trace.Place) []analysis.SuggestedFix {
	src := f.SourceAt(at.Pos)
	if src == nil {
		return nil
	}
	if callee, param := misplacedCopy(f, src, w, at.Pos); callee != nil {
		return f.Once(param.Pos(), func() []analysis.SuggestedFix { return copyEarlier(f, src, callee, param) })
	}
	if fixes := copyAtWrite(f, src, w, at.Pos); fixes != nil {
		return fixes
	}
	if !got.Pos.IsValid() || f.SourceAt(got.Pos) != src {
		return nil
	}
	v, scope := assignedBy(f, src, w, got.Pos)
	if v == nil {
		v, scope = unpacked(f, src, writtenThrough(f, src, w, at.Pos))
	}
	if v == nil || !hasDeepCopy(v.Type()) || len(scope) == 0 || at.Pos < scope[0].Pos() || at.Pos >= scope[len(scope)-1].End() {
		return nil
	}
	first := slices.IndexFunc(scope, func(s ast.Stmt) bool { return f.Mentions(s, v) && !isGuard(f, s) })
	if first < 0 || f.HasLabel(scope[0].Pos(), at.Pos) {
		return nil
	}
	return f.Once(scope[first].Pos(), func() []analysis.SuggestedFix {
		d := f.NewDraft(nil, src)
		d.Require(f.Lookup(v.Name(), scope[first].Pos()) == v && !isCompared(f, scope, v))
		// A generated DeepCopy returns nil for nil, so it may come before the test for a missing object.
		return copyBefore(d, scope[first:], v, v.Name()+".DeepCopy()")
	})
}

// copyBefore finishes a draft that assigns a copy to a variable, before the first of some statements. If one of them
// does that already, it is moved there.
func copyBefore(d *fix.Draft, list []ast.Stmt, v *types.Var, copied string) []analysis.SuggestedFix {
	d.Require(!isEditLost(d.Fixer, v, list[0].Pos()))
	if i := copyIn(d.Fixer, list, v); i > 0 {
		d.Shift(list[i], list[0])
		return d.Fix("Take the DeepCopy of " + v.Name() + " before the first write")
	}
	d.InsertBefore(list[0], v.Name()+" = "+copied)
	return d.Fix("Edit a DeepCopy of " + v.Name())
}

// isGuard reports whether a statement only looks at objects, and leaves without a write if it does not like them:
//
//	if pod == nil || pod.DeletionTimestamp != nil {
//		return nil
//	}
func isGuard(f *fix.Fixer, stmt ast.Stmt) bool {
	branch, ok := stmt.(*ast.IfStmt)
	if !ok || branch.Init != nil || branch.Else != nil || !fix.NeverGoesOn(branch.Body.List) || !f.OnlyReads(branch.Cond) {
		return false
	}
	_, returns := branch.Body.List[len(branch.Body.List)-1].(*ast.ReturnStmt)
	return returns && !slices.ContainsFunc(f.Engine.CacheWrites(), func(w ir.CacheWrite) bool { return fix.Holds(stmt, f.Engine.PlaceOfSpot(w.At).Pos) })
}

// assignedBy returns the variable that takes the result of a lister's own call, and the statements after that.
func assignedBy(f *fix.Fixer, src *fix.Source, w ir.CacheWrite, got token.Pos) (*types.Var, []ast.Stmt) {
	list, i := src.PathTo(got).Statement()
	if w.Got != w.Source.At || !w.Got.Call || list == nil {
		return nil, nil
	}
	assign, ok := list[i].(*ast.AssignStmt)
	if !ok || len(assign.Rhs) != 1 || assign.Rhs[0] != ast.Expr(src.PathTo(got).Call(got)) {
		return nil, nil
	}
	v := f.Variable(assign.Lhs[0])
	if v == nil || !hasDeepCopy(v.Type()) {
		return nil, nil
	}
	return v, list[i+1:]
}

// writtenThrough returns the only variable of the object's type, or of an interface for objects, that a write names.
func writtenThrough(f *fix.Fixer, src *fix.Source, w ir.CacheWrite, pos token.Pos) *types.Var {
	path := src.PathTo(pos)
	var exprs []ast.Expr
	if call := path.Call(pos); w.At.Call && call != nil {
		exprs = append([]ast.Expr{call.Fun}, call.Args...)
	} else if assign := fix.Innermost[*ast.AssignStmt](path); !w.At.Call && assign != nil {
		exprs = assign.Lhs
	}
	var found *types.Var
	for _, e := range exprs {
		v := f.Root(e)
		if v == nil || v == found || !isAnyObject(v.Type()) && (!hasDeepCopy(v.Type()) || model.Named(v.Type()).Obj().Name() != kindOf(w)) {
			continue
		}
		if found != nil {
			return nil
		}
		found = v
	}
	return found
}

// unpacked returns a variable with the statements of its scope, if it is taken from something that has no other use:
//
//	pod := obj.(*corev1.Pod)
//	for _, pod := range pods {
func unpacked(f *fix.Fixer, src *fix.Source, v *types.Var) (*types.Var, []ast.Stmt) {
	if v == nil {
		return nil, nil
	}
	path := src.PathTo(v.Pos())
	signature, body := path.Function()
	list, i := path.Statement()
	if body == nil || list == nil || fix.Holds(signature, v.Pos()) || len(f.Assignments(body, v)) > 0 {
		return nil, nil
	}
	var from ast.Expr
	scope := list[i+1:]
	switch s := list[i].(type) {
	case *ast.AssignStmt:
		if assert, ok := s.Rhs[0].(*ast.TypeAssertExpr); ok && len(s.Rhs) == 1 {
			from = assert.X
		}
	case *ast.RangeStmt:
		from, scope = s.X, s.Body.List
	}
	// A variable of an enclosing function, or a result, may be read after this one has returned.
	holder := f.Root(from)
	if holder == nil || holder.Pos() < signature.Pos() || holder.Kind() == types.ResultVar || !isOnlyUse(f, body, from) {
		return nil, nil
	}
	return v, scope
}

// isOnlyUse reports whether an expression is a variable, or an object of an event, that nothing else in a body reads.
func isOnlyUse(f *fix.Fixer, body *ast.BlockStmt, from ast.Expr) bool {
	holder := f.Root(from)
	field, selects := from.(*ast.SelectorExpr)
	if selects && !model.IsCacheEvent(f.TypeOf(field.X)) || !selects && f.Variable(from) == nil {
		return false
	}
	only := true
	ast.Inspect(body, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.BinaryExpr:
			if f.IsNil(n.Y) && types.ExprString(n.X) == types.ExprString(from) {
				return false // a copy is nil only if the original is
			}
		case *ast.SelectorExpr:
			if selects && f.Variable(n.X) == holder {
				only = only && (n == field || n.Sel.Name != field.Sel.Name)
				return false
			}
		case *ast.Ident:
			only = only && (ast.Expr(n) == from || f.Info.Uses[n] != holder)
		}
		return only
	})
	return only
}

// isCompared reports whether a variable is compared with another pointer, which a copy would never equal.
func isCompared(f *fix.Fixer, scope []ast.Stmt, v *types.Var) bool {
	return slices.ContainsFunc(scope, func(s ast.Stmt) bool {
		return fix.Has(s, func(e *ast.BinaryExpr) bool {
			return f.Variable(e.X) == v && !f.IsNil(e.Y) || f.Variable(e.Y) == v && !f.IsNil(e.X)
		})
	})
}

// hasDeepCopy reports whether t is a pointer to an object whose DeepCopy returns the same type.
func hasDeepCopy(t types.Type) bool {
	obj, _, _ := types.LookupFieldOrMethod(t, false, nil, "DeepCopy")
	method, ok := obj.(*types.Func)
	return ok && model.Named(t) != nil && model.IsStorable(t) && method.Signature().Results().Len() == 1 &&
		types.Identical(method.Signature().Results().At(0).Type(), t)
}

// isAnyObject reports whether t is an interface for objects, such as client.Object.
func isAnyObject(t types.Type) bool {
	return types.IsInterface(t) && model.Named(t) != nil && model.HasMethod(t, "DeepCopyObject")
}
