package requeue

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"time"

	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/engine/declname"
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
	"github.com/reconcilelint/reconcilelint/internal/report/fix"
)

// A unitCheck looks for delays that are bare numbers. Whether a unit was written shows only in the syntax.
type unitCheck struct {
	*fix.Fixer
	// tiny holds the calls that lead to a delay below a millisecond, with that delay.
	tiny     map[token.Pos]time.Duration
	findings []report.Finding
}

func missingUnits(fixer *fix.Fixer) []report.Finding {
	c := &unitCheck{Fixer: fixer, tiny: map[token.Pos]time.Duration{}}
	for _, r := range fixer.Engine.Reconcilers {
		c.findTiny(&r.Trace)
	}
	for _, file := range fixer.Pass.Files {
		if fixer.InTest(file.FileStart) {
			continue
		}
		for _, decl := range file.Decls {
			for n := range ast.Preorder(decl) {
				c.visit(decl, n)
			}
		}
	}
	return c.findings
}

func (c *unitCheck) findTiny(t *trace.Trace) {
	note := func(at trace.Site, d time.Duration) {
		if isTiny(d) {
			for call := range at.Stack {
				c.tiny[call.Place().Pos] = d
			}
		}
	}
	for e, ret := range trace.All[trace.Return](t) {
		note(e.At, time.Duration(delayOf(ret.Results[0])))
	}
	for e, put := range trace.All[trace.Enqueue](t) {
		note(e.At, put.Retry.Delay)
	}
	for _, end := range trace.All[trace.End](t) {
		if end.Err != nil {
			note(end.Err.Step.At, end.Retry.Delay)
		}
	}
}

// isTiny leaves out one nanosecond, which is a way to write "at once" without the deprecated Requeue.
func isTiny(d time.Duration) bool { return 1 < d && d < time.Millisecond }

func (c *unitCheck) visit(decl ast.Decl, n ast.Node) {
	switch n := n.(type) {
	case *ast.KeyValueExpr:
		if key, ok := n.Key.(*ast.Ident); ok && key.Name == delayField && isResultField(c.Info.Uses[key], delayField) {
			c.judge(decl, n.Value)
		}
	case *ast.AssignStmt:
		for i, to := range n.Lhs {
			if sel, ok := to.(*ast.SelectorExpr); ok && sel.Sel.Name == delayField && isResultField(c.Info.Uses[sel.Sel], delayField) &&
				n.Tok == token.ASSIGN && len(n.Lhs) == len(n.Rhs) {
				c.judge(decl, n.Rhs[i])
			}
		}
	case *ast.CallExpr:
		// A helper or a work queue is given the very number that becomes the delay: return requeueAfter(30)
		d, ok := c.tiny[n.Pos()]
		if sel, isMethod := n.Fun.(*ast.SelectorExpr); isMethod && !ok {
			d, ok = c.tiny[sel.Sel.Pos()]
		}
		if i := slices.IndexFunc(n.Args, func(arg ast.Expr) bool { return ok && c.duration(arg) == d }); i >= 0 {
			c.judge(decl, n.Args[i])
		}
	}
}

// duration returns the value of a constant of type Duration, or 0.
func (c *unitCheck) duration(e ast.Expr) time.Duration {
	if tv := c.Info.Types[e]; tv.Value != nil && isDuration(tv.Type) {
		n, _ := constant.Int64Val(constant.ToInt(tv.Value))
		return time.Duration(n)
	}
	return 0
}

func (c *unitCheck) judge(decl ast.Decl, delay ast.Expr) {
	value := delay
	if initial := c.onlyValue(delay); initial != nil {
		value = initial
	}
	d := c.duration(value)
	if !isTiny(d) || c.hasUnit(value) {
		return
	}
	at := trace.Place{Pos: delay.Pos(), Position: c.Pass.Fset.Position(delay.Pos())}
	if fn, ok := decl.(*ast.FuncDecl); ok {
		at.Func = declname.Func(fn)
	}
	f := report.Finding{
		ID: catalog.RequeueNoUnit, At: at, Subject: types.ExprString(delay),
		Message: fmt.Sprintf("this delay has no unit, so it is %d nanoseconds and the next pass comes at once", d),
	}
	if value == delay {
		f.Fixes = c.addUnit(delay, d)
	}
	c.findings = append(c.findings, f)
}

// onlyValue returns what a variable is declared with, if nothing can give it another value.
func (c *unitCheck) onlyValue(e ast.Expr) ast.Expr {
	id, _ := ast.Unparen(e).(*ast.Ident)
	v, ok := c.Info.Uses[id].(*types.Var)
	if !ok || v.Exported() {
		return nil
	}
	value := c.declaredAs(v)
	if value == nil || !isTiny(c.duration(value)) {
		return nil
	}
	is := func(e ast.Expr) bool {
		id, _ := ast.Unparen(e).(*ast.Ident)
		return c.Info.Uses[id] == v
	}
	changes := func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.AssignStmt:
			return slices.ContainsFunc(n.Lhs, is)
		case *ast.IncDecStmt:
			return is(n.X)
		case *ast.UnaryExpr:
			return n.Op == token.AND && is(n.X)
		}
		return false
	}
	if slices.ContainsFunc(c.Pass.Files, func(file *ast.File) bool { return fix.Has(file, changes) }) {
		return nil
	}
	return value
}

// declaredAs returns the expression in the declaration of one of the package's constants or variables, or nil.
func (c *unitCheck) declaredAs(obj types.Object) ast.Expr {
	src := c.SourceAt(obj.Pos())
	if src == nil || obj.Pkg() != c.Pass.Pkg {
		return nil
	}
	switch path := src.PathTo(obj.Pos()); n := path[min(1, len(path)-1)].(type) {
	case *ast.ValueSpec:
		if len(n.Values) == len(n.Names) {
			return n.Values[slices.Index(n.Names, path[0].(*ast.Ident))]
		}
	case *ast.AssignStmt:
		if len(n.Lhs) == len(n.Rhs) {
			return n.Rhs[slices.Index(n.Lhs, path[0].(ast.Expr))]
		}
	}
	return nil
}

// hasUnit reports whether a constant expression may be made from one of time's units.
func (c *unitCheck) hasUnit(e ast.Expr) bool {
	return fix.Has(e, func(id *ast.Ident) bool {
		named, ok := c.Info.Uses[id].(*types.Const)
		if !ok || !isDuration(named.Type()) {
			return false
		}
		// How another package wrote its constant cannot be seen.
		value := c.declaredAs(named)
		return value == nil || c.hasUnit(value)
	})
}

// addUnit multiplies a number by the unit that its name gives or else, if it looks like so many seconds, by that.
func (c *unitCheck) addUnit(delay ast.Expr, n time.Duration) []analysis.SuggestedFix {
	src, name := c.SourceAt(delay.Pos()), unitOf(delay, n)
	duration, ok := types.Unalias(c.TypeOf(delay)).(*types.Named)
	isDurationAlready := fix.Has(delay, func(id *ast.Ident) bool {
		named, ok := c.Info.Uses[id].(*types.Const)
		return ok && isDuration(named.Type()) // its declaration is what needs the unit
	})
	if src == nil || !ok || name == "" || isDurationAlready {
		return nil
	}
	unit := duration.Obj().Pkg().Scope().Lookup(name)
	if unit == nil {
		return nil
	}
	d, number := c.NewDraft(nil, src), src.Of(delay)
	if sum, ok := delay.(*ast.BinaryExpr); ok && sum.Op != token.MUL {
		number = "(" + number + ")"
	}
	// gofmt would change the spaces in time.Duration(5 * 60).
	d.Require(!fix.Has(delay, func(call *ast.CallExpr) bool { return fix.Has(call, fix.AnyNode[*ast.BinaryExpr]) }))
	times := " * "
	if _, isArgument := src.PathOf(delay)[1].(*ast.CallExpr); isArgument && len(src.PathOf(delay)[1].(*ast.CallExpr).Args) > 1 {
		times = "*" // as gofmt has it
		_, compound := delay.(*ast.BinaryExpr)
		d.Require(!compound)
	}
	d.Replace(delay, number+times+d.Name(unit, delay.Pos()))
	return d.Fix("Multiply by time." + name)
}

var unitWords = map[string]string{
	"ms": "Millisecond", "millis": "Millisecond", "milliseconds": "Millisecond", "sec": "Second", "secs": "Second", "second": "Second",
	"seconds": "Second", "mins": "Minute", "minute": "Minute", "minutes": "Minute", "hour": "Hour", "hours": "Hour",
}

func unitOf(delay ast.Expr, n time.Duration) string {
	_, compound := ast.Unparen(delay).(*ast.BinaryExpr)
	for id := range fix.All[*ast.Ident](delay) {
		for _, word := range ir.Words(id.Name) {
			if unit := unitWords[word]; unit != "" && compound {
				return "" // minutes * 60
			} else if unit != "" {
				return unit
			}
		}
	}
	// 500 and 5000 are as likely to be milliseconds.
	if n < 100 || n%60 == 0 && n%500 != 0 {
		return "Second"
	}
	return ""
}

func isDuration(t types.Type) bool { return model.Is(t, "time", "Duration") }

func isResult(t types.Type) bool {
	_, pointer := t.(*types.Pointer)
	return t != nil && !pointer && model.Is(t, ir.PackageOf(string(resultType)), resultType.Short())
}

func isResultField(obj types.Object, name string) bool {
	v, ok := obj.(*types.Var)
	return ok && v.IsField() && v.Name() == name && v.Pkg() != nil && model.Canonical(v.Pkg().Path()) == ir.PackageOf(string(resultType))
}
