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

func (m *Mender) effects() *sideeffect.Checker {
	if m.checker == nil {
		m.checker = sideeffect.NewChecker(m.info, m.pass.Files, m.pass.ResultOf[facts.Analyzer].(*facts.Result).Program())
	}
	return m.checker
}

// onlyReads reports whether code does nothing but compute and log, so that it may be skipped or repeated.
func (m *Mender) onlyReads(n ast.Node) bool {
	effects := m.effects().Code(n, n.Pos(), nil)
	return effects != nil && len(effects.Edits) == 0
}

// mayRunAt reports whether a copy of a node, with some changes, would at a position only edit and write
// the status of the primary, log and send events.
func (d *draft) mayRunAt(n ast.Node, at token.Pos, changes []analysis.TextEdit) bool {
	omit := func(n ast.Node) bool { return covered(changes, n) }
	effects := d.effects().Code(n, at, omit)
	if effects == nil || d.mayPanic(n, omit) {
		return false
	}
	for _, edit := range effects.Edits {
		if edit.Var != effects.Edits[0].Var || !d.editsPrimary(edit) {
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
func (d *draft) editsPrimary(edit sideeffect.Edit) bool {
	if d.reconciler == nil || !d.effects().HasPlainAccessors(ir.TypeName(d.reconciler.Primary)) {
		return false
	}
	if decl := d.declAt(d.reconciler.At.Pos); decl != nil && decl.Recv != nil {
		if model.Named(d.typeOf(decl.Recv.List[0].Type)) == model.Named(edit.Var.Type()) {
			return false
		}
	}
	return edit.Object == nil || types.IsInterface(edit.Object) || isPrimary(d.reconciler, edit.Object)
}

// mayPanic matches what is only safe behind a test, which a copy leaves behind:
//
//	pods.Items[0].Name
//	*w.Spec.Replicas
//	w.Spec.Source.URL // where Source is a pointer
func (m *Mender) mayPanic(root ast.Node, omit func(ast.Node) bool) bool {
	found := false
	ast.Inspect(root, func(n ast.Node) bool {
		if e, ok := n.(ast.Expr); n == nil || omit(n) || ok && (m.info.Types[e].IsType() || m.info.Types[e].Value != nil) {
			return false
		}
		switch n := n.(type) {
		case *ast.IndexExpr, *ast.SliceExpr:
			found = true
		case *ast.StarExpr:
			found = found || m.isOptional(n.X)
		case *ast.BinaryExpr:
			found = found || (n.Op == token.QUO || n.Op == token.REM) && m.info.Types[n.Y].Value == nil
		case *ast.SelectorExpr:
			// The pointers in a reconciler, such as its logger, are set up once.
			v := m.root(n)
			inObject := v != nil && model.IsObjectLike(v.Type())
			if s := m.info.Selections[n]; s != nil && (s.Kind() == types.FieldVal || inObject) {
				found = found || m.isOptional(n.X)
			}
		}
		return !found
	})
	return found
}

// isOptional reports whether an expression is a pointer in a field or from a call, other than an object or its status.
func (m *Mender) isOptional(e ast.Expr) bool {
	_, pointer := m.typeOf(e).Underlying().(*types.Pointer)
	if sel, ok := e.(*ast.SelectorExpr); ok && sideeffect.IsStatusOfScope(m.typeOf(sel.X), m.typeOf(e)) {
		return false
	}
	return pointer && m.variable(e) == nil && !model.IsObject(m.typeOf(e))
}

// looksForCancellation reports whether the code above a position asks if a context has ended, so that the
// position may be where it has:
//
//	case <-ctx.Done():
//		return ctrl.Result{}, ctx.Err()
func (m *Mender) looksForCancellation(at token.Pos) bool {
	decl := m.declAt(at)
	return decl == nil || has(decl, func(id *ast.Ident) bool {
		obj := m.info.Uses[id]
		return id.Pos() < at && obj != nil && obj.Pkg() != nil && obj.Pkg().Path() == "context" &&
			slices.Contains([]string{"Done", "Err", "Cause", "Canceled", "DeadlineExceeded"}, obj.Name())
	})
}

// areLive reports whether context parameters hold, at every call, the context that the reconciler was given.
// One of a function that is used as a value, or only through an interface, could hold any.
func (d *draft) areLive(params, seen []*types.Var) bool {
	for _, param := range params {
		decl := d.declAt(param.Pos())
		if slices.Contains(seen, param) || d.reconciler != nil && decl == d.declAt(d.reconciler.At.Pos) {
			continue
		}
		fn := d.info.Defs[decl.Name].(*types.Func)
		i, calls := slices.Index(slices.Collect(fn.Signature().Params().Variables()), param), d.callsOf(fn)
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

// callsOf returns the calls of a function outside tests, or nil if it has any other use.
func (m *Mender) callsOf(fn *types.Func) []*ast.CallExpr {
	var calls []*ast.CallExpr
	decl, uses := m.effects().Decl(fn), 0
	for _, file := range m.pass.Files {
		if m.inTest(file.Pos()) {
			continue
		}
		for n := range ast.Preorder(file) {
			switch n := n.(type) {
			case *ast.CallExpr:
				if m.declOf(n.Fun) == decl {
					calls = append(calls, n)
				}
			case *ast.Ident:
				if m.declOf(n) == decl {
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
func (m *Mender) declAt(pos token.Pos) *ast.FuncDecl {
	if src := m.sourceAt(pos); src != nil {
		return innermost[*ast.FuncDecl](src.pathTo(pos))
	}
	return nil
}
