package statuslost

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/declname"
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
	"github.com/reconcilelint/reconcilelint/internal/report/fix"
)

// lateBases finds the late bases that one function shows by itself, in the status patches that no reconciler of the
// package has followed. The object may be of any type, so this reads syntax, and gives up at any statement between
// the edit and the patch that it does not know.
//
//	job.SetStatus(status)
//	patch := client.MergeFrom(job.DeepCopyObject().(client.Object))
//	return c.Status().Patch(ctx, job, patch)
func lateBases(f *fix.Fixer) []report.Finding {
	if f.Engine.Program == nil {
		return nil
	}
	followed := map[token.Pos]bool{}
	for _, r := range f.Engine.Reconcilers {
		for e := range trace.All[trace.WriteStatus](&r.Trace) {
			if !e.Exempt {
				followed[e.At.Place().Pos] = true
			}
		}
	}
	var findings []report.Finding
	for _, file := range f.Pass.Files {
		for call := range fix.All[*ast.CallExpr](file) {
			sel, ok := call.Fun.(*ast.SelectorExpr)
			if !ok || sel.Sel.Name != "Patch" || followed[call.Pos()] || followed[sel.Sel.Pos()] || !patchesStatus(f, call, sel.X) || f.InTest(call.Pos()) {
				continue
			}
			if src := f.SourceAt(call.Pos()); src != nil {
				findings = append(findings, localPatch{f, call, types.ExprString(call.Args[1]), src.PathOf(call)}.lateBase()...)
			}
		}
	}
	return findings
}

// patchesStatus reports whether a call is a Patch through a writer that Status() returns.
func patchesStatus(f *fix.Fixer, call *ast.CallExpr, writer ast.Expr) bool {
	status, ok := writer.(*ast.CallExpr)
	return ok && len(call.Args) >= 3 && f.Does(call, ir.SubPatch) && f.Does(status, ir.SubResource) && f.ModelOf(status).Text == "status"
}

// A localPatch is a patch of an object's status, in the function that sends it.
type localPatch struct {
	*fix.Fixer
	call   *ast.CallExpr
	object string // as it is spelled
	path   fix.Path
}

// anyField stands for the fields that a setter may edit.
const anyField = ""

func (p localPatch) lateBase() []report.Finding {
	merge, ok := p.value(p.call.Args[2]).(*ast.CallExpr)
	if !ok || !p.Does(merge, ir.MergeFrom) || len(merge.Args) == 0 || p.isWrittenLater() {
		return nil
	}
	snapshot, ok := p.value(merge.Args[0]).(*ast.CallExpr)
	if !ok || !p.Does(snapshot, ir.DeepCopy) || !p.isObject(fix.Inner(snapshot.Fun)) {
		return nil
	}
	var sent []string
	copied := fix.Holds(p.call, snapshot.Pos())
	for _, n := range p.before() {
		field, edits := p.edit(n)
		switch {
		case edits && !copied:
			sent = append(sent, field)
		case !edits && !p.isInert(n, copied):
			return nil
		case !edits:
			copied = copied || fix.Holds(n, snapshot.Pos())
		case len(sent) == 0 || field != anyField && !slices.Contains(sent, field) && !slices.Contains(sent, anyField):
			what := strings.TrimSuffix(p.object+".Status."+field, ".")
			if field == anyField {
				what = "the status of " + p.object
			}
			return []report.Finding{{
				ID: catalog.StatusLostLateBase, At: p.place(snapshot), Subject: strings.TrimSuffix("Status."+field, "."),
				Message: "the patch base is taken after the edit of " + what + ", so the patch lacks it",
				Path:    []trace.Note{{At: p.place(n), Text: "the edit"}},
				Fixes:   p.hoist(merge),
			}}
		}
	}
	return nil
}

// value returns an expression without its type assertion, or what the variable that it names is declared with.
func (p localPatch) value(e ast.Expr) ast.Expr {
	if assertion, ok := ast.Unparen(e).(*ast.TypeAssertExpr); ok {
		return p.value(assertion.X)
	}
	if v := p.Variable(e); v != nil && p.Initial(v) != nil && len(p.Assignments(p.path[len(p.path)-1], v)) == 0 {
		return p.value(p.Initial(v))
	}
	return e
}

// isObject reports whether an expression names the object, or a pointer to it, with the same variable.
func (p localPatch) isObject(e ast.Expr) bool {
	return e != nil && strings.TrimPrefix(types.ExprString(e), "&") == strings.TrimPrefix(p.object, "&") && p.Root(e) == p.Root(p.call.Args[1])
}

// isWrittenLater reports whether the function goes on to another status write, which may store the edit.
func (p localPatch) isWrittenLater() bool {
	_, body := p.path.Function()
	return body == nil || fix.Has(body, func(call *ast.CallExpr) bool {
		return call.Pos() > p.call.End() && p.Does(call, ir.SubUpdate, ir.UpdateStatus, ir.PatcherPatch)
	})
}

// before returns the statements and conditions that run before the patch, latest first, as far up as the blocks
// around it are those of if statements.
func (p localPatch) before() []ast.Node {
	var nodes []ast.Node
	for i, parent := range p.path[1:] {
		var parts []ast.Node
		switch parent := parent.(type) {
		case *ast.BlockStmt:
			for _, stmt := range parent.List {
				parts = append(parts, stmt)
			}
		case *ast.IfStmt:
			parts = []ast.Node{parent.Init, parent.Cond}
		case *ast.FuncLit, *ast.FuncDecl, *ast.ForStmt, *ast.RangeStmt, *ast.CaseClause, *ast.CommClause, *ast.DeferStmt, *ast.GoStmt, *ast.LabeledStmt:
			return nodes
		}
		for _, n := range slices.Backward(parts) {
			if n != nil && n.End() <= p.path[i].Pos() {
				nodes = append(nodes, n)
			}
		}
	}
	return nodes
}

// edit returns the field of the status that a statement or a condition edits, if that is all it does.
func (p localPatch) edit(n ast.Node) (field string, ok bool) {
	switch n := n.(type) {
	case *ast.ExprStmt:
		return p.edit(n.X)
	case *ast.IncDecStmt:
		return p.statusField(n.X)
	case *ast.AssignStmt:
		if len(n.Lhs) == 1 && p.isInert(n.Rhs[0], true) {
			if field, ok = p.statusField(n.Lhs[0]); ok {
				return field, true
			}
			return p.edit(n.Rhs[0])
		}
	case *ast.CallExpr:
		if p.Does(n, ir.SetCondition, ir.MarkCondition) && p.Object(n) != nil {
			if field, ok = p.statusField(p.Object(n)); ok {
				return field, true
			}
			return anyField, p.isObject(p.Object(n))
		}
		// A method that is given no context, and returns nothing, is taken at its name.
		sel, isMethod := n.Fun.(*ast.SelectorExpr)
		if !isMethod || !p.isInert(n, true) || p.Signature(n) == nil || p.Signature(n).Results().Len() > 0 {
			return "", false
		}
		name := sel.Sel.Name
		_, ofStatus := p.statusField(sel.X)
		ofStatus = ofStatus || p.isObject(sel.X) && (strings.Contains(name, "Status") || strings.Contains(name, "Condition"))
		return anyField, ofStatus && (strings.HasPrefix(name, "Set") || strings.HasPrefix(name, "Mark"))
	}
	return "", false
}

// statusField returns the field of the object's status that an expression is, or lies in.
func (p localPatch) statusField(e ast.Expr) (field string, ok bool) {
	for ; e != nil; e = fix.Inner(e) {
		if sel, ok := e.(*ast.SelectorExpr); ok && sel.Sel.Name == "Status" && p.isObject(sel.X) {
			return field, true
		} else if ok {
			// A promoted field may also be reached through the struct that it is in.
			if field = sel.Sel.Name; p.Info.Selections[sel] == nil || len(p.Info.Selections[sel].Index()) > 1 {
				field = anyField
			}
		}
	}
	return "", false
}

// isInert reports whether code leaves the object alone. Before the copy it may edit the object, and only must not
// write it or give a variable another one.
func (p localPatch) isInert(n ast.Node, beforeCopy bool) bool {
	root := p.Root(p.call.Args[1])
	return !fix.Has(n, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.AssignStmt:
			return n.Tok != token.DEFINE
		case *ast.IncDecStmt, *ast.SendStmt, *ast.DeferStmt, *ast.GoStmt:
			return true
		case *ast.CallExpr:
			if p.Does(n, ir.Log, ir.LogError, ir.Event, ir.MergeFrom, ir.DeepCopy, ir.MetaField, ir.ObjectKey) || p.Info.Types[n.Fun].IsType() {
				return false
			}
			takesContext := slices.ContainsFunc(n.Args, func(arg ast.Expr) bool { return fix.IsContext(p.TypeOf(arg)) })
			fails := p.Signature(n) != nil && slices.ContainsFunc(slices.Collect(p.Signature(n).Results().Variables()), func(v *types.Var) bool {
				return types.Identical(v.Type(), types.Universe.Lookup("error").Type())
			})
			return !beforeCopy || p.Variable(n.Fun) != nil || p.Mentions(n, root) && (takesContext || fails)
		}
		return false
	})
}

func (p localPatch) place(n ast.Node) trace.Place {
	place := trace.Place{Pos: n.Pos(), Position: p.Pass.Fset.Position(n.Pos())}
	if decl := fix.Innermost[*ast.FuncDecl](p.path); decl != nil {
		place.Func = declname.Func(decl)
	}
	return place
}
