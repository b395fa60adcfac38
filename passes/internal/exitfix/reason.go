package exitfix

import (
	"go/ast"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"honnef.co/go/tools/analysis/edit"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report/fix"
)

// setReason replaces a reason. Where the project names its reasons, a general one of those is better
// than a new word.
//
//	const ReasonReconcileError = "ReconcileError" // preferred to a new "PublishFailed"
func (w *wording) setReason(old ast.Expr) {
	w.d.Require(fix.IsBasic(w.TypeOf(old), types.IsString))
	w.hasReason = true
	own, general := w.reason(), failureReasons
	if w.class() != trace.Failure {
		general = waitingReasons
	}
	// The constant may be inside a conversion.
	if call, ok := old.(*ast.CallExpr); ok && w.Signature(call) == nil && w.ConstantOf(call.Args[0]) != nil {
		if c := w.declaredReason(call.Args[0], own, general); c != nil {
			old = call.Args[0]
		}
	}
	text := strconv.Quote(own)
	if c := w.declaredReason(old, own, general); c != nil {
		text = w.d.Name(c, w.at)
	}
	w.changes = append(w.changes, edit.ReplaceWithString(old, text))
}

func (w *wording) declaredReason(old ast.Expr, own string, general []string) *types.Const {
	like := w.ConstantOf(old)
	if like == nil {
		return nil
	}
	for _, value := range append([]string{own}, general...) {
		if c := constantLike(w.Fixer, like, value, func(c *types.Const) bool { return fix.NamesReason(c) == fix.NamesReason(like) }); c != nil {
			return c
		}
	}
	return nil
}

// reason names what failed or is missing, such as PublishFailed, CreateServiceFailed or SecretNotFound.
func (x *exit) reason() string {
	var verb, kind string
	if call := x.failedCall(); call != nil {
		verb = x.Callee(call).Name
		if x.ModelOf(call).Effect.Traits()&(ir.ReadsAPI|ir.WritesAPI) != 0 {
			kind = kindIn(x.Fixer, call)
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
//
//	if apierrors.IsNotFound(err) {
//		_ = r.Create(ctx, deployment)
//		return ctrl.Result{RequeueAfter: time.Minute}, nil
func (x *exit) writesInBranch() bool {
	return slices.ContainsFunc(x.block, func(stmt ast.Stmt) bool {
		return fix.Has(stmt, func(call *ast.CallExpr) bool {
			return x.Does(call, ir.Create, ir.Update, ir.UpdateCopy, ir.Delete, ir.Apply, ir.Scale, ir.Write)
		})
	})
}

// quotesError reports whether the exit's error is what there is to say about it.
func (x *exit) quotesError() bool {
	return x.err != nil && (x.class() == trace.Failure || !x.writesInBranch())
}

// kindIn returns the kind of the object that a call to the API server is given or returns, or "".
func kindIn(f *fix.Fixer, call *ast.CallExpr) string {
	var candidates []types.Type
	for _, arg := range call.Args {
		candidates = append(candidates, f.TypeOf(arg))
	}
	for v := range f.Signature(call).Results().Variables() {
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
		for call := range fix.All[*ast.CallExpr](stmt) {
			if !w.Does(call, ir.NewError, ir.Event, ir.LogError, ir.Log) {
				continue
			}
			for _, arg := range call.Args {
				if text, _ := w.StringOf(arg); strings.Contains(text, " ") && !strings.ContainsAny(text, "%\n") {
					return w.d.Copy(arg, w.at)
				}
			}
		}
	}
	w.d.Require(w.class() == trace.Waiting)
	return `"Waiting for a dependency to become ready"`
}
