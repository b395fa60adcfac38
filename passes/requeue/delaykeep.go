package requeue

import (
	"go/ast"
	"go/constant"
	"go/types"
	"slices"
	"strings"
	"time"

	"golang.org/x/tools/go/analysis"
	"honnef.co/go/tools/analysis/edit"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/report/fix"
)

// keepDelay returns nil in place of the error, for a delay that was meant. The error must have been told of already,
// nothing but controller-runtime may be left to read it, and the delay must be sure to bring the retry.
//
//	log.Error(err, "draining")
//	return ctrl.Result{RequeueAfter: drainPause}, err // becomes nil
func (d *delayFixer) keepDelay(src *fix.Source, ret *ast.ReturnStmt) []analysis.SuggestedFix {
	if len(ret.Results) != 2 || !isResult(d.TypeOf(ret.Results[0])) || d.Variable(ret.Results[1]) == nil {
		return nil
	}
	path, result, err := src.PathOf(ret), ast.Unparen(ret.Results[0]), ret.Results[1]
	how := d.toldOf(path, d.Variable(err))
	if how == "" || d.Variable(err).Kind() == types.ParamVar || !d.isMeant(src, ret, result) || !goesUnread(d.Fixer, path, nil) || !d.isLong(result, 0) ||
		d.Lookup("nil", ret.Pos()) != types.Universe.Lookup("nil") || d.pinsError(src, ret) {
		return nil
	}
	return []analysis.SuggestedFix{edit.Fix("Return nil for the "+how+" error, so that the delay counts", edit.ReplaceWithString(err, "nil"))}
}

// isMeant reports whether the code shows that its author chose a delay over backoff: words speak of it, or a branch or
// a declaration exists only for it.
func (d *delayFixer) isMeant(src *fix.Source, ret *ast.ReturnStmt, result ast.Expr) bool {
	if isExplained(src, ret) {
		return true
	}
	if emptied, ok := d.emptied(src, ret, result); ok && isOnlyDifference(src, ret, emptied) {
		return true
	}
	decl := fix.Innermost[*ast.FuncDecl](src.PathOf(ret))
	return fix.Has(result, func(id *ast.Ident) bool {
		switch obj, v := d.Info.Uses[id], d.Variable(id); {
		case obj == nil || obj.Pkg() != d.Pass.Pkg || mayGoUnused(obj):
			return false
		case v != nil:
			return !fix.Has(decl, func(other *ast.Ident) bool {
				assign, assigns := src.PathOf(other)[1].(*ast.AssignStmt)
				return d.Info.Uses[other] == v && !fix.Holds(result, other.Pos()) && (!assigns || other.Pos() > assign.TokPos)
			})
		default:
			return obj.Parent() == obj.Pkg().Scope() && !d.usageOf(obj).kept
		}
	})
}

// toldOf returns "logged" or "recorded" if every way to the start of a path logs an error as it is there, or puts it
// in an event. Otherwise it returns "". A line at a lower level than a warning's is too easily missed.
func (d *delayFixer) toldOf(path fix.Path, err *types.Var) string {
	_, body := path.Function()
	if d.HasLabel(body.Pos(), body.End()) {
		return ""
	}
	for at := path; at[0] != body; at = at[1:] {
		switch at[0].(type) {
		case *ast.ForStmt, *ast.RangeStmt:
			return "" // a later turn has another error
		}
		list, i := at.Statement()
		if list == nil || list[i] != at[0] {
			continue
		}
		for _, stmt := range slices.Backward(list[:i]) {
			if slices.ContainsFunc(d.Assignments(body, err), func(a *ast.AssignStmt) bool { return stmt.Pos() <= a.Pos() && a.Pos() < path[0].Pos() }) {
				return ""
			}
			line, ok := stmt.(*ast.ExprStmt)
			if !ok || !d.Mentions(line, err) {
				continue
			}
			switch call, ok := line.X.(*ast.CallExpr); {
			case !ok:
			case d.Does(call, ir.LogError), d.Does(call, ir.Log) && isLoud(call, d.Callee(call).Name):
				return "logged"
			case d.Does(call, ir.Event):
				return "recorded"
			}
		}
	}
	return ""
}

// isLoud matches a warning, and logrus's WithError(err).Log, whose level depends on the error.
func isLoud(call *ast.CallExpr, method string) bool {
	return strings.HasPrefix(method, "Warn") || strings.HasPrefix(method, "Log") && fix.MentionsName(call.Fun, "WithError")
}

// leastDelay keeps a fix from turning backoff into a busy loop.
const leastDelay = time.Second

// maxHops bounds how many variables a delay is followed through.
const maxHops = 4

// isLong reports whether a delay, or that of a Result, is certainly at least leastDelay, and always the same.
// One that is read from a field may be unset, and with nil beside it nothing would be retried. One that varies, or is
// passed in, serves many kinds of failure, and some of those need backoff.
func (d *delayFixer) isLong(e ast.Expr, hops int) bool {
	if e == nil || hops > maxHops {
		return false
	}
	e = ast.Unparen(e)
	if value := d.Info.Types[e].Value; value != nil {
		n, exact := constant.Int64Val(constant.ToInt(value))
		return exact && time.Duration(n) >= leastDelay
	}
	if lit, ok := e.(*ast.CompositeLit); ok {
		return d.isLong(d.Element(lit, delayField), hops)
	}
	id, _ := e.(*ast.Ident)
	v, ok := d.Info.Uses[id].(*types.Var)
	if !ok || v.Exported() || v.Pkg() != d.Pass.Pkg {
		return false
	}
	return !d.mayChange(v) && d.isLong(d.declaredAs(v), hops+1)
}

// declaredAs returns the value that a variable is declared with, or nil if that is not in sight.
func (d *delayFixer) declaredAs(v *types.Var) ast.Expr {
	src := d.SourceAt(v.Pos())
	if src == nil {
		return nil
	}
	if spec, ok := src.PathTo(v.Pos())[1].(*ast.ValueSpec); ok && len(spec.Names) == 1 && len(spec.Values) == 1 {
		return spec.Values[0]
	}
	return d.Initial(v)
}

// mayChange reports whether code outside tests may assign a variable, or a field of it.
func (d *delayFixer) mayChange(v *types.Var) bool {
	for id, obj := range d.Info.Uses {
		if obj != v || d.InTest(id.Pos()) {
			continue
		}
		from := d.SourceAt(id.Pos())
		if from == nil {
			return true
		}
		use := from.PathOf(id)
		if _, selected := use[1].(*ast.SelectorExpr); selected {
			use = use[1:]
		}
		switch n := use[1].(type) {
		case *ast.AssignStmt:
			if id.Pos() < n.TokPos {
				return true
			}
		case *ast.UnaryExpr, *ast.IncDecStmt, *ast.RangeStmt:
			return true
		}
	}
	return false
}
