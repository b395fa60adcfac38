package fix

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
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// Dereference makes the use of a condition safe when it is absent. An absent condition then equals
// nothing and differs from everything, and a log line about it is left out. Any other use needs a
// decision about what absence means, and gets no fix.
func (m *Mender) Dereference(deref trace.Dereference) []analysis.SuggestedFix {
	src := m.sourceAt(deref.At.Pos)
	if src == nil {
		return nil
	}
	for _, n := range src.pathTo(deref.At.Pos) {
		sel, ok := n.(*ast.SelectorExpr)
		if !ok || sel.Pos() != deref.At.Pos || !m.selectsFromCondition(sel) {
			continue
		}
		d := m.newDraft(nil, src)
		if v := m.variable(sel.X); v != nil {
			d.guardVariable(v, sel)
		} else if lookup, ok := sel.X.(*ast.CallExpr); ok {
			d.guardLookup(lookup, sel)
		}
		return d.fix("Allow for an absent condition")
	}
	return nil
}

func (m *Mender) selectsFromCondition(sel *ast.SelectorExpr) bool {
	_, pointer := m.typeOf(sel.X).Underlying().(*types.Pointer)
	s := m.info.Selections[sel]
	return pointer && s != nil && s.Kind() == types.FieldVal && model.IsCondition(m.typeOf(sel.X))
}

// isKnative reports whether a value is Knative's condition, whose methods allow for nil.
func (m *Mender) isKnative(e ast.Expr) bool {
	return model.Is(m.typeOf(e), "knative.dev/pkg/apis", "Condition")
}

// useGetter replaces a field by a getter that allows for nil, if there is one and the field is only read.
func (d *draft) useGetter(sel *ast.SelectorExpr) bool {
	getter, p := "Get"+sel.Sel.Name, d.src.pathOf(sel)
	switch parent := p[1].(type) {
	case *ast.AssignStmt:
		if slices.Contains(parent.Lhs, ast.Expr(sel)) {
			return false
		}
	case *ast.UnaryExpr:
		return false
	}
	if !d.isKnative(sel.X) || !model.HasMethod(d.typeOf(sel.X), getter) {
		return false
	}
	d.replace(sel.Sel, getter+"()")
	return true
}

// comparison returns the test for equality that a field is an operand of, with the other operand.
// The test is nil if there is none.
func (d *draft) comparison(sel *ast.SelectorExpr) (*ast.BinaryExpr, ast.Expr) {
	test, ok := d.src.pathOf(sel)[1].(*ast.BinaryExpr)
	if !ok || test.Op != token.EQL && test.Op != token.NEQ {
		return nil, nil
	}
	other := test.X
	if other == sel {
		other = test.Y
	}
	if !d.onlyReads(other) {
		return nil, nil // a nil test in front would skip it
	}
	// Code that asks for an empty string or for Unknown may well want an absent condition to pass.
	if text, ok := d.stringOf(other); ok && (text == "" || text == "Unknown") {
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

// guardVariable mends every use of a variable from the given one on: the engine reports only the
// first, and would report the next once that is safe.
func (d *draft) guardVariable(v *types.Var, first *ast.SelectorExpr) {
	decl := innermost[*ast.FuncDecl](d.src.pathOf(first))
	if decl == nil || len(d.assignments(decl, v)) > 0 {
		return
	}
	var guarded []*ast.BinaryExpr
	present := proof(func(e ast.Expr, outcome bool) bool {
		switch e := e.(type) {
		case *ast.BinaryExpr:
			if slices.Contains(guarded, e) {
				return outcome == (e.Op == token.EQL)
			}
		case *ast.CallExpr:
			name := d.callee(e).Name
			return outcome && (name == "IsTrue" || name == "IsFalse") && d.root(e) == v
		}
		x := d.comparedWithNil(e, outcome)
		return x != nil && d.variable(x) == v
	})
	var wrapped ast.Stmt
	for id := range all[*ast.Ident](decl) {
		if d.info.Uses[id] != v || id.Pos() < first.Pos() || wrapped != nil && holds(wrapped, id.Pos()) {
			continue
		}
		p := d.src.pathOf(id)
		if _, compared := p[1].(*ast.BinaryExpr); compared || present.guard(p) != nil {
			continue
		}
		sel, ok := p[1].(*ast.SelectorExpr)
		if !ok || !d.selectsFromCondition(sel) {
			d.require(ok && d.isKnative(id)) // a callee may dereference it
			continue
		}
		if d.useGetter(sel) {
			continue
		}
		if test, _ := d.comparison(sel); test != nil {
			d.guardComparison(v.Name(), test)
			guarded = append(guarded, test)
			continue
		}
		list, i := p.statement()
		wrapped = list[i]
		d.require(d.onlyLogs(wrapped) && d.src.ownsLines(wrapped))
		end := d.src.nextLine(wrapped.End())
		comment := strings.TrimRight(d.src.between(wrapped.End(), end), "\n")
		text, ok := formatted("if "+v.Name()+" != nil {\n"+d.src.of(wrapped)+comment+"\n}", d.src.indent(wrapped.Pos()))
		d.require(ok && !d.src.hasLongString(wrapped))
		d.replace(edit.Range{d.src.lineStart(wrapped.Pos()), end}, text)
	}
}

func (d *draft) guardComparison(name string, test *ast.BinaryExpr) {
	prefix, op := nilTest(name, test)
	if parent, ok := d.src.pathOf(test)[1].(*ast.BinaryExpr); ok && parent.Op != op {
		prefix = "(" + prefix
		d.insert(test.End(), ")")
	}
	d.insert(test.Pos(), prefix)
}

var callStatement = pattern.MustParse(`(Binding "call" (CallExpr _ _))`)

// onlyLogs reports whether a statement is a log line that nobody would miss, unlike an error's:
//
//	log.Info("Not ready", "reason", ready.Reason)
func (m *Mender) onlyLogs(stmt ast.Stmt) bool {
	call, ok := m.match(callStatement, stmt).expr("call").(*ast.CallExpr)
	return ok && m.does(call, ir.Log) && m.onlyReads(call)
}

// guardLookup mends the selection of a field straight from a lookup.
func (d *draft) guardLookup(lookup *ast.CallExpr, sel *ast.SelectorExpr) {
	if d.useGetter(sel) {
		return
	}
	test, other := d.comparison(sel)
	if test == nil || len(d.src.commentsIn(test)) > 0 {
		return
	}
	if safe := d.libraryTest(lookup, sel, other); safe != "" {
		if test.Op == token.NEQ {
			safe = "!" + safe
		}
		d.replace(test, safe)
		return
	}
	branch, ok := d.src.pathOf(test)[1].(*ast.IfStmt)
	if !ok || branch.Init != nil {
		return
	}
	for _, name := range []string{"cond", "condition", "found"} {
		if !mentionsName(branch, name) {
			prefix, _ := nilTest(name, test)
			d.replace(test, name+" := "+d.src.of(lookup)+"; "+prefix+d.src.spliced(test, []analysis.TextEdit{edit.ReplaceWithString(lookup, name)}))
			return
		}
	}
}

// libraryTest returns the library's own way to ask whether a condition has a status, or "".
func (d *draft) libraryTest(lookup *ast.CallExpr, sel *ast.SelectorExpr, status ast.Expr) string {
	if sel.Sel.Name != "Status" {
		return ""
	}
	value, _ := d.stringOf(status)
	short := (value == "True" || value == "False") && d.canDrop(status)
	if d.isKnative(lookup) && short {
		return d.src.of(lookup) + ".Is" + value + "()"
	}
	fn, ok := typeutil.Callee(d.info, lookup).(*types.Func)
	if !ok || fn.Signature().Recv() != nil || !d.does(lookup, ir.FindCondition, ir.CopyCondition) || len(lookup.Args) != 2 {
		return ""
	}
	// The libraries with a function for the lookup have one for the test that takes the same arguments.
	args := d.src.between(lookup.Args[0].Pos(), lookup.Args[1].End())
	for _, name := range []string{"IsStatusCondition" + value, "Is" + value} {
		if test := fn.Pkg().Scope().Lookup(name); test != nil && short {
			return d.name(test, lookup.Pos()) + "(" + args + ")"
		}
	}
	if test := fn.Pkg().Scope().Lookup("IsStatusConditionPresentAndEqual"); test != nil {
		return d.name(test, lookup.Pos()) + "(" + args + ", " + d.src.of(status) + ")"
	}
	return ""
}

// canDrop reports whether the file still needs the import of a status constant without it, and
// without those in other comparisons, which other fixes may drop.
func (d *draft) canDrop(status ast.Expr) bool {
	sel, ok := status.(*ast.SelectorExpr)
	if !ok {
		c := d.constantOf(status)
		return c == nil || c.Pkg() == d.pass.Pkg
	}
	pkg := d.info.Uses[sel.Sel].Pkg()
	return has(d.src.syntax, func(use *ast.SelectorExpr) bool {
		if obj := d.info.Uses[use.Sel]; obj == nil || obj.Pkg() != pkg || d.info.Selections[use] != nil {
			return false
		}
		_, compared := d.src.pathOf(use)[1].(*ast.BinaryExpr)
		return !compared
	})
}
