package fix

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/engine/facts"
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/sideeffect"
)

func (f *Fixer) effects() *sideeffect.Checker {
	if f.checker == nil {
		f.checker = sideeffect.NewChecker(f.Info, f.Pass.Files, f.Pass.ResultOf[facts.Analyzer].(*facts.Result).Program())
	}
	return f.checker
}

// OnlyReads reports whether code does nothing but compute and log, so that it may be skipped or repeated.
func (f *Fixer) OnlyReads(n ast.Node) bool {
	effects := f.effects().Code(n, n.Pos(), f.mapsTime)
	return effects != nil && len(effects.Edits) == 0
}

// mapsTime matches a method of an interface that makes a time of another, which is taken only to compute:
//
//	schedule.Next(now)
func (f *Fixer) mapsTime(n ast.Node) bool {
	call, ok := n.(*ast.CallExpr)
	if !ok || len(call.Args) != 1 || f.Variable(call.Args[0]) == nil {
		return false
	}
	method, ok := call.Fun.(*ast.SelectorExpr)
	return ok && f.Variable(method.X) != nil && types.IsInterface(f.TypeOf(method.X)) &&
		model.Is(f.TypeOf(call.Args[0]), "time", "Time") && model.Is(f.TypeOf(call), "time", "Time")
}

// RequireRepeatable spoils the draft unless a statement may run more often than it does: unless it only edits and
// writes the status of the primary, and logs.
func (d *Draft) RequireRepeatable(stmt ast.Stmt) {
	d.Require(d.mayRunAt(stmt, stmt.Pos(), nil) && !d.reaches(stmt, ir.Event))
}

// reaches reports whether code, or a function of the package that it leads to, makes a library call with an effect.
func (f *Fixer) reaches(n ast.Node, effect ir.Effect) bool {
	does := func(call *ast.CallExpr) bool { return f.Does(call, effect) }
	return Has(n, func(call *ast.CallExpr) bool {
		decl := f.DeclOf(call.Fun)
		return does(call) || decl != nil && slices.ContainsFunc(f.Reachable(decl), func(d *ast.FuncDecl) bool { return Has(d, does) })
	})
}

// mayRunAt reports whether a copy of a node, with some changes, would at a position only edit and write
// the status of the primary, log and send events.
func (d *Draft) mayRunAt(n ast.Node, at token.Pos, changes []analysis.TextEdit) bool {
	omit := func(n ast.Node) bool { return Covered(changes, n) }
	effects := d.effects().Code(n, at, omit)
	if effects == nil || d.mayPanic(n, omit) {
		return false
	}
	for _, change := range effects.Edits {
		if change.Var != effects.Edits[0].Var || !d.editsPrimary(change) {
			return false
		}
	}
	if slices.ContainsFunc(effects.Edits, func(e sideeffect.Edit) bool { return e.Written }) && d.looksForCancellation(at) {
		return false
	}
	return d.areLive(effects.Contexts, nil)
}

// editsPrimary rules out a child, and an object that the reconciler keeps between passes:
//
//	deployment.Status.Replicas = 0
//	r.last.Status.Ready = false
func (d *Draft) editsPrimary(change sideeffect.Edit) bool {
	if d.reconciler == nil || !d.effects().HasPlainAccessors(ir.TypeName(d.reconciler.Primary)) {
		return false
	}
	if decl := d.declAt(d.reconciler.At.Pos); decl != nil && decl.Recv != nil {
		if model.Named(d.TypeOf(decl.Recv.List[0].Type)) == model.Named(change.Var.Type()) {
			return false
		}
	}
	return change.Object == nil || types.IsInterface(change.Object) || IsPrimary(d.reconciler, change.Object)
}

// mayPanic matches what is only safe behind a test, which a copy leaves behind:
//
//	pods.Items[0].Name
//	*w.Spec.Replicas
//	w.Spec.Source.URL // where Source is a pointer
func (f *Fixer) mayPanic(root ast.Node, omit func(ast.Node) bool) bool {
	found := false
	ast.Inspect(root, func(n ast.Node) bool {
		if e, ok := n.(ast.Expr); n == nil || omit(n) || ok && (f.Info.Types[e].IsType() || f.Info.Types[e].Value != nil) {
			return false
		}
		switch n := n.(type) {
		case *ast.IndexExpr, *ast.SliceExpr:
			found = true
		case *ast.StarExpr:
			found = found || f.isOptional(n.X)
		case *ast.BinaryExpr:
			found = found || (n.Op == token.QUO || n.Op == token.REM) && f.Info.Types[n.Y].Value == nil
		case *ast.SelectorExpr:
			// The pointers in a reconciler, such as its logger, are set up once.
			v := f.Root(n)
			inObject := v != nil && model.IsObjectLike(v.Type())
			if s := f.Info.Selections[n]; s != nil && (s.Kind() == types.FieldVal || inObject) {
				found = found || f.isOptional(n.X)
			}
		}
		return !found
	})
	return found
}

// isOptional reports whether an expression is a pointer in a field or from a call, other than an object or its status.
func (f *Fixer) isOptional(e ast.Expr) bool {
	_, pointer := f.TypeOf(e).Underlying().(*types.Pointer)
	if sel, ok := e.(*ast.SelectorExpr); ok && sideeffect.IsStatusOfScope(f.TypeOf(sel.X), f.TypeOf(e)) {
		return false
	}
	return pointer && f.Variable(e) == nil && !model.IsObject(f.TypeOf(e))
}

// looksForCancellation reports whether the code above a position asks if a context has ended, so that the
// position may be where it has:
//
//	case <-ctx.Done():
//		return ctrl.Result{}, ctx.Err()
func (f *Fixer) looksForCancellation(at token.Pos) bool {
	decl := f.declAt(at)
	return decl == nil || Has(decl, func(id *ast.Ident) bool {
		obj := f.Info.Uses[id]
		return id.Pos() < at && obj != nil && obj.Pkg() != nil && obj.Pkg().Path() == "context" &&
			slices.Contains([]string{"Done", "Err", "Cause", "Canceled", "DeadlineExceeded"}, obj.Name())
	})
}

// areLive reports whether context parameters hold, at every call, the context that the reconciler was given.
// One of a function that is used as a value, or only through an interface, could hold any.
func (d *Draft) areLive(params, seen []*types.Var) bool {
	for _, param := range params {
		decl := d.declAt(param.Pos())
		if slices.Contains(seen, param) || d.reconciler != nil && decl == d.declAt(d.reconciler.At.Pos) {
			continue
		}
		fn := d.Info.Defs[decl.Name].(*types.Func)
		i, calls := slices.Index(slices.Collect(fn.Signature().Params().Variables()), param), d.CallsOf(fn)
		if i < 0 || len(calls) == 0 {
			return false
		}
		for _, call := range calls {
			if len(call.Args) <= i || d.looksForCancellation(call.Pos()) {
				return false
			}
			if outer, ok := d.effects().Context(call.Args[i]); !ok || !d.areLive(outer, append(seen, param)) {
				return false
			}
		}
	}
	return true
}

// CallsOf returns the calls of a function outside tests, or nil if it has any other use.
func (f *Fixer) CallsOf(fn *types.Func) []*ast.CallExpr {
	var calls []*ast.CallExpr
	decl, uses := f.effects().Decl(fn), 0
	for _, file := range f.Pass.Files {
		if f.InTest(file.Pos()) {
			continue
		}
		for n := range ast.Preorder(file) {
			switch n := n.(type) {
			case *ast.CallExpr:
				if f.DeclOf(n.Fun) == decl {
					calls = append(calls, n)
				}
			case *ast.Ident:
				if f.DeclOf(n) == decl {
					uses++
				}
			}
		}
	}
	if uses != len(calls) {
		return nil
	}
	return calls
}

// declAt returns the declared function around a position, or nil.
func (f *Fixer) declAt(pos token.Pos) *ast.FuncDecl {
	if src := f.SourceAt(pos); src != nil {
		return Innermost[*ast.FuncDecl](src.PathTo(pos))
	}
	return nil
}
