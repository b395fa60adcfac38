package statuslost

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report/fix"
)

// editsMore reports whether the reconciler may edit more of the object than its status, which the
// plain write is then needed for. It goes by type, in every function that the reconciler names, and
// overlooks only an edit in an if statement that has another plain write, such as adding a finalizer.
//
//	if controllerutil.AddFinalizer(w, finalizer) {
//		return r.Update(ctx, w)
//	}
func editsMore(f *fix.Fixer, r *trace.Reconciler, write *ast.CallExpr) bool {
	src, object := f.SourceAt(r.At.Pos), f.Object(write)
	if src == nil || object == nil {
		return true
	}
	root := fix.Innermost[*ast.FuncDecl](src.PathTo(r.At.Pos))
	if root == nil || !f.DeclLeadsTo(root, write.Pos()) {
		return true
	}
	s := editScan{f, r, f.TypeOf(object)}
	found := false
	for _, decl := range f.Reachable(root) {
		ast.Inspect(decl.Body, func(n ast.Node) bool {
			if branch, ok := n.(*ast.IfStmt); ok && !f.LeadsTo(branch, write.Pos()) && s.writesPlainly(branch) {
				return false
			}
			found = found || s.edits(n)
			return !found
		})
	}
	return found
}

// An editScan looks for edits of an object outside its status.
type editScan struct {
	*fix.Fixer
	r       *trace.Reconciler
	written types.Type
}

func (s editScan) isObject(e ast.Expr) bool {
	t := s.TypeOf(e)
	return !s.Info.Types[e].IsType() && (fix.IsPrimary(s.r, t) || types.Identical(t, s.written) || types.IsInterface(t) && model.IsObjectLike(t))
}

func (s editScan) writesPlainly(n ast.Node) bool {
	return fix.Has(n, func(call *ast.CallExpr) bool {
		return s.Does(call, ir.Update, ir.UpdateCopy) && s.isObject(s.Object(call))
	})
}

// outside reports whether an expression is a part of the object other than its status.
func (s editScan) outside(e ast.Expr) bool {
	for ; e != nil; e = fix.Inner(e) {
		if sel, ok := e.(*ast.SelectorExpr); ok && s.isObject(sel.X) {
			name := sel.Sel.Name
			return name != "Status" && !strings.HasPrefix(name, "DeepCopy") && !strings.Contains(name, "Condition")
		}
	}
	return false
}

// shares reports whether a value lets its holder edit the object outside its status.
func (s editScan) shares(e ast.Expr) bool { return s.outside(e) && fix.IsReference(s.TypeOf(e)) }

func (s editScan) edits(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.AssignStmt:
		return slices.ContainsFunc(n.Rhs, s.shares) || slices.ContainsFunc(n.Lhs, func(e ast.Expr) bool {
			star, whole := e.(*ast.StarExpr)
			return s.outside(e) || whole && s.isObject(star.X)
		})
	case *ast.ValueSpec:
		return slices.ContainsFunc(n.Values, s.shares)
	case *ast.IncDecStmt:
		return s.outside(n.X)
	case *ast.UnaryExpr:
		return n.Op == token.AND && s.outside(n.X)
	case *ast.CallExpr:
		return s.callEdits(n)
	}
	return false
}

func (s editScan) callEdits(call *ast.CallExpr) bool {
	callee := s.Callee(call)
	if builtin, ok := call.Fun.(*ast.Ident); ok && s.Info.Types[builtin].IsBuiltin() {
		return builtin.Name != "len" && builtin.Name != "cap" && len(call.Args) > 0 && s.shares(call.Args[0])
	}
	switch effect := s.ModelOf(call).Effect; {
	case effect == ir.Finalizer:
		return callee.Name != "ContainsFinalizer"
	case effect == ir.CreateOrUpdate || effect == ir.CreateOrPatch || effect == ir.Overwrite || effect == ir.Housekeeping || effect == ir.EnsurePaused:
	case s.ModelOf(call).List != ir.AnyList: // it may edit the list that the engine leaves out
	case effect != ir.NoEffect:
		return false
	case strings.HasPrefix(callee.Name, "Set") && strings.HasSuffix(callee.Name, "Reference") && model.Modelled(callee.Package) && len(call.Args) > 1:
		return s.isObject(call.Args[1]) // the first is the owner
	}
	if slices.ContainsFunc(call.Args, s.shares) {
		return true
	}
	if s.DeclOf(call.Fun) != nil {
		return false // its body is scanned
	}
	reads := slices.ContainsFunc([]string{"Get", "Is", "Has", "String"}, func(prefix string) bool { return strings.HasPrefix(callee.Name, prefix) })
	return !reads && (s.outside(call.Fun) || slices.ContainsFunc(call.Args, s.isObject))
}

// followsEdit reports whether a plain write comes after code that may edit the object outside its status, in its
// own function or in a caller. The engine does not follow labels or finalizers, so this goes by syntax and type.
// A library's helper, or one of another package, is taken to have a reason for its write.
func followsEdit(f *fix.Fixer, r *trace.Reconciler, write trace.Site) bool {
	if call := write.Instruction().Call; !write.Context.IsOwn() || call != nil && slices.Contains([]ir.Effect{ir.Housekeeping, ir.PatchByName, ir.Apply}, call.Model.Effect) {
		return true
	}
	s := editScan{f, r, types.Typ[types.Invalid]}
	seen := map[*ast.FuncDecl]bool{}
	var edits func(ast.Node) bool
	edits = func(n ast.Node) bool {
		if call, ok := n.(*ast.CallExpr); ok {
			if callee := f.DeclOf(call.Fun); callee != nil && callee.Body != nil && !seen[callee] {
				if seen[callee] = true; fix.Has(callee.Body, edits) {
					return true
				}
			}
		}
		return s.edits(n)
	}
	for at := range write.Stack {
		pos := at.Place().Pos
		src := f.SourceAt(pos)
		if src == nil {
			continue
		}
		path := src.PathTo(pos)
		end, decl := pos, fix.Innermost[*ast.FuncDecl](path)
		if call := path.Call(pos); call != nil {
			end = call.Rparen // its arguments come first
		}
		if decl != nil && fix.Has(decl.Body, func(n ast.Node) bool { return (n.End() <= end || at.Context.Deferred || at.IsDefer()) && edits(n) }) {
			return true
		}
	}
	return false
}
