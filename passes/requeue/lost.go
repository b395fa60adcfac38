package requeue

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report/fix"
)

// A loss is a slip by which an error that was on its way to being returned is not. The record shows that the
// failure is not retried. Which variable held it, and so whether that is a slip, shows only in the syntax.
type loss struct {
	at  trace.Place
	how string
}

func (j *judge) lossOf(c course, s sequel, step *trace.Step) (loss, bool) {
	if c.isClearedLate() {
		return j.deferredLoss(c.overwrite)
	}
	call, ret := j.syntaxAt(c.holder), j.syntaxAt(c.ret)
	if call == nil || ret == nil {
		return loss{}, false
	}
	own, v := j.receiver(call, c.holder.Place().Pos)
	returned := j.returnedVariable(ret)
	_, body := call.Function()
	switch handled := c.test.branch != nil && c.test.branch.At.Context == c.ret.Context && j.handles(c, c.ret); {
	case v == nil || returned == nil:
	case returned != v:
		if handled && !s.retried && j.isStale(returned, body, own, ret[0]) || !s.returned && j.isHidden(returned, v, body) {
			return loss{c.ret.Place(), returned.Name() + " is nil here, and the error is in " + v.Name()}, true
		}
	case c.repeated && own.Tok == token.ASSIGN && s.returned && !s.guessed:
		// for ... { err = r.Create(ctx, child) }; return ctrl.Result{}, err
		if !j.fixer.Mentions(own.Rhs[0], v) && j.repeatsAfterSuccess(step) {
			return loss{j.placeOf(own, c.ret), "the next turn of the loop overwrites " + v.Name()}, true
		}
	case !s.returned:
		if assign := j.overwriter(v, body, own, ret[0], s, handled || c.told && !c.movedOn); assign != nil {
			return loss{j.placeOf(assign, c.ret), "this assignment overwrites " + v.Name()}, true
		}
	}
	return loss{}, false
}

// deferredLoss matches a deferred call that assigns a result whatever that holds:
//
//	defer func() { err = r.Status().Update(ctx, w) }()
func (j *judge) deferredLoss(store trace.Site) (loss, bool) {
	path := j.syntaxAt(store)
	assign := fix.Innermost[*ast.AssignStmt](path)
	if assign == nil {
		return loss{}, false
	}
	for _, to := range assign.Lhs {
		v := j.fixer.Root(to)
		_, indirect := ast.Unparen(to).(*ast.StarExpr)
		if v == nil || !model.IsError(j.fixer.TypeOf(to)) || !indirect && v.Kind() != types.ResultVar || !j.replaces(assign, v) {
			continue
		}
		// Code that looks at the error first has decided what is to become of it.
		isTested := slices.ContainsFunc(path, func(n ast.Node) bool {
			test, ok := n.(*ast.IfStmt)
			return ok && test.Init != ast.Stmt(assign) && j.fixer.Mentions(test.Cond, v)
		})
		if _, body := path.Function(); !isTested && !j.isPassedOn(v, body, assign) {
			return loss{store.Place(), "this deferred assignment overwrites the error that is being returned"}, true
		}
	}
	return loss{}, false
}

// isPassedOn reports whether an assignment takes its value from a variable that was computed from the one assigned.
func (j *judge) isPassedOn(v *types.Var, body *ast.BlockStmt, assign *ast.AssignStmt) bool {
	return fix.Has(body, func(earlier *ast.AssignStmt) bool {
		return earlier.End() <= assign.Pos() && !j.replaces(earlier, v) && slices.ContainsFunc(earlier.Lhs, func(e ast.Expr) bool {
			via := j.fixer.Variable(e)
			return via != nil && model.IsError(via.Type()) && j.fixer.Mentions(assign, via)
		})
	})
}

// replaces reports whether an assignment's values are neither nil, which clears an error on purpose, nor made
// from a variable.
func (j *judge) replaces(assign *ast.AssignStmt, v *types.Var) bool {
	return !slices.ContainsFunc(assign.Rhs, func(e ast.Expr) bool { return j.fixer.IsNil(e) || j.passesOn(e, v) })
}

// passesOn reports whether an expression uses an error for more than its text.
func (j *judge) passesOn(e ast.Expr, v *types.Var) bool {
	return fix.Has(e, func(id *ast.Ident) bool {
		return j.fixer.Info.Uses[id] == v && !fix.Has(e, func(sel *ast.SelectorExpr) bool { return sel.X == ast.Expr(id) })
	})
}

// overwriter returns the assignment that replaces an error before anything has looked at it or, if the failure
// ends the pass, with that of a status write. One that follows a handler which carried on only uses the variable again.
func (j *judge) overwriter(v *types.Var, body *ast.BlockStmt, own *ast.AssignStmt, ret ast.Node, s sequel, ends bool) *ast.AssignStmt {
	for _, assign := range j.fixer.Assignments(body, v) {
		if assign.Pos() < own.End() || assign.Pos() > ret.Pos() {
			continue
		}
		if ends && j.replaces(assign, v) && storesStatus(assign, s) {
			return assign
		}
		// It must not be in another branch than the call.
		list, _ := j.fixer.SourceAt(assign.Pos()).PathOf(assign).Statement()
		follows := len(list) > 0 && list[0].Pos() <= own.Pos()
		isRead := fix.Has(body, func(id *ast.Ident) bool {
			return own.End() <= id.Pos() && id.Pos() < assign.Pos() && j.fixer.Info.Uses[id] == v
		})
		if follows && !isRead && j.replaces(assign, v) {
			return assign
		}
	}
	return nil
}

// storesStatus reports whether a statement leads to a status write that follows a failure. Any other step in a
// handler may be a way round the failure, whose error then stands for both.
func storesStatus(stmt ast.Stmt, s sequel) bool {
	return slices.ContainsFunc(s.edits, func(e *trace.Event) bool {
		for call := range e.At.Stack {
			if _, writes := e.What.(trace.WriteStatus); writes && fix.Holds(stmt, call.Place().Pos) {
				return true
			}
		}
		return false
	})
}

// isHidden reports whether a returned variable is never given a value, because an inner one of its name is:
//
//	var err error
//	if missing {
//		err := r.Create(ctx, child)
func (j *judge) isHidden(outer, inner *types.Var, body *ast.BlockStmt) bool {
	spec := fix.Innermost[*ast.ValueSpec](j.fixer.SourceAt(outer.Pos()).PathTo(outer.Pos()))
	uses := 0
	for id := range fix.All[*ast.Ident](body) {
		if j.fixer.Info.Uses[id] == outer {
			uses++
		}
	}
	// A named result that a deferred call reads, or that every return spells out, is there for other reasons.
	return outer.Name() == inner.Name() && outer.Pos() < inner.Pos() && spec != nil && spec.Values == nil && uses == 1
}

// isStale reports whether a returned variable was last given a value before the failed call. One that collects
// the errors of a loop or of several steps is returned on purpose.
func (j *judge) isStale(v *types.Var, body *ast.BlockStmt, call *ast.AssignStmt, ret ast.Node) bool {
	return v.Pos() < call.Pos() && !slices.ContainsFunc(j.fixer.Assignments(body, v), func(assign *ast.AssignStmt) bool {
		return call.Pos() <= assign.Pos() && assign.Pos() < ret.Pos() || !j.replaces(assign, v) && j.fixer.Mentions(assign.Rhs[0], v)
	})
}

// receiver returns the statement that assigns the error of the call at a position, and the variable.
func (j *judge) receiver(path fix.Path, pos token.Pos) (*ast.AssignStmt, *types.Var) {
	call, assign := path.Call(pos), fix.Innermost[*ast.AssignStmt](path)
	if call == nil || assign == nil || len(assign.Rhs) != 1 || ast.Unparen(assign.Rhs[0]) != call {
		return nil, nil
	}
	if v := j.fixer.Variable(assign.Lhs[len(assign.Lhs)-1]); v != nil && v.Name() != "_" && model.IsError(v.Type()) {
		return assign, v
	}
	return nil, nil
}

// returnedVariable returns the local variable that a return statement gives as its error, bare or wrapped, or nil.
func (j *judge) returnedVariable(path fix.Path) *types.Var {
	ret := fix.Innermost[*ast.ReturnStmt](path)
	if ret == nil {
		return nil
	}
	var e ast.Expr
	if signature, _ := path.Function(); len(ret.Results) > 0 {
		e = ret.Results[len(ret.Results)-1]
	} else if results := signature.Results; results != nil && len(results.List[0].Names) > 0 {
		names := results.List[len(results.List)-1].Names
		e = names[len(names)-1]
	}
	if call, ok := e.(*ast.CallExpr); ok && len(call.Args) > 0 && j.fixer.Does(call, ir.IgnoreError, ir.NewError, ir.JoinErrors) {
		e = call.Args[0]
	}
	if v := j.fixer.Variable(e); v != nil && model.IsError(v.Type()) && v.Kind() != types.ParamVar {
		return v
	}
	return nil
}

// syntaxAt returns the nodes around a site in the package's own code, or nil.
func (j *judge) syntaxAt(at trace.Site) fix.Path {
	if !at.IsValid() || !at.Context.IsOwn() {
		return nil
	}
	pos := at.Place().Pos
	if src := j.fixer.SourceAt(pos); src != nil {
		return src.PathTo(pos)
	}
	return nil
}

// placeOf returns the place of a node in the same function as a site.
func (j *judge) placeOf(n ast.Node, beside trace.Site) trace.Place {
	return trace.Place{Pos: n.Pos(), Position: j.fixer.Pass.Fset.Position(n.Pos()), Func: beside.Place().Func}
}
