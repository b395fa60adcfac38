package observedgen

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report/fix"
	"github.com/reconcilelint/reconcilelint/passes/internal/generation"
)

// fixKept makes the test for a changed condition look at the generation too. What the test guards then also runs for
// each new generation, so it may only set the condition, through a library that keeps the time of the transition,
// write the status and log.
//
//	if old.Status != ready.Status || old.ObservedGeneration != ready.ObservedGeneration {
//		meta.SetStatusCondition(&w.Status.Conditions, ready)
func fixKept(f *fix.Fixer, r *trace.Reconciler, test trace.Place, set trace.Site) []analysis.SuggestedFix {
	src := f.SourceAt(test.Pos)
	if src == nil || !fix.Holds(src.Syntax, set.Place().Pos) {
		return nil
	}
	path, setter := src.PathTo(test.Pos), src.PathTo(set.Place().Pos).Call(set.Place().Pos)
	comparison, branch := fix.Innermost[*ast.BinaryExpr](path), fix.Innermost[*ast.IfStmt](path)
	if comparison == nil || branch == nil || branch.Else != nil || setter == nil || !f.Does(setter, ir.SetCondition) {
		return nil
	}
	join, guarded := token.LOR, branch.Body.List
	if list, i := src.PathOf(branch).Statement(); comparison.Op == token.EQL && fix.NeverGoesOn(guarded) {
		join, guarded = token.LAND, list[i+1:]
	} else if comparison.Op != token.NEQ {
		return nil
	}
	operand := int(f.ModelOf(setter).Operand)
	if operand < 0 || operand >= len(setter.Args) || !isTermOf(branch.Cond, join, comparison) || returnsFlag(f, path) ||
		!slices.ContainsFunc(guarded, func(s ast.Stmt) bool { return fix.Holds(s, setter.Pos()) }) {
		return nil
	}
	condition := setter.Args[operand]
	old := storedIn(f, comparison, condition)
	if old == nil {
		return nil
	}

	d, end := f.NewDraft(r, src), branch.Cond.End()
	for _, stmt := range guarded {
		d.RequireRepeatable(stmt)
	}
	if v := f.Variable(condition); v != nil && v.Pos() > end && len(f.Assignments(path[len(path)-1], v)) == 0 {
		condition = cmp.Or(f.Initial(v), condition)
	}
	var value string
	if lit, ok := condition.(*ast.CompositeLit); ok && f.Element(lit, generation.FieldName) != nil {
		value = d.Copy(f.Element(lit, generation.FieldName), end)
	} else {
		// The variable must have its generation by the time of the test.
		d.Require(f.Variable(condition) != nil && !slices.ContainsFunc(guarded, func(s ast.Stmt) bool { return fix.MentionsName(s, generation.FieldName) }))
		value = d.Copy(condition, end) + "." + generation.FieldName
	}
	gap := " "
	if src.Line(branch.Cond.Pos()) != src.Line(end) {
		gap = "\n" + src.Indent(end)
	}
	d.Insert(end, " "+join.String()+gap+src.Of(old)+"."+generation.FieldName+" "+comparison.Op.String()+" "+value)
	return d.Fix("Compare the condition's ObservedGeneration too")
}

// isTermOf reports whether a condition is a term, or joins it to others with one operator.
func isTermOf(cond ast.Expr, join token.Token, term ast.Expr) bool {
	e, ok := cond.(*ast.BinaryExpr)
	return cond == term || ok && e.Op == join && (isTermOf(e.X, join, term) || isTermOf(e.Y, join, term))
}

// returnsFlag reports whether a function may tell its caller that the condition has changed, which could lead to anything.
func returnsFlag(f *fix.Fixer, path fix.Path) bool {
	signature, _ := path.Function()
	return signature.Results != nil && slices.ContainsFunc(signature.Results.List, func(result *ast.Field) bool {
		return fix.IsBasic(f.TypeOf(result.Type), types.IsBoolean)
	})
}

// storedIn returns the variable of a comparison that holds the condition as it was, or nil.
func storedIn(f *fix.Fixer, comparison *ast.BinaryExpr, fresh ast.Expr) ast.Expr {
	var old []ast.Expr
	for _, side := range []ast.Expr{comparison.X, comparison.Y} {
		if sel, ok := side.(*ast.SelectorExpr); ok && model.IsCondition(f.TypeOf(sel.X)) && f.Variable(sel.X) != nil && f.Variable(sel.X) != f.Variable(fresh) {
			old = append(old, sel.X)
		}
	}
	if len(old) != 1 {
		return nil
	}
	return old[0]
}
