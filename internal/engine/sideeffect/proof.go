package sideeffect

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/model"
)

// A proof walks one function, or a part of one, until it meets something that is not allowed.
type proof struct {
	*Checker
	Effects
	failed bool

	decl *ast.FuncDecl // around the code
	// own is the code and the closures that it calls. Variables that they declare may be assigned.
	own  []ast.Node
	at   token.Pos // where the code is to run
	omit func(ast.Node) bool
	// resolving holds the variables whose definitions are being followed, since those may be cyclic.
	resolving []*types.Var
	resolved  int
	defs      map[*types.Var][]definition
}

// maxResolved bounds the work on variables that are assigned to each other, which can be exponential.
const maxResolved = 10_000

// resolve follows the definitions of a variable, unless that is being done already.
func (p *proof) resolve(v *types.Var, follow func(definition)) {
	p.resolved++
	if p.require(p.resolved <= maxResolved); p.failed || slices.Contains(p.resolving, v) {
		return
	}
	p.resolving = append(p.resolving, v)
	for _, def := range p.definitions(v) {
		follow(def)
	}
	p.resolving = p.resolving[:len(p.resolving)-1]
}

func (c *Checker) newProof(n ast.Node, at token.Pos) *proof {
	p := &proof{Checker: c, own: []ast.Node{n}, at: at}
	for _, file := range c.files {
		for _, decl := range file.Decls {
			if decl, ok := decl.(*ast.FuncDecl); ok && holds(decl, n.Pos()) {
				p.decl = decl
			}
		}
	}
	return p
}

func (p *proof) require(ok bool) { p.failed = p.failed || !ok }

func (p *proof) result() *Effects {
	if p.failed {
		return nil
	}
	effects := p.Effects
	return &effects
}

func (p *proof) owns(v *types.Var) bool {
	return slices.ContainsFunc(p.own, func(n ast.Node) bool { return holds(n, v.Pos()) })
}

func (p *proof) walk(root ast.Node) {
	ast.Inspect(root, func(n ast.Node) bool {
		if n == nil || p.failed || p.omit != nil && p.omit(n) {
			return false
		}
		if e, ok := n.(ast.Expr); ok && (p.info.Types[e].IsType() || p.info.Types[e].Value != nil) {
			return false
		}
		return p.visit(n)
	})
}

// visit checks one node, and reports whether its children are still to be checked.
func (p *proof) visit(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.BlockStmt, *ast.ExprStmt, *ast.IfStmt, *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.CaseClause, *ast.ReturnStmt,
		*ast.EmptyStmt, *ast.LabeledStmt, *ast.DeclStmt, *ast.GenDecl, *ast.CommentGroup, *ast.Comment,
		*ast.BasicLit, *ast.CompositeLit, *ast.KeyValueExpr, *ast.ParenExpr, *ast.BinaryExpr, *ast.StarExpr, *ast.SliceExpr:
	case *ast.FuncLit:
		p.walk(n.Body)
		return false
	case *ast.ValueSpec:
		p.walkValues(len(n.Names), n.Values)
		return false
	case *ast.AssignStmt:
		p.assign(n)
		return false
	case *ast.IncDecStmt:
		p.edit(p.location(n.X))
	case *ast.BranchStmt:
		p.require(n.Tok != token.GOTO)
	case *ast.ForStmt:
		p.require(n.Cond != nil && n.Post != nil) // any other loop may be waiting for something
	case *ast.RangeStmt:
		p.require(n.Tok != token.ASSIGN && isCollection(p.typeOf(n.X)) && !p.isSharedMap(n.X))
	case *ast.DeferStmt:
		p.require(p.own[0] == p.decl) // a copy would run after the rest of its new function
	case *ast.UnaryExpr:
		p.require(n.Op != token.ARROW)
	case *ast.IndexExpr:
		p.require(!p.isSharedMap(n.X))
	case *ast.TypeAssertExpr:
		p.require(n.Type == nil || p.isDeepCopy(n.X)) // or it may panic
	case *ast.SelectorExpr:
		p.require(!isFunc(p.typeOf(n)))
		p.walk(n.X)
		return false
	case *ast.Ident:
		// A function that is used as a value may be called by a library.
		p.require(p.info.Uses[n] == nil || !isFunc(p.typeOf(n)))
	case *ast.CallExpr:
		p.call(n)
		return false
	default:
		p.failed = true // go, select, a send, and whatever Go gains later
	}
	return true
}

// walkValues allows the type assertion that cannot panic:
//
//	status, ok := err.(apierrors.APIStatus)
func (p *proof) walkValues(targets int, values []ast.Expr) {
	for _, value := range values {
		if assertion, ok := ast.Unparen(value).(*ast.TypeAssertExpr); ok && targets > len(values) {
			value = assertion.X
		}
		p.walk(value)
	}
}

func (p *proof) assign(stmt *ast.AssignStmt) {
	p.walkValues(len(stmt.Lhs), stmt.Rhs)
	for i, target := range stmt.Lhs {
		id, plain := ast.Unparen(target).(*ast.Ident)
		if plain && (id.Name == "_" || p.info.ObjectOf(id) == nil) { // the latter is the name in a type switch
			continue
		}
		p.edit(p.location(target))
		if !plain {
			p.walk(target)
			// Only a variable's definitions are followed, so nothing else may be made to point at
			// memory that must not be edited.
			p.require(!hasReferences(p.typeOf(target)) || len(stmt.Lhs) == len(stmt.Rhs) && editable(p.references(stmt.Rhs[i])))
		}
	}
}

// checkResults lets callers edit a status that a function returns: it is new, or that of an argument.
//
//	func (w *Widget) GetStatus() *WidgetStatus { return &w.Status }
func (p *proof) checkResults(sig *types.Signature) {
	for i, v := range slices.Collect(sig.Results().Variables()) {
		if p.failed || !isStatus(v.Type()) || !hasReferences(v.Type()) {
			continue
		}
		p.require(v.Name() == "" || editable(p.variable(v)))
		ast.Inspect(p.decl.Body, func(n ast.Node) bool {
			if ret, ok := n.(*ast.ReturnStmt); ok && len(ret.Results) > 0 {
				p.require(len(ret.Results) == sig.Results().Len() && editable(p.references(ret.Results[i])))
			}
			_, closure := n.(*ast.FuncLit)
			return !closure
		})
	}
}

// isSharedMap matches a map that other goroutines may write, so that reading it needs a lock which
// only the code's present callers are known to hold:
//
//	attempts := r.attempts[key]
func (p *proof) isSharedMap(e ast.Expr) bool {
	if _, ok := p.typeOf(e).Underlying().(*types.Map); !ok {
		return false
	}
	sel, selected := ast.Unparen(e).(*ast.SelectorExpr)
	if !selected || p.info.Selections[sel] == nil {
		return false
	}
	for ; selected; sel, selected = ast.Unparen(sel.X).(*ast.SelectorExpr) {
		if t := p.typeOf(sel.X); model.IsObjectLike(t) || isStatus(t) {
			return false
		}
	}
	return true
}
