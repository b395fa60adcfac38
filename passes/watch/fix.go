package watch

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report/fix"
)

// mendOwner makes the references a controller's, where no child can have another. Otherwise it makes the watch
// follow plain ones, which changes no object.
func mendOwner(f *fix.Fixer, w trace.Watch, refs trace.References) []analysis.SuggestedFix {
	src := f.SourceAt(w.At.Pos)
	if src == nil {
		return nil
	}
	if fixes := takeControl(f, src, refs); fixes != nil {
		return fixes
	}
	return matchEveryOwner(f, src, w)
}

// takeControl replaces each SetOwnerReference by SetControllerReference. That fails on a child that has another
// controller, so each must be named after its owner, and be given no controller of another kind.
func takeControl(f *fix.Fixer, src *fix.Source, refs trace.References) []analysis.SuggestedFix {
	d := f.NewDraft(nil, src)
	d.Require(!refs.Rival)
	for _, at := range refs.Plain {
		if !fix.Holds(src.Syntax, at.Pos) {
			return nil
		}
		path := src.PathTo(at.Pos)
		call := path.Call(at.Pos)
		if call == nil || len(call.Args) != 3 {
			return nil
		}
		setter, ok := call.Fun.(*ast.SelectorExpr)
		if !ok || f.Info.Uses[setter.Sel] == nil || model.OwningOf(f.Info.Uses[setter.Sel]) != model.SetsOwner {
			return nil
		}
		d.Require(isNamedAfter(f, f.Root(call.Args[1]), f.Root(call.Args[0])))
		d.Replace(setter.Sel, "SetControllerReference")
	}
	return d.Fix("Make the owner the controller of its child")
}

// isNamedAfter reports whether a variable begins as an object whose name is made from another's:
//
//	child := &corev1.Service{ObjectMeta: metav1.ObjectMeta{Name: w.Name + "-web"}}
func isNamedAfter(f *fix.Fixer, child, owner *types.Var) bool {
	if child == nil || owner == nil || f.Initial(child) == nil {
		return false
	}
	return fix.Has(f.Initial(child), func(meta *ast.CompositeLit) bool {
		if !model.IsObjectMeta(f.TypeOf(meta)) || f.Element(meta, "Name") == nil {
			return false
		}
		return fix.Has(valueOf(f, f.Element(meta, "Name")), func(s *ast.SelectorExpr) bool {
			of := s.X
			if embedded, ok := of.(*ast.SelectorExpr); ok && model.IsObjectMeta(f.TypeOf(embedded)) {
				of = embedded.X
			}
			return (s.Sel.Name == "Name" || s.Sel.Name == "GetName") && f.Variable(of) == owner
		})
	})
}

// valueOf returns what the statement just above has assigned to a variable. For anything else it returns the expression.
//
//	name := w.Name + "-web"
//	child := &corev1.Service{ObjectMeta: metav1.ObjectMeta{Name: name}}
func valueOf(f *fix.Fixer, e ast.Expr) ast.Expr {
	if list, i := f.SourceAt(e.Pos()).PathOf(e).Statement(); i > 0 && f.Variable(e) != nil {
		if assign, ok := list[i-1].(*ast.AssignStmt); ok && len(assign.Lhs) == 1 && f.Variable(assign.Lhs[0]) == f.Variable(e) {
			return assign.Rhs[0]
		}
	}
	return e
}

// matchEveryOwner adds that option to a call of Owns, if the package imports a builder that has it.
func matchEveryOwner(f *fix.Fixer, src *fix.Source, w trace.Watch) []analysis.SuggestedFix {
	call := src.PathTo(w.At.Pos).Call(w.At.Pos)
	i := slices.IndexFunc(f.Pass.Pkg.Imports(), func(p *types.Package) bool { return model.Canonical(p.Path())+"."+everyOwner == model.MatchEveryOwner })
	if !w.Owns || call == nil || len(call.Args) == 0 || call.Ellipsis != token.NoPos || i < 0 {
		return nil
	}
	option := f.Pass.Pkg.Imports()[i].Scope().Lookup(everyOwner)
	if option == nil {
		return nil
	}
	d := f.NewDraft(nil, src)
	d.Insert(call.Args[0].End(), ", "+d.Name(option, call.Args[0].End()))
	return d.Fix("Watch every owner, not only the controller")
}

const everyOwner = "MatchEveryOwner"
