package generation

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report/fix"
)

// ValueFor returns an expression, for use at a position, of the generation that a condition is about.
func (s *Stamps) ValueFor(d *fix.Draft, condition ast.Expr, at token.Pos) string {
	text, _ := s.value(d, condition, at)
	return text
}

// freshValue is ValueFor, and spoils the draft if the generation may be that of a copy which was fetched after the
// work. isSite picks the literals that the condition stands for.
func (s *Stamps) freshValue(d *fix.Draft, condition ast.Expr, at token.Pos, isSite func(trace.Site) bool) string {
	text, from := s.value(d, condition, at)
	for _, fetch := range s.lateFetches(isSite) {
		into := privateCopy(d.Fixer, fetch)
		d.Require(into != nil && into != from && (from == nil || d.Initial(from) == nil || !d.Mentions(d.Initial(from), into)))
	}
	return text
}

// value also returns the variable that the generation is read from.
func (s *Stamps) value(d *fix.Draft, condition ast.Expr, at token.Pos) (string, *types.Var) {
	decl := fix.Innermost[*ast.FuncDecl](d.Src.PathTo(at))
	if decl == nil {
		d.Refuse()
		return "", nil
	}
	// The other conditions of the function know best, above all where the object is fetched again and
	// may have moved on to a generation that this pass has not seen.
	var usual ast.Expr
	if stamped := s.Carried.Pos; fix.Holds(decl, stamped) {
		list, i := d.Src.PathTo(stamped).Statement()
		for other := range fix.All[*ast.CompositeLit](list[i]) {
			if value := d.Element(other, FieldName); value != nil && model.IsCondition(d.TypeOf(other)) {
				usual = value
			}
		}
	}
	if usual != nil {
		trial := d.NewDraft(s.r, d.Src)
		if text := trial.Copy(usual, at); !trial.IsSpoilt() && !trial.AddsImports() && len(d.Assignments(decl, d.Variable(usual))) == 0 {
			return text, d.Root(usual)
		}
	}
	object := s.primaryNear(d, decl, condition)
	if object == nil {
		d.Refuse()
		return "", nil
	}
	t, text := d.TypeOf(object), d.Copy(object, at)
	if _, getter := usual.(*ast.CallExpr); !getter && d.Field(t, "Generation") != nil {
		return text + ".Generation", d.Root(object)
	}
	d.Require(model.HasMethod(t, "GetGeneration"))
	return text + ".GetGeneration()", d.Root(object)
}

// primaryNear returns the primary that a condition's function works on, or nil if that could be one of several.
//
//	meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{...}) // w
func (s *Stamps) primaryNear(d *fix.Draft, decl *ast.FuncDecl, condition ast.Expr) ast.Expr {
	// A copy that a callback or a helper fetches for itself may be newer than the one being reconciled.
	refetched := func(v *types.Var) bool { return s.isRefetched(d.Fixer, v) }
	variables := slices.DeleteFunc(d.Variables(decl, s.mayBePrimary), func(v *types.Var) bool { return isCopy(d.Fixer, v) || refetched(v) })
	fetches := fix.Holds(decl, s.r.PrimaryEvidence.At.Pos)
	if e := s.holderOf(d, decl, condition); e != nil && !refetched(d.Root(e)) {
		if v := d.Root(e); fix.Holds(decl.Type, v.Pos()) || isCopy(d.Fixer, v) || len(variables) == 0 || len(variables) == 1 && fetches {
			return e
		}
		return nil
	}
	if len(variables) != 1 || types.IsInterface(variables[0].Type()) || !fetches && !fix.Holds(decl.Type, variables[0].Pos()) {
		return nil
	}
	for id := range fix.All[*ast.Ident](decl) {
		if d.Info.Uses[id] == variables[0] {
			return id
		}
	}
	return nil
}

// mayBePrimary matches the primary's type, a struct that embeds it, and an interface for objects.
func (s *Stamps) mayBePrimary(t types.Type) bool {
	if fields := model.Struct(t); fields != nil {
		return fix.IsPrimary(s.r, t) || slices.ContainsFunc(slices.Collect(fields.Fields()), func(v *types.Var) bool {
			return v.Embedded() && fix.IsPrimary(s.r, v.Type())
		})
	}
	return types.IsInterface(t) && model.IsObjectLike(t)
}

// holderOf returns the object that is named beside a condition: in its statement or, if a variable takes it, in the
// calls that are given the variable. It returns nil if there is none, or if the calls do not agree.
func (s *Stamps) holderOf(d *fix.Draft, decl *ast.FuncDecl, condition ast.Expr) ast.Expr {
	list, i := d.Src.PathOf(condition).Statement()
	if list == nil {
		return nil
	}
	if e := s.objectIn(d, list[i], condition); e != nil {
		return e
	}
	assign, ok := list[i].(*ast.AssignStmt)
	if !ok || len(assign.Lhs) != 1 || d.Variable(assign.Lhs[0]) == nil {
		return nil
	}
	var holder ast.Expr
	for call := range fix.All[*ast.CallExpr](decl) {
		given := slices.ContainsFunc(call.Args, func(arg ast.Expr) bool {
			return d.Root(arg) == d.Variable(assign.Lhs[0]) && model.IsCondition(d.TypeOf(arg))
		})
		if e := s.objectIn(d, call, condition); given && e != nil {
			if holder != nil && (d.Root(e) != d.Root(holder) || types.ExprString(e) != types.ExprString(holder)) {
				return nil
			}
			holder = e
		}
	}
	return holder
}

// objectIn returns the first expression in a tree that may be the primary, leaving out those in a condition.
func (s *Stamps) objectIn(d *fix.Draft, n ast.Node, condition ast.Expr) ast.Expr {
	for e := range fix.All[ast.Expr](n) {
		if d.Root(e) == nil || !s.mayBePrimary(d.TypeOf(e)) || fix.Has(e, fix.AnyNode[*ast.CallExpr]) || fix.Holds(condition, e.Pos()) {
			continue
		}
		if address, ok := e.(*ast.UnaryExpr); ok {
			return address.X
		}
		return e
	}
	return nil
}

// isCopy reports whether a variable is declared as a deep copy of something.
func isCopy(f *fix.Fixer, v *types.Var) bool {
	call, ok := f.Initial(v).(*ast.CallExpr)
	return ok && f.Callee(call).Name == "DeepCopy"
}
