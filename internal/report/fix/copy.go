package fix

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"
	"honnef.co/go/tools/analysis/edit"

	"github.com/reconcilelint/reconcilelint/internal/engine/model"
)

// Copy returns the text of a node for use at another position of the package, with the given changes
// and without its comments. Every name in it must mean there what it means where it stands, and it may
// do nothing but edit and write status, log and send events.
func (d *Draft) Copy(n ast.Node, at token.Pos, changes ...analysis.TextEdit) string {
	from := d.SourceAt(n.Pos())
	if from == nil || from.HasLongString(n) || !d.mayRunAt(n, at, changes) {
		d.Refuse()
		return ""
	}
	edits := slices.Clone(changes)
	for _, group := range from.CommentsIn(n) {
		comment := edit.Delete(group)
		if from.OwnsLines(group) {
			comment.Pos, comment.End = from.LineStart(group.Pos()), from.NextLine(group.End())
		}
		if !Covered(changes, group) {
			edits = append(edits, comment)
		}
	}
	var visit func(ast.Node) bool
	visit = func(child ast.Node) bool {
		if child == nil || Covered(changes, child) {
			return false
		}
		switch child := child.(type) {
		case *ast.BranchStmt:
			d.Refuse()
		case *ast.SelectorExpr:
			if d.Info.Selections[child] == nil {
				edits = append(edits, edit.ReplaceWithString(child, d.Name(d.Info.Uses[child.Sel], at)))
			} else {
				ast.Inspect(child.X, visit)
			}
			return false
		case *ast.Ident:
			obj := d.Info.Uses[child]
			if v, ok := obj.(*types.Var); obj == nil || ok && v.IsField() || obj.Pkg() == d.Pass.Pkg && Holds(n, obj.Pos()) {
				return false
			}
			name := d.rebind(obj, at)
			if other := d.Lookup(name, child.Pos()); other != nil && other.Pkg() == d.Pass.Pkg {
				d.Require(!Holds(n, other.Pos())) // or the copy's own variable would capture the name
			}
			edits = append(edits, edit.ReplaceWithString(child, name))
		}
		return true
	}
	ast.Inspect(n, visit)
	return from.Spliced(n, edits)
}

// rebind returns the name, at a position, of what a copy uses.
func (d *Draft) rebind(obj types.Object, at token.Pos) string {
	v, ok := obj.(*types.Var)
	if !ok || v.Parent() == v.Pkg().Scope() {
		return d.Name(obj, at)
	}
	decl := Innermost[*ast.FuncDecl](d.Src.PathTo(at))
	if decl == nil {
		d.Refuse()
		return ""
	}
	if !Holds(decl, v.Pos()) {
		// In another function, the only variable of the type of an object, a scope or a reconciler plays its part.
		same := d.Variables(decl, func(t types.Type) bool { return types.Identical(t, v.Type()) })
		if len(same) != 1 || model.Struct(v.Type()) == nil && !model.IsObjectLike(v.Type()) {
			d.Refuse()
			return ""
		}
		v = same[0]
	}
	// A variable that is assigned later may not hold the same thing yet, such as a copy that is safe to edit.
	stable := IsContext(v.Type()) || !slices.ContainsFunc(d.Assignments(decl, v), func(a *ast.AssignStmt) bool {
		return a.Pos() > at && !d.isWriteReply(a)
	})
	d.Require(d.Lookup(v.Name(), at) == v && stable && !d.isUnset(decl, v, at) && !d.mayBeNil(decl, v, at))
	return v.Name()
}

// isWriteReply reports whether a statement keeps the object that a status write returns.
//
//	w, err = c.Widgets(ns).UpdateStatus(ctx, w, opts)
func (f *Fixer) isWriteReply(assign *ast.AssignStmt) bool {
	call, ok := assign.Rhs[0].(*ast.CallExpr)
	return ok && f.writesStatus(call)
}

// isUnset reports whether a pointer or an interface was declared without a value, and no statement
// that always runs before a position gives it one.
//
//	var w *Widget
//	if found {
//		w = cached
func (d *Draft) isUnset(decl *ast.FuncDecl, v *types.Var, at token.Pos) bool {
	spec := Innermost[*ast.ValueSpec](d.Src.PathTo(v.Pos()))
	if _, isStruct := v.Type().Underlying().(*types.Struct); spec == nil || len(spec.Values) > 0 || isStruct {
		return false
	}
	return !slices.ContainsFunc(d.Assignments(decl, v), func(a *ast.AssignStmt) bool {
		list, _ := d.Src.PathOf(a).Statement()
		return a.End() <= at && at < list[len(list)-1].End()
	})
}

// mayBeNil reports whether a pointer or an interface is one that its function tests for nil, or a result
// whose error is still being checked at a position:
//
//	dep, err := r.build(w)
//	if err != nil {
//		// here
func (d *Draft) mayBeNil(decl *ast.FuncDecl, v *types.Var, at token.Pos) bool {
	if _, pointer := v.Type().Underlying().(*types.Pointer); !pointer && !types.IsInterface(v.Type()) {
		return false
	}
	tested := Has(decl, func(b *ast.BinaryExpr) bool { return d.Variable(d.Match(nilComparison, b).Expr("x")) == v })
	if tested && (d.reconciler == nil || !IsPrimary(d.reconciler, v.Type())) {
		return true
	}
	return Has(decl, func(assign *ast.AssignStmt) bool {
		if len(assign.Lhs) == len(assign.Rhs) || !slices.ContainsFunc(assign.Lhs, func(e ast.Expr) bool { return d.Variable(e) == v }) {
			return false
		}
		list, i := d.Src.PathOf(assign).Statement()
		if list[i] == assign && i+1 < len(list) {
			i++
		}
		return list[i].Pos() < at && at < list[i].End()
	})
}
