package fix

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/analysis"
	"honnef.co/go/tools/analysis/edit"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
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
	d  *draft
	at token.Pos

	changes   []analysis.TextEdit
	hasReason bool
}

// reword returns the changes to an idiom's lowering: this exit's reason and message, the stamp if other
// conditions carry one, and for a raise the opposite status. It spoils the draft if the step would still
// say something that is only true where it stands.
func (x *exit) reword(d *draft, how idiom, at token.Pos) []analysis.TextEdit {
	w := &wording{exit: x, d: d, at: at}
	node := how.lowering.node()
	if assign, ok := node.(*ast.AssignStmt); ok {
		w.rewordField(assign, how)
		return w.changes
	}
	if how.sibling == nil {
		w.turnRound(how.lowering.call)
	}
	ast.Inspect(node, func(n ast.Node) bool {
		if n == nil || covered(w.changes, n) {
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

// rewordField handles a top that is a boolean or a phase.
func (w *wording) rewordField(assign *ast.AssignStmt, how idiom) {
	value := assign.Rhs[0]
	w.d.require(len(assign.Lhs) == 1 && strings.HasPrefix(w.r.Ready, "status.") && w.info.Types[value].Value != nil)
	if isBasic(w.typeOf(value), types.IsBoolean) {
		w.changes = append(w.changes, edit.ReplaceWithString(value, "false"))
		return
	}
	phase, _ := w.stringOf(value)
	w.d.require(how.sibling != nil && w.isLike(how.witness) && slices.Contains(plainPhases, strings.ToLower(phase)))
}

// isLike reports whether another path leaves for the same kind of cause and is retried or not alike.
func (x *exit) isLike(other *trace.Exit) bool {
	return x.every(func(e *trace.Exit) bool { return e.Class == other.Class && e.Retried == other.Retried })
}

// turnRound makes a call that raises the top lower it.
func (w *wording) turnRound(call *ast.CallExpr) {
	if m := w.modelOf(call); m.Effect == ir.MarkCondition && m.States == ir.True {
		if sel, ok := call.Fun.(*ast.SelectorExpr); ok && w.info.Selections[sel] == nil {
			raise := w.info.Uses[sel.Sel]
			if lower := raise.Pkg().Scope().Lookup("MarkFalse"); lower != nil && types.Identical(lower.Type(), raise.Type()) {
				w.changes = append(w.changes, edit.ReplaceWithString(sel, w.d.name(lower, w.at)))
				return
			}
		}
	}
	statuses := w.constantsIn(call, "True")
	if len(statuses) != 1 {
		w.d.refuse()
		return
	}
	text := `"False"`
	if c := w.constantOf(statuses[0]); c != nil {
		if opposite := w.constantLike(c, "False", func(*types.Const) bool { return true }); opposite != nil {
			text = w.d.name(opposite, w.at)
		}
	}
	w.changes = append(w.changes, edit.ReplaceWithString(statuses[0], text))
}

// constantsIn returns the outermost constant expressions in a tree that have one of the values.
func (m *Mender) constantsIn(root ast.Node, values ...string) []ast.Expr {
	var found []ast.Expr
	ast.Inspect(root, func(n ast.Node) bool {
		e, ok := n.(ast.Expr)
		if !ok {
			return true
		}
		text, isConstant := m.stringOf(e)
		if isConstant && slices.Contains(values, text) {
			found = append(found, e)
		}
		return !isConstant
	})
	return found
}

// constantLike returns a constant with a value that has the package and type of another, or nil.
func (m *Mender) constantLike(like *types.Const, value string, fits func(*types.Const) bool) *types.Const {
	scope := like.Pkg().Scope()
	for _, name := range scope.Names() {
		c, ok := scope.Lookup(name).(*types.Const)
		if !ok || !types.Identical(c.Type(), like.Type()) || !c.Exported() && c.Pkg() != m.pass.Pkg || m.inTest(c.Pos()) {
			continue
		}
		if text, _ := stringValue(c.Val()); text == value && fits(c) {
			return c
		}
	}
	return nil
}

func namesReason(obj types.Object) bool {
	return strings.Contains(strings.ToLower(obj.Name()), "reason")
}

func (w *wording) rewordLiteral(lit *ast.CompositeLit, how idiom) {
	if !model.IsCondition(w.typeOf(lit)) {
		return
	}
	if reason := w.element(lit, "Reason"); reason != nil {
		w.setReason(reason)
	}
	if message := w.element(lit, "Message"); message != nil {
		w.d.require(isBasic(w.typeOf(message), types.IsString))
		w.changes = append(w.changes, edit.ReplaceWithString(message, w.message()))
	} else if f := w.field(w.typeOf(lit), "Message"); f != nil && types.Identical(f.Type(), types.Typ[types.String]) {
		// A sibling that keeps its error out of the status may have a reason to.
		if w.quotesError() && w.element(lit, "Reason") != nil && (how.sibling == nil || how.sibling.err == nil) {
			w.changes = append(w.changes, w.d.addField(lit, "Message", w.message()))
		}
	}
	if w.wantsStamps(w.r) && w.lacksStamp(lit) && w.isUnstamped(lit) {
		w.d.require(w.mayStamp(w.r))
		w.changes = append(w.changes, w.d.addField(lit, stampField, w.d.generation(w.r, lit, w.at)))
	}
}

// isUnstamped reports whether a condition in the same statement as a node is reported for lacking a generation.
func (w *wording) isUnstamped(n ast.Node) bool {
	list, i := w.src.pathOf(n).statement()
	return slices.ContainsFunc(w.r.Conditions.Unstamped, func(l trace.Literal) bool { return holds(list[i], l.At.Pos) })
}

// rewordArguments finds the reason and the message by the names of the parameters.
func (w *wording) rewordArguments(call *ast.CallExpr) {
	sig := w.signature(call)
	if sig == nil {
		return
	}
	callee, last := w.callee(call).Name, sig.Params().Len()-1
	for i, arg := range call.Args {
		if !isBasic(w.typeOf(arg), types.IsString) || sig.Variadic() && i >= last {
			continue
		}
		name, c := strings.ToLower(sig.Params().At(i).Name()), w.constantOf(arg)
		if len(call.Args) == 1 && strings.HasPrefix(callee, "With") {
			name = strings.ToLower(callee)
		}
		switch {
		case strings.Contains(name, "reason") || c != nil && namesReason(c):
			w.setReason(arg)
		case !strings.Contains(name, "message") && !strings.Contains(name, "msg") && !strings.Contains(name, "format"):
		case sig.Variadic() && i == last-1 && types.IsInterface(parameterType(sig, last)):
			w.d.require(!call.Ellipsis.IsValid())
			text := strings.ReplaceAll(w.message(), "%", "%%")
			if w.quotesError() {
				text = `"%s", ` + w.err.Name()
			}
			w.changes = append(w.changes, edit.ReplaceWithString(edit.Range{arg.Pos(), call.Args[len(call.Args)-1].End()}, text))
			return
		default:
			w.d.require(types.Identical(sig.Params().At(i).Type(), types.Typ[types.String]))
			w.changes = append(w.changes, edit.ReplaceWithString(arg, w.message()))
		}
	}
}

// setReason replaces a reason. Where the project names its reasons, a general one of those is better
// than a new word.
func (w *wording) setReason(old ast.Expr) {
	w.d.require(isBasic(w.typeOf(old), types.IsString))
	w.hasReason = true
	own, general := w.reason(), failureReasons
	if w.class() != trace.Failure {
		general = waitingReasons
	}
	// The constant may be inside a conversion.
	if call, ok := old.(*ast.CallExpr); ok && w.signature(call) == nil && w.constantOf(call.Args[0]) != nil {
		if c := w.declaredReason(call.Args[0], own, general); c != nil {
			old = call.Args[0]
		}
	}
	text := strconv.Quote(own)
	if c := w.declaredReason(old, own, general); c != nil {
		text = w.d.name(c, w.at)
	}
	w.changes = append(w.changes, edit.ReplaceWithString(old, text))
}

func (w *wording) declaredReason(old ast.Expr, own string, general []string) *types.Const {
	like := w.constantOf(old)
	if like == nil {
		return nil
	}
	for _, value := range append([]string{own}, general...) {
		if c := w.constantLike(like, value, func(c *types.Const) bool { return namesReason(c) == namesReason(like) }); c != nil {
			return c
		}
	}
	return nil
}

// reason names what failed or is missing, such as PublishFailed, CreateServiceFailed or SecretNotFound.
func (x *exit) reason() string {
	var verb, kind string
	if call := x.failedCall(); call != nil {
		verb = x.callee(call).Name
		if x.modelOf(call).Effect.Traits()&(ir.ReadsAPI|ir.WritesAPI) != 0 {
			kind = x.kindIn(call)
		}
	}
	switch {
	case x.class() != trace.Failure && kind != "" && verb == "Get" && !x.writesInBranch():
		return kind + "NotFound"
	case x.class() != trace.Failure:
		return waitingReasons[0]
	case len(verb) < len("Get") || strings.ContainsFunc(verb, func(r rune) bool { return r > 'z' || r == '_' }):
		return failureReasons[0]
	}
	return strings.ToUpper(verb[:1]) + verb[1:] + kind + "Failed"
}

// writesInBranch reports whether the branch writes to the API server, as one does that creates what was not found.
func (x *exit) writesInBranch() bool {
	return slices.ContainsFunc(x.block, func(stmt ast.Stmt) bool {
		return has(stmt, func(call *ast.CallExpr) bool {
			return x.does(call, ir.Create, ir.Update, ir.UpdateCopy, ir.Delete, ir.Write)
		})
	})
}

// quotesError reports whether the exit's error is what there is to say about it.
func (x *exit) quotesError() bool {
	return x.err != nil && (x.class() == trace.Failure || !x.writesInBranch())
}

// kindIn returns the kind of the object that a call to the API server is given or returns, or "".
func (m *Mender) kindIn(call *ast.CallExpr) string {
	var candidates []types.Type
	for _, arg := range call.Args {
		candidates = append(candidates, m.typeOf(arg))
	}
	for v := range m.signature(call).Results().Variables() {
		candidates = append(candidates, v.Type())
	}
	for _, t := range candidates {
		if named := model.Named(t); named != nil && model.IsObject(t) {
			return named.Obj().Name()
		}
	}
	return ""
}

// message returns an expression for the exit's error, or else for what its branch logs or returns.
func (w *wording) message() string {
	if w.quotesError() {
		return w.err.Name() + ".Error()"
	}
	for _, stmt := range slices.Backward(w.block) {
		if _, nested := stmt.(*ast.IfStmt); nested {
			continue
		}
		for call := range all[*ast.CallExpr](stmt) {
			if !w.does(call, ir.NewError, ir.Event, ir.LogError, ir.Log) {
				continue
			}
			for _, arg := range call.Args {
				if text, _ := w.stringOf(arg); strings.Contains(text, " ") && !strings.ContainsAny(text, "%\n") {
					return w.d.copy(arg, w.at)
				}
			}
		}
	}
	w.d.require(w.class() == trace.Waiting)
	return `"Waiting for a dependency to become ready"`
}

// checkRest requires that what is left of a lowering is about the top, and about no exit in particular.
func (w *wording) checkRest(how idiom) {
	call := how.lowering.call
	ast.Inspect(call, func(n ast.Node) bool {
		e, ok := n.(ast.Expr)
		if !ok || covered(w.changes, n) {
			return false
		}
		if text, isConstant := w.stringOf(e); isConstant {
			_, plain := w.typeOf(e).(*types.Basic)
			particular := plain || w.constantOf(e) == nil || slices.Contains(w.r.Conditions.Written, text)
			w.d.require(!particular || slices.Contains([]string{w.r.Ready, "False", "Unknown", ""}, text))
			return false
		}
		if v := w.variable(e); v != nil {
			// A name, a flag or a condition that was worked out for the sibling.
			w.d.require(!isBasic(v.Type(), types.IsString|types.IsBoolean) && !model.IsCondition(v.Type()))
		}
		return true
	})
	w.d.require(!has(call, anyNode[*ast.FuncLit]))

	// A helper that is not told the status may do more that only suits its own kind of exit, such as warn.
	general := how.sibling == nil || len(w.constantsIn(call, "False", "Unknown")) > 0 || w.does(call, ir.MarkCondition)
	w.d.require(general || w.isLike(how.witness))
	// Without a reason to replace, it must make one from the error.
	takesError := slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { return model.IsError(w.typeOf(arg)) })
	w.d.require(w.hasReason || takesError && how.sibling != nil)
	w.d.require(w.lowersTopItself(how))
	if w.wantsStamps(w.r) && len(w.unstampedIn(call)) == 0 {
		w.d.require(!w.isUnstamped(call)) // the finding on the helper's call would be made again here
	}
}

// lowersTopItself reports whether a step cannot be one that lowers the top by way of another
// condition, which would blame a part that has not failed.
func (w *wording) lowersTopItself(how idiom) bool {
	call := how.lowering.call
	others := slices.DeleteFunc(slices.Clone(w.r.Conditions.Written), func(name string) bool { return name == w.r.Ready })
	if len(others) == 0 || len(w.constantsIn(call, w.r.Ready)) > 0 || strings.Contains(w.callee(call).Name, w.r.Ready) {
		return true
	}
	decl := w.declOf(call.Fun)
	return decl != nil && slices.ContainsFunc(w.reachable(decl), func(d *ast.FuncDecl) bool { return len(w.constantsIn(d, w.r.Ready)) > 0 })
}
