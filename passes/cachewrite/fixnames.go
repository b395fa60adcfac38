package cachewrite

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report/fix"
)

// otherNames returns the variables that, before the copy, may have come to share memory with the copied one. kept is
// set if the object may also have been put where no variable shows it, or edited already.
func (c lateCopy) otherNames() (names []*types.Var, kept bool) {
	names = []*types.Var{c.v}
	for n := 0; n < len(names); n++ {
		name := names[n]
		link := func(to ast.Expr, from ast.Expr) {
			v := c.Variable(to)
			switch {
			case !mayShare(c.TypeOf(to)):
			case v == name:
				for _, source := range c.sourcesOf(from) {
					names = trace.With(names, source)
				}
			case !c.passes(from, name):
			case v == nil:
				kept = true
			default:
				names = trace.With(names, v)
			}
		}
		for stmt := range fix.All[ast.Node](c.body) {
			if stmt.Pos() >= c.at[0].Pos() {
				break
			}
			switch s := stmt.(type) {
			case *ast.AssignStmt:
				for i, to := range s.Lhs {
					kept = kept || c.Root(to) == name && c.Variable(to) == nil // an edit that is not reported
					link(to, s.Rhs[min(i, len(s.Rhs)-1)])
				}
			case *ast.ValueSpec:
				for i := range len(s.Values) {
					link(s.Names[i], s.Values[i])
				}
			case *ast.RangeStmt:
				if s.Value != nil {
					link(s.Value, s.X)
				}
			case *ast.TypeSwitchStmt:
				kept = kept || c.Mentions(s.Assign, name)
			case *ast.SendStmt:
				kept = kept || c.passes(s.Value, name)
			case *ast.GoStmt, *ast.DeferStmt:
				kept = kept || c.Mentions(s, name)
			case *ast.ExprStmt:
				kept = kept || c.passes(s.X, name) && !c.OnlyReads(s)
			}
		}
	}
	return names[1:], kept
}

// passes reports whether the value of an expression may lead to the memory of a variable.
func (c lateCopy) passes(e ast.Expr, v *types.Var) bool {
	found := false
	ast.Inspect(e, func(n ast.Node) bool {
		part, ok := n.(ast.Expr)
		if !ok {
			return true
		}
		if address, ok := part.(*ast.UnaryExpr); ok && address.Op == token.AND && c.Root(address) == v {
			found = true
		}
		call, isCall := part.(*ast.CallExpr)
		if isCall && c.Does(call, ir.DeepCopy, ir.Log, ir.LogError, ir.Event) || part != e && c.Info.TypeOf(part) != nil && !mayShare(c.TypeOf(part)) {
			return false
		}
		found = found || c.Variable(part) == v
		return !found
	})
	return found
}

// sourcesOf returns the variables that an object may have been taken from. Of a call, those are the arguments that
// can hold one; a lister's own call has none.
func (c lateCopy) sourcesOf(e ast.Expr) []*types.Var {
	parts := []ast.Expr{e}
	if call, ok := ast.Unparen(e).(*ast.CallExpr); ok {
		parts = slices.DeleteFunc(slices.Clone(call.Args), func(arg ast.Expr) bool { return !c.mayHold(c.TypeOf(arg)) })
	}
	var sources []*types.Var
	for _, part := range parts {
		if v := c.Root(part); v != nil {
			sources = append(sources, v)
		}
	}
	return sources
}

// mayHold reports whether a value of a type may be the object, or a collection with it.
func (c lateCopy) mayHold(t types.Type) bool {
	if collection, ok := t.Underlying().(interface{ Elem() types.Type }); ok && !types.Identical(t, c.v.Type()) {
		return c.mayHold(collection.Elem())
	}
	return types.AssignableTo(c.v.Type(), t) || types.AssignableTo(t, c.v.Type())
}

// mayShare reports whether a copy of a value may lead to the same memory. An error is taken not to.
func mayShare(t types.Type) bool {
	switch u := t.Underlying().(type) {
	case *types.Basic:
		return false
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(u.Fields()), func(field *types.Var) bool { return mayShare(field.Type()) })
	}
	return !model.IsError(t)
}
