package conditionset

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"honnef.co/go/tools/analysis/edit"
	"honnef.co/go/tools/go/types/typeutil"
	"honnef.co/go/tools/pattern"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/report/fix"
)

// fixDereference makes the use of a condition safe when it is absent. An absent condition then equals
// nothing and differs from everything, and a log line about it is left out. Any other use needs a
// decision about what absence means, and gets no fix.
func fixDereference(f *fix.Fixer, deref dereference) []analysis.SuggestedFix {
	src := f.SourceAt(deref.at.Pos)
	if src == nil {
		return nil
	}
	for _, n := range src.PathTo(deref.at.Pos) {
		sel, ok := n.(*ast.SelectorExpr)
		if !ok || sel.Pos() != deref.at.Pos || !selectsFromCondition(f, sel) {
			continue
		}
		d := f.NewDraft(nil, src)
		if v := f.Variable(sel.X); v != nil {
			guardVariable(d, v, sel)
		} else if lookup, ok := sel.X.(*ast.CallExpr); ok {
			guardLookup(d, lookup, sel)
		}
		return d.Fix("Allow for an absent condition")
	}
	return nil
}

func selectsFromCondition(f *fix.Fixer, sel *ast.SelectorExpr) bool {
	_, pointer := f.TypeOf(sel.X).Underlying().(*types.Pointer)
	s := f.Info.Selections[sel]
	return pointer && s != nil && s.Kind() == types.FieldVal && model.IsCondition(f.TypeOf(sel.X))
}

// isKnative reports whether a value is Knative's condition, whose methods allow for nil.
func isKnative(f *fix.Fixer, e ast.Expr) bool {
	return model.Is(f.TypeOf(e), "knative.dev/pkg/apis", "Condition")
}

// useGetter replaces a field by a getter that allows for nil, if there is one and the field is only read.
//
//	c.Status.GetCondition(apis.ConditionReady).Message // becomes GetMessage()
func useGetter(d *fix.Draft, sel *ast.SelectorExpr) bool {
	getter, p := "Get"+sel.Sel.Name, d.Src.PathOf(sel)
	switch parent := p[1].(type) {
	case *ast.AssignStmt:
		if slices.Contains(parent.Lhs, ast.Expr(sel)) {
			return false
		}
	case *ast.UnaryExpr:
		return false
	}
	if !isKnative(d.Fixer, sel.X) || !model.HasMethod(d.TypeOf(sel.X), getter) {
		return false
	}
	d.Replace(sel.Sel, getter+"()")
	return true
}

// comparison returns the test for equality that a field is an operand of, with the other operand.
// The test is nil if there is none.
func comparison(d *fix.Draft, sel *ast.SelectorExpr) (*ast.BinaryExpr, ast.Expr) {
	test, ok := d.Src.PathOf(sel)[1].(*ast.BinaryExpr)
	if !ok || test.Op != token.EQL && test.Op != token.NEQ {
		return nil, nil
	}
	other := test.X
	if other == sel {
		other = test.Y
	}
	if !d.OnlyReads(other) {
		return nil, nil // a nil test in front would skip it
	}
	// Code that asks for an empty string or for Unknown may well want an absent condition to pass.
	if text, ok := d.StringOf(other); ok && (text == "" || text == "Unknown") {
		return nil, nil
	}
	return test, other
}

// nilTest returns what to put before a comparison, and the operator that joins them.
func nilTest(name string, test *ast.BinaryExpr) (string, token.Token) {
	if test.Op == token.EQL {
		return name + " != nil && ", token.LAND
	}
	return name + " == nil || ", token.LOR
}

// guardVariable fixes every use of a variable from the given one on: the engine reports only the
// first, and would report the next once that is safe.
//
//	ready := meta.FindStatusCondition(w.Status.Conditions, "Ready")
//	if ready.Status == metav1.ConditionTrue { // gains "ready != nil &&"
func guardVariable(d *fix.Draft, v *types.Var, first *ast.SelectorExpr) {
	decl := fix.Innermost[*ast.FuncDecl](d.Src.PathOf(first))
	if decl == nil || len(d.Assignments(decl, v)) > 0 {
		return
	}
	var guarded []*ast.BinaryExpr
	present := fix.Proof(func(e ast.Expr, outcome bool) bool {
		switch e := e.(type) {
		case *ast.BinaryExpr:
			if slices.Contains(guarded, e) {
				return outcome == (e.Op == token.EQL)
			}
		case *ast.CallExpr:
			name := d.Callee(e).Name
			return outcome && (name == "IsTrue" || name == "IsFalse") && d.Root(e) == v
		}
		x := d.ComparedWithNil(e, outcome)
		return x != nil && d.Variable(x) == v
	})
	var wrapped ast.Stmt
	for id := range fix.All[*ast.Ident](decl) {
		if d.Info.Uses[id] != v || id.Pos() < first.Pos() || wrapped != nil && fix.Holds(wrapped, id.Pos()) {
			continue
		}
		p := d.Src.PathOf(id)
		if _, compared := p[1].(*ast.BinaryExpr); compared || present.Guard(p) != nil {
			continue
		}
		sel, ok := p[1].(*ast.SelectorExpr)
		if !ok || !selectsFromCondition(d.Fixer, sel) {
			d.Require(ok && isKnative(d.Fixer, id)) // a callee may dereference it
			continue
		}
		if useGetter(d, sel) {
			continue
		}
		if test, _ := comparison(d, sel); test != nil {
			guardComparison(d, v.Name(), test)
			guarded = append(guarded, test)
			continue
		}
		list, i := p.Statement()
		wrapped = list[i]
		d.Require(onlyLogs(d.Fixer, wrapped) && d.Src.OwnsLines(wrapped))
		end := d.Src.NextLine(wrapped.End())
		comment := strings.TrimRight(d.Src.Between(wrapped.End(), end), "\n")
		text, ok := fix.Formatted("if "+v.Name()+" != nil {\n"+d.Src.Of(wrapped)+comment+"\n}", d.Src.Indent(wrapped.Pos()))
		d.Require(ok && !d.Src.HasLongString(wrapped))
		d.Replace(edit.Range{d.Src.LineStart(wrapped.Pos()), end}, text)
	}
}

func guardComparison(d *fix.Draft, name string, test *ast.BinaryExpr) {
	prefix, op := nilTest(name, test)
	if parent, ok := d.Src.PathOf(test)[1].(*ast.BinaryExpr); ok && parent.Op != op {
		prefix = "(" + prefix
		d.Insert(test.End(), ")")
	}
	d.Insert(test.Pos(), prefix)
}

var callStatement = pattern.MustParse(`(Binding "call" (CallExpr _ _))`)

// onlyLogs reports whether a statement is a log line that nobody would miss, unlike an error's:
//
//	log.Info("Not ready", "reason", ready.Reason)
func onlyLogs(f *fix.Fixer, stmt ast.Stmt) bool {
	call, ok := f.Match(callStatement, stmt).Expr("call").(*ast.CallExpr)
	return ok && f.Does(call, ir.Log) && f.OnlyReads(call)
}

// guardLookup fixes the selection of a field straight from a lookup.
//
//	if meta.FindStatusCondition(w.Status.Conditions, "Ready").Reason == "Full" {
func guardLookup(d *fix.Draft, lookup *ast.CallExpr, sel *ast.SelectorExpr) {
	if useGetter(d, sel) {
		return
	}
	test, other := comparison(d, sel)
	if test == nil || len(d.Src.CommentsIn(test)) > 0 {
		return
	}
	if safe := libraryTest(d, lookup, sel, other); safe != "" {
		if test.Op == token.NEQ {
			safe = "!" + safe
		}
		d.Replace(test, safe)
		return
	}
	branch, ok := d.Src.PathOf(test)[1].(*ast.IfStmt)
	if !ok || branch.Init != nil {
		return
	}
	for _, name := range []string{"cond", "condition", "found"} {
		if !fix.MentionsName(branch, name) {
			prefix, _ := nilTest(name, test)
			d.Replace(test, name+" := "+d.Src.Of(lookup)+"; "+prefix+d.Src.Spliced(test, []analysis.TextEdit{edit.ReplaceWithString(lookup, name)}))
			return
		}
	}
}

// libraryTest returns the library's own way to ask whether a condition has a status, or "".
//
//	meta.FindStatusCondition(list, "Ready").Status == metav1.ConditionTrue
//	meta.IsStatusConditionTrue(list, "Ready") // returned
func libraryTest(d *fix.Draft, lookup *ast.CallExpr, sel *ast.SelectorExpr, status ast.Expr) string {
	if sel.Sel.Name != "Status" {
		return ""
	}
	value, _ := d.StringOf(status)
	short := (value == "True" || value == "False") && canDrop(d, status)
	if isKnative(d.Fixer, lookup) && short {
		return d.Src.Of(lookup) + ".Is" + value + "()"
	}
	fn, ok := typeutil.Callee(d.Info, lookup).(*types.Func)
	if !ok || fn.Signature().Recv() != nil || !d.Does(lookup, ir.FindCondition, ir.CopyCondition) || len(lookup.Args) != 2 {
		return ""
	}
	// The libraries with a function for the lookup have one for the test that takes the same arguments.
	args := d.Src.Between(lookup.Args[0].Pos(), lookup.Args[1].End())
	for _, name := range []string{"IsStatusCondition" + value, "Is" + value} {
		if test := fn.Pkg().Scope().Lookup(name); test != nil && short {
			return d.Name(test, lookup.Pos()) + "(" + args + ")"
		}
	}
	if test := fn.Pkg().Scope().Lookup("IsStatusConditionPresentAndEqual"); test != nil {
		return d.Name(test, lookup.Pos()) + "(" + args + ", " + d.Src.Of(status) + ")"
	}
	return ""
}

// canDrop reports whether the file still needs the import of a status constant without it, and
// without those in other comparisons, which other fixes may drop.
func canDrop(d *fix.Draft, status ast.Expr) bool {
	sel, ok := status.(*ast.SelectorExpr)
	if !ok {
		c := d.ConstantOf(status)
		return c == nil || c.Pkg() == d.Pass.Pkg
	}
	pkg := d.Info.Uses[sel.Sel].Pkg()
	return fix.Has(d.Src.Syntax, func(use *ast.SelectorExpr) bool {
		if obj := d.Info.Uses[use.Sel]; obj == nil || obj.Pkg() != pkg || d.Info.Selections[use] != nil {
			return false
		}
		_, compared := d.Src.PathOf(use)[1].(*ast.BinaryExpr)
		return !compared
	})
}
