package fix

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"honnef.co/go/tools/go/ast/astutil"
	"honnef.co/go/tools/go/types/typeutil"
	"honnef.co/go/tools/pattern"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// A step is the part of a statement by which a function gets to one of the engine's places.
type step struct {
	stmt ast.Stmt
	// call is nil if the statement is an assignment that is itself the place.
	call *ast.CallExpr
	// direct is set if the place is the step, and not in a function that it calls.
	direct bool
}

func (s step) found() bool { return s.stmt != nil }

func (s step) node() ast.Node {
	if s.call != nil {
		return s.call
	}
	return s.stmt
}

// head returns the parts of a statement that run whenever it does.
func head(stmt ast.Stmt) []ast.Node {
	switch stmt := stmt.(type) {
	case *ast.ExprStmt, *ast.AssignStmt, *ast.ReturnStmt:
		return []ast.Node{stmt}
	case *ast.IfStmt:
		cond := stmt.Cond
		for b, ok := cond.(*ast.BinaryExpr); ok; b, ok = cond.(*ast.BinaryExpr) {
			cond = b.X
		}
		return append(head(stmt.Init), cond)
	}
	return nil
}

// stepOf returns the step by which a statement always goes to a place, if there is one. A callee may
// get there on some of its paths only.
func (m *Mender) stepOf(stmt ast.Stmt, place trace.Place) step {
	pos := place.Pos
	if !pos.IsValid() {
		return step{}
	}
	for _, part := range head(stmt) {
		if assign, ok := part.(*ast.AssignStmt); ok && assign == stmt && assign.Pos() == pos && assign.Tok == token.ASSIGN && !astutil.IsBlank(assign.Lhs[0]) {
			return step{stmt: stmt, direct: true}
		}
		for _, call := range callsMadeBy(part) {
			switch {
			case callAt(call, pos):
				return step{stmt, call, true}
			case m.callLeadsTo(call, pos):
				return step{stmt, call, false}
			}
		}
	}
	return step{}
}

// callsMadeBy returns the calls in a tree, outermost first, without those in function literals.
func callsMadeBy(root ast.Node) []*ast.CallExpr {
	var calls []*ast.CallExpr
	ast.Inspect(root, func(n ast.Node) bool {
		if call, ok := n.(*ast.CallExpr); ok {
			calls = append(calls, call)
		}
		_, literal := n.(*ast.FuncLit)
		return !literal
	})
	return calls
}

// lastStep returns the last step to a place in a list of statements, and the index of its statement.
func (m *Mender) lastStep(list []ast.Stmt, place trace.Place) (step, int) {
	for i, stmt := range slices.Backward(list) {
		if s := m.stepOf(stmt, place); s.found() {
			return s, i
		}
	}
	return step{}, -1
}

// callLeadsTo reports whether a call may run the code at a position: in its callee, or in a function
// that it is given.
func (m *Mender) callLeadsTo(call *ast.CallExpr, pos token.Pos) bool {
	if decl := m.declOf(call.Fun); decl != nil && m.declLeadsTo(decl, pos) {
		return true
	}
	return slices.ContainsFunc(append([]ast.Expr{call.Fun}, call.Args...), func(e ast.Expr) bool {
		lit := m.literalOf(e)
		return lit != nil && m.leadsTo(lit, pos)
	})
}

// literalOf returns the function literal that an expression is, or that its variable is declared as.
func (m *Mender) literalOf(e ast.Expr) *ast.FuncLit {
	if v := m.variable(e); v != nil {
		e = m.initial(v)
	}
	lit, _ := e.(*ast.FuncLit)
	return lit
}

var singleAssignment = pattern.MustParse(`(AssignStmt [_] _ [value])`)

// initial returns the value with which a variable is declared by :=, or nil.
func (m *Mender) initial(v *types.Var) ast.Expr {
	if src := m.sourceAt(v.Pos()); src != nil {
		return m.match(singleAssignment, src.pathTo(v.Pos())[1]).expr("value")
	}
	return nil
}

// leadsTo reports whether a node holds a position, or names a function of the package that may get there.
func (m *Mender) leadsTo(n ast.Node, pos token.Pos) bool {
	return pos.IsValid() && (holds(n, pos) || has(n, func(id *ast.Ident) bool {
		decl := m.declOf(id)
		return decl != nil && m.declLeadsTo(decl, pos)
	}))
}

func (m *Mender) leadsToAny(n ast.Node, places []trace.Place) bool {
	return slices.ContainsFunc(places, func(p trace.Place) bool { return m.leadsTo(n, p.Pos) })
}

func (m *Mender) declLeadsTo(decl *ast.FuncDecl, pos token.Pos) bool {
	return slices.ContainsFunc(m.reachable(decl), func(d *ast.FuncDecl) bool { return holds(d, pos) })
}

// reachable returns a function and those of the package that it names, directly or not. Calls
// through interfaces are not followed.
func (m *Mender) reachable(decl *ast.FuncDecl) []*ast.FuncDecl {
	if found, ok := m.callees[decl]; ok {
		return found
	}
	found, seen := []*ast.FuncDecl{decl}, map[*ast.FuncDecl]bool{decl: true}
	for i := 0; i < len(found); i++ {
		for id := range all[*ast.Ident](found[i].Body) {
			if callee := m.declOf(id); callee != nil && !seen[callee] {
				found, seen[callee] = append(found, callee), true
			}
		}
	}
	m.callees[decl] = found
	return found
}

// declOf returns the function of this package that an expression names, or nil.
func (m *Mender) declOf(e ast.Expr) *ast.FuncDecl {
	switch e := e.(type) {
	case *ast.SelectorExpr:
		return m.declOf(e.Sel)
	case *ast.IndexExpr:
		return m.declOf(e.X)
	case *ast.Ident:
		if fn, ok := m.info.Uses[e].(*types.Func); ok {
			return m.effects().Decl(fn)
		}
	}
	return nil
}

// writesStatus reports whether a call is a library's status write.
func (m *Mender) writesStatus(call *ast.CallExpr) bool {
	return m.does(call, ir.SubUpdate, ir.SubPatch, ir.UpdateStatus, ir.PatcherPatch)
}

// object returns the argument that a library call acts on, or nil.
func (m *Mender) object(call *ast.CallExpr) ast.Expr {
	if i := int(m.modelOf(call).Object); 0 <= i && i < len(call.Args) {
		return call.Args[i]
	}
	return nil
}

// sent returns the variable whose status a step stores with everything that was edited in it just
// before the step, or nil. That is what a library's write is given, or a helper that hands it to an
// update without fetching or replacing its status first.
func (m *Mender) sent(write step, place trace.Place) *types.Var {
	switch {
	case write.call == nil:
		return nil
	case write.direct:
		if !m.writesStatus(write.call) || m.does(write.call, ir.SubPatch) && m.takesBaseNow(write.call) {
			return nil
		}
		return m.root(m.object(write.call))
	}
	decl, src := m.declOf(write.call.Fun), m.sourceAt(place.Pos)
	if decl == nil || src == nil {
		return nil
	}
	for at, stmt := range decl.Body.List {
		if s := m.stepOf(stmt, place); s.direct && s.call != nil && m.does(s.call, ir.SubUpdate, ir.UpdateStatus) {
			v, params := m.variable(m.object(s.call)), m.info.Defs[decl.Name].(*types.Func).Signature().Params()
			i := slices.Index(slices.Collect(params.Variables()), v)
			if i < 0 || i >= len(write.call.Args) || slices.ContainsFunc(decl.Body.List[:at], func(s ast.Stmt) bool { return m.mayReplace(s, v) }) {
				return nil
			}
			return m.root(write.call.Args[i])
		}
		if leaves(stmt) {
			break
		}
	}
	return nil
}

// takesBaseNow reports whether a patch copies its own object for a base, so that it is empty.
func (m *Mender) takesBaseNow(patch *ast.CallExpr) bool {
	return len(patch.Args) > 2 && m.mentions(patch.Args[2], m.root(patch.Args[1]))
}

var statusAssignment = pattern.MustParse(`(AssignStmt (SelectorExpr object (Ident "Status")):_ _ _)`)

// mayReplace reports whether a node may replace an object's status in memory: by assigning it, or by
// reading the object from the API server or writing it there.
func (m *Mender) mayReplace(n ast.Node, object *types.Var) bool {
	assigns := has(n, func(assign *ast.AssignStmt) bool {
		return m.variable(m.match(statusAssignment, assign).expr("object")) == object
	})
	return object == nil || assigns || len(m.assignments(n, object)) > 0 || has(n, func(call *ast.CallExpr) bool {
		if !slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { return isContext(m.typeOf(arg)) }) {
			return false
		}
		return m.root(call.Fun) == object || slices.ContainsFunc(call.Args, func(arg ast.Expr) bool {
			return m.root(arg) == object && typeutil.IsPointerLike(m.typeOf(arg)) && !m.does(call, ir.Log, ir.LogError, ir.Event)
		})
	})
}
