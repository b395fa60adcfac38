package exitfix

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"honnef.co/go/tools/analysis/edit"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report/fix"
	"github.com/reconcilelint/reconcilelint/passes/internal/generation"
)

// The reasons that fit any exit of a class, where a project declares one of them.
var (
	failureReasons = []string{"ReconcileFailed", "ReconciliationFailed", "ReconcileError", "ReconciliationError", "InternalError"}
	waitingReasons = []string{"Progressing", "DependencyNotReady", "Pending", "Waiting", "Reconciling"}
)

// plainPhases are the values of a phase that say "not ready" without saying why.
var plainPhases = []string{"failed", "error", "notready", "unhealthy", "degraded", "pending", "progressing", "waiting"}

// A wording is the changes that make a step speak of another exit than its own.
type wording struct {
	*exit
	d  *fix.Draft
	at token.Pos

	changes   []analysis.TextEdit
	hasReason bool
}

// reword returns the changes to an idiom's lowering: this exit's reason and message, the stamp if other
// conditions carry one, and for a raise the opposite status. It spoils the draft if the step would still
// say something that is only true where it stands.
func (x *exit) reword(d *fix.Draft, how idiom, at token.Pos) []analysis.TextEdit {
	w := &wording{exit: x, d: d, at: at}
	node := how.lowering.Node()
	if assign, ok := node.(*ast.AssignStmt); ok {
		w.rewordField(assign, how)
		return w.changes
	}
	if how.sibling == nil {
		w.turnRound(how.lowering.Call)
	}
	ast.Inspect(node, func(n ast.Node) bool {
		if n == nil || fix.Covered(w.changes, n) {
			return false
		}
		switch n := n.(type) {
		case *ast.CallExpr:
			w.rewordArguments(n)
		case *ast.CompositeLit:
			w.rewordLiteral(n, how)
		}
		return true
	})
	w.checkRest(how)
	return w.changes
}

// rewordField handles a ready condition that is a boolean or a phase.
//
//	w.Status.Ready = true
//	w.Status.Phase = PhaseFailed
func (w *wording) rewordField(assign *ast.AssignStmt, how idiom) {
	value := assign.Rhs[0]
	w.d.Require(len(assign.Lhs) == 1 && strings.HasPrefix(w.r.Ready, "status.") && w.Info.Types[value].Value != nil)
	if fix.IsBasic(w.TypeOf(value), types.IsBoolean) {
		w.changes = append(w.changes, edit.ReplaceWithString(value, "false"))
		return
	}
	phase, _ := w.StringOf(value)
	w.d.Require(how.sibling != nil && w.isLike(how.witness) && slices.Contains(plainPhases, strings.ToLower(phase)))
}

// isLike reports whether another path leaves for the same kind of cause and is retried or not alike.
func (x *exit) isLike(other *trace.Exit) bool {
	return x.every(func(e *trace.Exit) bool { return e.Class == other.Class && e.Retried == other.Retried })
}

// turnRound makes a call that raises the ready condition lower it.
//
//	conditions.MarkTrue(w, "Ready", ...)    // becomes MarkFalse
//	setReady(w, metav1.ConditionTrue, ...) // becomes ConditionFalse
func (w *wording) turnRound(call *ast.CallExpr) {
	if mark := w.ModelOf(call); mark.Effect == ir.MarkCondition && mark.States == ir.True {
		if sel, ok := call.Fun.(*ast.SelectorExpr); ok && w.Info.Selections[sel] == nil {
			raise := w.Info.Uses[sel.Sel]
			if lower := raise.Pkg().Scope().Lookup("MarkFalse"); lower != nil && types.Identical(lower.Type(), raise.Type()) {
				w.changes = append(w.changes, edit.ReplaceWithString(sel, w.d.Name(lower, w.at)))
				return
			}
		}
	}
	statuses := constantsIn(w.Fixer, call, "True")
	if len(statuses) != 1 {
		w.d.Refuse()
		return
	}
	text := `"False"`
	if c := w.ConstantOf(statuses[0]); c != nil {
		if opposite := constantLike(w.Fixer, c, "False", func(*types.Const) bool { return true }); opposite != nil {
			text = w.d.Name(opposite, w.at)
		}
	}
	w.changes = append(w.changes, edit.ReplaceWithString(statuses[0], text))
}

// constantsIn returns the outermost constant expressions in a tree that have one of the values.
func constantsIn(f *fix.Fixer, root ast.Node, values ...string) []ast.Expr {
	var found []ast.Expr
	ast.Inspect(root, func(n ast.Node) bool {
		e, ok := n.(ast.Expr)
		if !ok {
			return true
		}
		text, isConstant := f.StringOf(e)
		if isConstant && slices.Contains(values, text) {
			found = append(found, e)
		}
		return !isConstant
	})
	return found
}

// constantLike returns a constant with a value that has the package and type of another, or nil.
func constantLike(f *fix.Fixer, like *types.Const, value string, fits func(*types.Const) bool) *types.Const {
	scope := like.Pkg().Scope()
	for _, name := range scope.Names() {
		c, ok := scope.Lookup(name).(*types.Const)
		if !ok || !types.Identical(c.Type(), like.Type()) || !c.Exported() && c.Pkg() != f.Pass.Pkg || f.InTest(c.Pos()) {
			continue
		}
		if text, _ := fix.StringValue(c.Val()); text == value && fits(c) {
			return c
		}
	}
	return nil
}

func (w *wording) rewordLiteral(lit *ast.CompositeLit, how idiom) {
	if !model.IsCondition(w.TypeOf(lit)) {
		return
	}
	if reason := w.Element(lit, "Reason"); reason != nil {
		w.setReason(reason)
	}
	if message := w.Element(lit, "Message"); message != nil {
		w.d.Require(fix.IsBasic(w.TypeOf(message), types.IsString))
		w.changes = append(w.changes, edit.ReplaceWithString(message, w.message()))
	} else if f := w.Field(w.TypeOf(lit), "Message"); f != nil && types.Identical(f.Type(), types.Typ[types.String]) {
		// A sibling that keeps its error out of the status may have a reason to.
		if w.quotesError() && w.Element(lit, "Reason") != nil && (how.sibling == nil || how.sibling.err == nil) {
			w.changes = append(w.changes, generation.AddField(w.d, lit, "Message", w.message()))
		}
	}
	if w.stamps.Wanted(w.Fixer) && generation.LacksStamp(w.Fixer, lit) && w.isUnstamped(lit) {
		w.d.Require(w.stamps.MayAdd(w.Fixer))
		w.changes = append(w.changes, generation.AddField(w.d, lit, generation.FieldName, w.stamps.ValueFor(w.d, lit, w.at)))
	}
}

// isUnstamped reports whether a condition in the same statement as a node is reported for lacking a generation.
func (w *wording) isUnstamped(n ast.Node) bool {
	list, i := w.src.PathOf(n).Statement()
	return slices.ContainsFunc(w.stamps.Missing, func(l generation.Literal) bool { return fix.Holds(list[i], l.At.Pos) })
}

// rewordArguments finds the reason and the message by the names of the parameters.
//
//	func (r *Reconciler) fail(w *Widget, reason, format string, args ...any)
func (w *wording) rewordArguments(call *ast.CallExpr) {
	sig := w.Signature(call)
	if sig == nil {
		return
	}
	callee, last := w.Callee(call).Name, sig.Params().Len()-1
	for i, arg := range call.Args {
		if !fix.IsBasic(w.TypeOf(arg), types.IsString) || sig.Variadic() && i >= last {
			continue
		}
		name, c := strings.ToLower(sig.Params().At(i).Name()), w.ConstantOf(arg)
		if len(call.Args) == 1 && strings.HasPrefix(callee, "With") {
			name = strings.ToLower(callee)
		}
		switch {
		case strings.Contains(name, "reason") || c != nil && fix.NamesReason(c):
			w.setReason(arg)
		case !strings.Contains(name, "message") && !strings.Contains(name, "msg") && !strings.Contains(name, "format"):
		case sig.Variadic() && i == last-1 && types.IsInterface(fix.ParameterType(sig, last)):
			w.d.Require(!call.Ellipsis.IsValid())
			text := strings.ReplaceAll(w.message(), "%", "%%")
			if w.quotesError() {
				text = `"%s", ` + w.err.Name()
			}
			w.changes = append(w.changes, edit.ReplaceWithString(edit.Range{arg.Pos(), call.Args[len(call.Args)-1].End()}, text))
			return
		default:
			w.d.Require(types.Identical(sig.Params().At(i).Type(), types.Typ[types.String]))
			w.changes = append(w.changes, edit.ReplaceWithString(arg, w.message()))
		}
	}
}

// checkRest requires that what is left of a lowering is about the ready condition, and about no exit in particular.
func (w *wording) checkRest(how idiom) {
	call := how.lowering.Call
	ast.Inspect(call, func(n ast.Node) bool {
		e, ok := n.(ast.Expr)
		if !ok || fix.Covered(w.changes, n) {
			return false
		}
		if text, isConstant := w.StringOf(e); isConstant {
			_, plain := w.TypeOf(e).(*types.Basic)
			particular := plain || w.ConstantOf(e) == nil || slices.Contains(w.r.Conditions.Written(), text)
			w.d.Require(!particular || slices.Contains([]string{w.r.Ready, "False", "Unknown", ""}, text))
			return false
		}
		if v := w.Variable(e); v != nil {
			// A name, a flag or a condition that was worked out for the sibling.
			w.d.Require(!fix.IsBasic(v.Type(), types.IsString|types.IsBoolean) && !model.IsCondition(v.Type()))
		}
		return true
	})
	w.d.Require(!fix.Has(call, fix.AnyNode[*ast.FuncLit]))

	// A helper that is not told the status may do more that only suits its own kind of exit, such as warn.
	general := how.sibling == nil || len(constantsIn(w.Fixer, call, "False", "Unknown")) > 0 || w.Does(call, ir.MarkCondition)
	w.d.Require(general || w.isLike(how.witness))
	// Without a reason to replace, it must make one from the error.
	takesError := slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { return model.IsError(w.TypeOf(arg)) })
	w.d.Require(w.hasReason || takesError && how.sibling != nil)
	w.d.Require(w.lowersReadyItself(how))
	if w.stamps.Wanted(w.Fixer) && len(generation.UnstampedIn(w.Fixer, call)) == 0 {
		w.d.Require(!w.isUnstamped(call)) // the finding on the helper's call would be made again here
	}
}

// lowersReadyItself reports whether a step cannot be one that lowers the ready condition by way of another
// condition, which would blame a part that has not failed.
//
//	w.Status.MarkDatabaseFailed(reason) // and so Ready, which depends on it
func (w *wording) lowersReadyItself(how idiom) bool {
	call := how.lowering.Call
	others := slices.DeleteFunc(w.r.Conditions.Written(), func(name string) bool { return name == w.r.Ready })
	if len(others) == 0 || len(constantsIn(w.Fixer, call, w.r.Ready)) > 0 || strings.Contains(w.Callee(call).Name, w.r.Ready) {
		return true
	}
	decl := w.DeclOf(call.Fun)
	return decl != nil && slices.ContainsFunc(w.Reachable(decl), func(d *ast.FuncDecl) bool { return len(constantsIn(w.Fixer, d, w.r.Ready)) > 0 })
}
