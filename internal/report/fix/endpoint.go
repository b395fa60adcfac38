package fix

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"honnef.co/go/tools/go/types/typeutil"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// reroute sends a plain write through the status writer.
func (m *Mender) reroute(r *trace.Reconciler, write trace.Place) []analysis.SuggestedFix {
	src := m.sourceAt(write.Pos)
	if src == nil {
		return nil
	}
	call := src.pathTo(write.Pos).call(write.Pos)
	if call == nil || !m.does(call, ir.Update, ir.UpdateCopy) || m.editsMore(r, call) || m.exposesExits(r, src, call) {
		return nil
	}
	sel, ok := call.Fun.(*ast.SelectorExpr)
	if !ok {
		return nil
	}
	d, client := m.newDraft(r, src), m.typeOf(sel.X)
	if m.does(call, ir.UpdateCopy) {
		d.require(m.accepts(m.method(client, "UpdateStatus"), call))
		d.replace(sel.Sel, "UpdateStatus")
	} else {
		status := m.method(client, "Status")
		d.require(status != nil && status.Params().Len() == 0 && status.Results().Len() == 1 &&
			m.accepts(m.method(status.Results().At(0).Type(), sel.Sel.Name), call))
		d.insert(sel.Sel.Pos(), "Status().")
	}
	return d.fix("Write through the status subresource")
}

// method returns the signature of a type's method, or nil.
func (m *Mender) method(t types.Type, name string) *types.Signature {
	obj, _, _ := types.LookupFieldOrMethod(t, true, m.pass.Pkg, name)
	if fn, ok := obj.(*types.Func); ok {
		return fn.Signature()
	}
	return nil
}

// accepts reports whether a call could be made to another function in place of its own.
func (m *Mender) accepts(sig *types.Signature, call *ast.CallExpr) bool {
	own := m.signature(call)
	if sig == nil || call.Ellipsis.IsValid() || !types.Identical(sig.Results(), own.Results()) ||
		sig.Params().Len() != own.Params().Len() || sig.Variadic() != own.Variadic() {
		return false
	}
	for i, arg := range call.Args {
		if !types.AssignableTo(m.typeOf(arg), parameterType(sig, i)) {
			return false
		}
	}
	return true
}

func parameterType(sig *types.Signature, i int) types.Type {
	last := sig.Params().Len() - 1
	if list, ok := sig.Params().At(last).Type().(*types.Slice); ok && sig.Variadic() && i >= last {
		return list.Elem()
	}
	return sig.Params().At(min(i, last)).Type()
}

// exposesExits reports whether a status write in place of a call would be wrong in a new way: the
// first of a reconciler whose failures leave the top alone, or one that stores the generation on the
// wrong exits.
func (m *Mender) exposesExits(r *trace.Reconciler, src *source, call *ast.CallExpr) bool {
	if !r.WritesStatus && r.Ready != "" && r.NeverSetsGeneration || bumpsInPart(r) {
		return true
	}
	list, _ := src.pathOf(call).statement()
	return slices.ContainsFunc(r.Exits, func(e *trace.Exit) bool {
		if !e.Judged() || e.Class != trace.Failure && e.Class != trace.Waiting {
			return false
		}
		stale := e.Memory.Ready == trace.ReadyInherited
		if list == nil || list[len(list)-1].Pos() != e.At.Pos {
			return !r.WritesStatus && e.Stored.Ready == trace.ReadyInherited && !e.Transient
		}
		if e.Memory.Generation == trace.GenerationSet {
			return stale || e.Guard != nil
		}
		return stale && !r.WritesStatus || e.Memory.Generation == trace.GenerationOld && bumpsOnFailure(r)
	})
}

// editsMore reports whether the reconciler may edit more of the object than its status, which the
// plain write is then needed for. It goes by type, in every function that the reconciler names, and
// overlooks only an edit in an if statement that has another plain write, such as adding a finalizer.
func (m *Mender) editsMore(r *trace.Reconciler, write *ast.CallExpr) bool {
	src, object := m.sourceAt(r.At.Pos), m.object(write)
	if src == nil || object == nil {
		return true
	}
	root := innermost[*ast.FuncDecl](src.pathTo(r.At.Pos))
	if root == nil || !m.declLeadsTo(root, write.Pos()) {
		return true
	}
	s := editScan{m, r, m.typeOf(object)}
	found := false
	for _, decl := range m.reachable(root) {
		ast.Inspect(decl.Body, func(n ast.Node) bool {
			if branch, ok := n.(*ast.IfStmt); ok && !m.leadsTo(branch, write.Pos()) && s.writesPlainly(branch) {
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
	*Mender
	r       *trace.Reconciler
	written types.Type
}

func (s editScan) isObject(e ast.Expr) bool {
	t := s.typeOf(e)
	return !s.info.Types[e].IsType() && (isPrimary(s.r, t) || types.Identical(t, s.written) || types.IsInterface(t) && model.IsObjectLike(t))
}

func (s editScan) writesPlainly(n ast.Node) bool {
	return has(n, func(call *ast.CallExpr) bool {
		return s.does(call, ir.Update, ir.UpdateCopy) && s.isObject(s.object(call))
	})
}

// outside reports whether an expression is a part of the object other than its status.
func (s editScan) outside(e ast.Expr) bool {
	for ; e != nil; e = inner(e) {
		if sel, ok := e.(*ast.SelectorExpr); ok && s.isObject(sel.X) {
			name := sel.Sel.Name
			return name != "Status" && !strings.HasPrefix(name, "DeepCopy") && !strings.Contains(name, "Condition")
		}
	}
	return false
}

// shares reports whether a value lets its holder edit the object outside its status.
func (s editScan) shares(e ast.Expr) bool { return s.outside(e) && typeutil.IsPointerLike(s.typeOf(e)) }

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
	callee := s.callee(call)
	if builtin, ok := call.Fun.(*ast.Ident); ok && s.info.Types[builtin].IsBuiltin() {
		return builtin.Name != "len" && builtin.Name != "cap" && len(call.Args) > 0 && s.shares(call.Args[0])
	}
	switch effect := s.modelOf(call).Effect; {
	case effect == ir.Finalizer:
		return callee.Name != "ContainsFinalizer"
	case effect == ir.CreateOrUpdate || effect == ir.CreateOrPatch || effect == ir.Overwrite || effect == ir.Housekeeping:
	case effect != ir.NoEffect:
		return false
	case strings.HasPrefix(callee.Name, "Set") && strings.HasSuffix(callee.Name, "Reference") && model.Modelled(callee.Package) && len(call.Args) > 1:
		return s.isObject(call.Args[1]) // the first is the owner
	}
	if slices.ContainsFunc(call.Args, s.shares) {
		return true
	}
	if s.declOf(call.Fun) != nil {
		return false // its body is scanned
	}
	reads := slices.ContainsFunc([]string{"Get", "Is", "Has", "String"}, func(prefix string) bool { return strings.HasPrefix(callee.Name, prefix) })
	return !reads && (s.outside(call.Fun) || slices.ContainsFunc(call.Args, s.isObject))
}
