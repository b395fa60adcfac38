package exitfix

import (
	"go/ast"
	"slices"

	"golang.org/x/tools/go/analysis"
	"honnef.co/go/tools/pattern"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
	"github.com/reconcilelint/reconcilelint/internal/report/fix"
)

// addLowering fixes an exit that leaves the ready condition alone.
//
//	if err := r.publish(ctx, w); err != nil {
//		return ctrl.Result{}, err
//	}
func (x *exit) addLowering() []analysis.SuggestedFix {
	if x.passesOnLowering() || x.err == nil && x.returnsWork() && x.class() == trace.Failure {
		return nil
	}
	if !x.wantsLowering() {
		return nil
	}
	// An error that is ignored on purpose is no cause for alarm.
	if fix.Has(x.ret, func(call *ast.CallExpr) bool { return x.Does(call, ir.IgnoreError) }) || x.followsRaise() || x.branchesOnReason() {
		return nil
	}
	for _, idiom := range slices.Concat(x.siblingIdioms(), x.raiseIdioms()) {
		d := x.NewDraft(x.r, x.src)
		done := x.follow(d, idiom)
		if fixes := d.Fix(x.title(done)); fixes != nil {
			return fixes
		}
	}
	return nil
}

// StaleReadyCase returns the case of earlyexit for a failure or a wait that leaves an old Ready=True in place.
func StaleReadyCase(e *trace.Exit) catalog.ID {
	switch {
	case e.Stored.Generation == trace.GenerationSet:
		return catalog.EarlyExitNewGeneration
	case e.Class == trace.Failure:
		return catalog.EarlyExitFailure
	}
	return catalog.EarlyExitWaiting
}

// wantsLowering reports whether the settings ask for a lowered ready condition here. If they do not, the exit has
// only been reported for its generation, and the project has chosen to keep the ready condition.
func (x *exit) wantsLowering() bool {
	return x.some(func(e *trace.Exit) bool {
		id := StaleReadyCase(e)
		return x.Settings.Reports(id, id.Level())
	})
}

// followsRaise reports whether the function may have raised the ready condition on its way here. Lowering it
// again would make it flap, and each write would start another pass.
//
//	setReady(w, metav1.ConditionTrue, "Done")
//	if err := r.publish(ctx, w); err != nil {
//		return ctrl.Result{}, err
func (x *exit) followsRaise() bool {
	found := false
	ast.Inspect(x.body(), func(n ast.Node) bool {
		if n == nil || n.Pos() >= x.ret.Pos() {
			return false
		}
		switch n := n.(type) {
		case *ast.DeferStmt:
			return false
		case *ast.BlockStmt:
			return fix.Holds(n, x.ret.Pos()) || !fix.NeverGoesOn(n.List)
		case *ast.CaseClause:
			return fix.Holds(n, x.ret.Pos()) || !fix.NeverGoesOn(n.Body)
		case *ast.ExprStmt, *ast.AssignStmt:
			found = found || x.LeadsToAny(n, x.r.Raises) && len(constantsIn(x.Fixer, n, "False", "Unknown")) == 0
			return false
		}
		return true
	})
	return found
}

var reasonTest = pattern.MustParse(`(Or
	(SwitchStmt _ (SelectorExpr condition (Ident "Reason")) _)
	(BinaryExpr (SelectorExpr condition (Ident "Reason")) _ value))`)

// branchesOnReason reports whether the reconciler may keep state in the ready condition's reason, such as a timeout
// that is final, which a new reason would wipe out.
//
//	if ready != nil && ready.Reason == "TimedOut" {
//		return ctrl.Result{}, nil
//	}
func (x *exit) branchesOnReason() bool {
	src := x.SourceAt(x.r.At.Pos)
	reads := func(e *trace.Event) bool { return e.What == trace.ReadCondition{Type: x.r.Ready} }
	if src == nil || !slices.ContainsFunc(x.r.Events, reads) {
		return false
	}
	root := fix.Innermost[*ast.FuncDecl](src.PathTo(x.r.At.Pos))
	return root == nil || slices.ContainsFunc(x.Reachable(root), func(decl *ast.FuncDecl) bool {
		return fix.Has(decl, func(n ast.Node) bool {
			b := x.Match(reasonTest, n)
			return b != nil && model.IsCondition(x.TypeOf(b.Expr("condition"))) && (b.Expr("value") == nil || x.Info.Types[b.Expr("value")].Value != nil)
		})
	})
}

// passesOnLowering reports whether the call that decides the branch may have lowered the ready condition itself,
// with a better reason than a fix could give.
//
//	if err := r.validate(w); err != nil { // validate sets Ready=False on some paths
//		return ctrl.Result{}, err
//	}
func (x *exit) passesOnLowering() bool {
	call := x.failedCall()
	return call != nil && slices.ContainsFunc(x.r.Exits, func(e *trace.Exit) bool {
		return e.Lowering.Pos.IsValid() && e.ReadyReturn.Pos.IsValid() && x.CallLeadsTo(call, e.Lowering.Pos) && x.CallLeadsTo(call, e.ReadyReturn.Pos)
	})
}

// failedCall returns the call that the branch's error came from, or nil.
func (x *exit) failedCall() *ast.CallExpr {
	var found *ast.CallExpr
	for assign := range fix.All[*ast.AssignStmt](x.body()) {
		if assign.End() < x.block[0].Pos() && x.err != nil && x.Variable(assign.Lhs[len(assign.Lhs)-1]) == x.err {
			found, _ = assign.Rhs[len(assign.Rhs)-1].(*ast.CallExpr)
		}
	}
	return found
}
