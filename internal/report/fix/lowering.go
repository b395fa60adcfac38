package fix

import (
	"go/ast"
	"slices"

	"golang.org/x/tools/go/analysis"
	"honnef.co/go/tools/pattern"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
)

// addLowering mends an exit that leaves the top alone.
func (x *exit) addLowering() []analysis.SuggestedFix {
	if x.passesOnLowering() || x.err == nil && x.returnsWork() && x.class() == trace.Failure {
		return nil
	}
	if !x.wantsLowering() {
		return nil
	}
	// An error that is ignored on purpose is no cause for alarm.
	if has(x.ret, func(call *ast.CallExpr) bool { return x.does(call, ir.IgnoreError) }) || x.followsRaise() || x.branchesOnReason() {
		return nil
	}
	for _, idiom := range slices.Concat(x.siblingIdioms(), x.raiseIdioms()) {
		d := x.newDraft(x.r, x.src)
		x.follow(d, idiom)
		if fix := d.fix("Lower " + x.r.Ready + " before returning"); fix != nil {
			return fix
		}
	}
	return nil
}

// wantsLowering reports whether the settings ask for a lowered top here. If they do not, the exit has
// only been reported for its generation, and the project has chosen to keep the top.
func (x *exit) wantsLowering() bool {
	return x.some(func(e *trace.Exit) bool {
		id := catalog.EarlyExitFailure
		switch {
		case e.Stored.Generation == trace.GenerationSet:
			id = catalog.EarlyExitNewGeneration
		case e.Class == trace.Waiting:
			id = catalog.EarlyExitWaiting
		}
		return x.settings.Reports(id, id.Level())
	})
}

// followsRaise reports whether the function may have raised the top on its way here. Lowering it
// again would make it flap, and each write would start another pass.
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
			return holds(n, x.ret.Pos()) || !neverGoesOn(n.List)
		case *ast.CaseClause:
			return holds(n, x.ret.Pos()) || !neverGoesOn(n.Body)
		case *ast.ExprStmt, *ast.AssignStmt:
			found = found || x.leadsToAny(n, x.r.Raises) && len(x.constantsIn(n, "False", "Unknown")) == 0
			return false
		}
		return true
	})
	return found
}

var reasonTest = pattern.MustParse(`(Or
	(SwitchStmt _ (SelectorExpr condition (Ident "Reason")) _)
	(BinaryExpr (SelectorExpr condition (Ident "Reason")) _ value))`)

// branchesOnReason reports whether the reconciler may keep state in the top's reason, such as a timeout
// that is final, which a new reason would wipe out.
func (x *exit) branchesOnReason() bool {
	src := x.sourceAt(x.r.At.Pos)
	if src == nil || !slices.ContainsFunc(x.r.Conditions.Reads, func(read trace.Read) bool { return read.Condition == x.r.Ready }) {
		return false
	}
	root := innermost[*ast.FuncDecl](src.pathTo(x.r.At.Pos))
	return root == nil || slices.ContainsFunc(x.reachable(root), func(decl *ast.FuncDecl) bool {
		return has(decl, func(n ast.Node) bool {
			b := x.match(reasonTest, n)
			return b != nil && model.IsCondition(x.typeOf(b.expr("condition"))) && (b.expr("value") == nil || x.info.Types[b.expr("value")].Value != nil)
		})
	})
}

// passesOnLowering reports whether the call that decides the branch may have lowered the top itself,
// with a better reason than a fix could give.
func (x *exit) passesOnLowering() bool {
	call := x.failedCall()
	return call != nil && slices.ContainsFunc(x.r.Exits, func(e *trace.Exit) bool {
		return e.Lowering.Pos.IsValid() && e.ReadyReturn.Pos.IsValid() && x.callLeadsTo(call, e.Lowering.Pos) && x.callLeadsTo(call, e.ReadyReturn.Pos)
	})
}

// failedCall returns the call that the branch's error came from, or nil.
func (x *exit) failedCall() *ast.CallExpr {
	var found *ast.CallExpr
	for assign := range all[*ast.AssignStmt](x.body()) {
		if assign.End() < x.block[0].Pos() && x.err != nil && x.variable(assign.Lhs[len(assign.Lhs)-1]) == x.err {
			found, _ = assign.Rhs[len(assign.Rhs)-1].(*ast.CallExpr)
		}
	}
	return found
}
