package sideeffect

import (
	"go/ast"
	"go/types"

	"github.com/reconcilelint/reconcilelint/internal/engine/model"
)

// useContexts checks the contexts of a call that writes status.
func (p *proof) useContexts(call *ast.CallExpr) {
	for _, arg := range call.Args {
		if t := p.typeOf(arg); model.HasMethod(t, "Deadline") && model.HasMethod(t, "Done") {
			p.useContext(arg)
		}
	}
}

// useContext allows a context that lives as long as the function's own. A deadline is not allowed
// even before it is cancelled, since it may be why the pass has failed.
//
//	ctx = log.IntoContext(ctx, logger)              // allowed
//	ctx, cancel := context.WithTimeout(ctx, minute) // not allowed
//	group, ctx := errgroup.WithContext(ctx)         // not allowed
func (p *proof) useContext(e ast.Expr) {
	switch e := ast.Unparen(e).(type) {
	case *ast.CallExpr:
		if callee := p.Callee(e); keepContext.has(callee) {
			p.useContext(e.Args[0])
		} else {
			p.require(endlessContext.has(callee))
		}
	case *ast.Ident:
		if v, ok := p.info.Uses[e].(*types.Var); !ok || isGlobal(v) {
			p.failed = true
		} else {
			p.useContextVariable(v)
		}
	default:
		p.failed = true
	}
}

func (p *proof) useContextVariable(v *types.Var) {
	p.resolve(v, func(def definition) {
		switch {
		case def.kind == parameter:
			p.Contexts = append(p.Contexts, v)
		case def.pos != v.Pos() && !p.owns(v) && p.comesLater(def):
		case def.kind == assigned:
			p.useContext(def.value)
		default:
			p.failed = true
		}
	})
}

// comesLater reports whether an assignment cannot have run before the code: it stands below, no loop or
// goto leads back, and neither is in a closure.
func (p *proof) comesLater(def definition) bool {
	for n := range ast.Preorder(p.decl) {
		switch n.(type) {
		case *ast.ForStmt, *ast.RangeStmt:
			if holds(n, p.at) && holds(n, def.pos) {
				return false
			}
		case *ast.FuncLit:
			if holds(n, p.at) || holds(n, def.pos) {
				return false
			}
		case *ast.LabeledStmt:
			if n.Pos() <= p.at {
				return false
			}
		}
	}
	return def.pos > p.at
}
