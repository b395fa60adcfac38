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

// copy returns the text of a node for use at another position of the package, with the given changes
// and without its comments. Every name in it must mean there what it means where it stands, and it may
// do nothing but edit and write status, log and send events.
func (d *draft) copy(n ast.Node, at token.Pos, changes ...analysis.TextEdit) string {
	from := d.sourceAt(n.Pos())
	if from == nil || from.hasLongString(n) || !d.mayRunAt(n, at, changes) {
		d.refuse()
		return ""
	}
	edits := slices.Clone(changes)
	for _, group := range from.commentsIn(n) {
		comment := edit.Delete(group)
		if from.ownsLines(group) {
			comment.Pos, comment.End = from.lineStart(group.Pos()), from.nextLine(group.End())
		}
		if !covered(changes, group) {
			edits = append(edits, comment)
		}
	}
	var visit func(ast.Node) bool
	visit = func(child ast.Node) bool {
		if child == nil || covered(changes, child) {
			return false
		}
		switch child := child.(type) {
		case *ast.BranchStmt:
			d.refuse()
		case *ast.SelectorExpr:
			if d.info.Selections[child] == nil {
				edits = append(edits, edit.ReplaceWithString(child, d.name(d.info.Uses[child.Sel], at)))
			} else {
				ast.Inspect(child.X, visit)
			}
			return false
		case *ast.Ident:
			obj := d.info.Uses[child]
			if v, ok := obj.(*types.Var); obj == nil || ok && v.IsField() || obj.Pkg() == d.pass.Pkg && holds(n, obj.Pos()) {
				return false
			}
			name := d.rebind(obj, at)
			if other := d.lookup(name, child.Pos()); other != nil && other.Pkg() == d.pass.Pkg {
				d.require(!holds(n, other.Pos())) // or the copy's own variable would capture the name
			}
			edits = append(edits, edit.ReplaceWithString(child, name))
		}
		return true
	}
	ast.Inspect(n, visit)
	return from.spliced(n, edits)
}

// rebind returns the name, at a position, of what a copy uses.
func (d *draft) rebind(obj types.Object, at token.Pos) string {
	v, ok := obj.(*types.Var)
	if !ok || v.Parent() == v.Pkg().Scope() {
		return d.name(obj, at)
	}
	decl := innermost[*ast.FuncDecl](d.src.pathTo(at))
	if decl == nil {
		d.refuse()
		return ""
	}
	if !holds(decl, v.Pos()) {
		// In another function, the only variable of the type of an object, a scope or a reconciler plays its part.
		same := d.variables(decl, func(t types.Type) bool { return types.Identical(t, v.Type()) })
		if len(same) != 1 || model.Struct(v.Type()) == nil && !model.IsObjectLike(v.Type()) {
			d.refuse()
			return ""
		}
		v = same[0]
	}
	// A variable that is assigned later may not hold the same thing yet, such as a copy that is safe to edit.
	settled := isContext(v.Type()) || !slices.ContainsFunc(d.assignments(decl, v), func(a *ast.AssignStmt) bool {
		return a.Pos() > at && !d.isWriteReply(a)
	})
	d.require(d.lookup(v.Name(), at) == v && settled && !d.isUnset(decl, v, at) && !d.mayBeNil(decl, v, at))
	return v.Name()
}

// isWriteReply reports whether a statement keeps the object that a status write returns.
func (m *Mender) isWriteReply(assign *ast.AssignStmt) bool {
	call, ok := assign.Rhs[0].(*ast.CallExpr)
	return ok && m.writesStatus(call)
}

// isUnset reports whether a pointer or an interface was declared without a value, and no statement
// that always runs before a position gives it one.
func (d *draft) isUnset(decl *ast.FuncDecl, v *types.Var, at token.Pos) bool {
	spec := innermost[*ast.ValueSpec](d.src.pathTo(v.Pos()))
	if _, isStruct := v.Type().Underlying().(*types.Struct); spec == nil || len(spec.Values) > 0 || isStruct {
		return false
	}
	return !slices.ContainsFunc(d.assignments(decl, v), func(a *ast.AssignStmt) bool {
		list, _ := d.src.pathOf(a).statement()
		return a.End() <= at && at < list[len(list)-1].End()
	})
}

// mayBeNil reports whether a pointer or an interface is one that its function tests for nil, or a result
// whose error is still being checked at a position:
//
//	dep, err := r.build(w)
//	if err != nil {
//		// here
func (d *draft) mayBeNil(decl *ast.FuncDecl, v *types.Var, at token.Pos) bool {
	if _, pointer := v.Type().Underlying().(*types.Pointer); !pointer && !types.IsInterface(v.Type()) {
		return false
	}
	tested := has(decl, func(b *ast.BinaryExpr) bool { return d.variable(d.match(nilComparison, b).expr("x")) == v })
	if tested && (d.reconciler == nil || !isPrimary(d.reconciler, v.Type())) {
		return true
	}
	return has(decl, func(assign *ast.AssignStmt) bool {
		if len(assign.Lhs) == len(assign.Rhs) || !slices.ContainsFunc(assign.Lhs, func(e ast.Expr) bool { return d.variable(e) == v }) {
			return false
		}
		list, i := d.src.pathOf(assign).statement()
		if list[i] == assign && i+1 < len(list) {
			i++
		}
		return list[i].Pos() < at && at < list[i].End()
	})
}

// variables returns the variables of a function, with its parameters and receiver, whose type passes a test.
func (m *Mender) variables(decl *ast.FuncDecl, test func(types.Type) bool) []*types.Var {
	var found []*types.Var
	for id := range all[*ast.Ident](decl) {
		if v, ok := m.info.Defs[id].(*types.Var); ok && !v.IsField() && id.Name != "_" && test(v.Type()) {
			found = append(found, v)
		}
	}
	return found
}
