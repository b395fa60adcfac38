package sideeffect

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// A definition is one way in which a local variable gets a value.
type definition struct {
	kind  definitionKind
	value ast.Expr // if assigned; the whole collection for the variable of a range loop
	pos   token.Pos
}

type definitionKind uint8

const (
	unknown   definitionKind = iota // one of several results, a callback's parameter, or through a pointer
	parameter                       // of the declared function
	zero
	assigned
)

// definitions returns at least one.
func (p *proof) definitions(v *types.Var) []definition {
	if p.defs == nil {
		p.findDefinitions()
	}
	defs := p.defs[v]
	if !slices.ContainsFunc(defs, func(d definition) bool { return d.pos == v.Pos() }) {
		return append(slices.Clip(defs), definition{kind: unknown, pos: v.Pos()})
	}
	return defs
}

func (p *proof) define(target ast.Expr, kind definitionKind, value ast.Expr) {
	if id, ok := ast.Unparen(target).(*ast.Ident); ok {
		if v, ok := p.info.ObjectOf(id).(*types.Var); ok {
			p.defs[v] = append(p.defs[v], definition{kind, value, id.Pos()})
		}
	}
}

func (p *proof) defineNth(target ast.Expr, i, targets int, values []ast.Expr) {
	switch len(values) {
	case 0:
		p.define(target, zero, nil)
	case targets:
		p.define(target, assigned, values[i])
	default:
		p.define(target, unknown, nil)
	}
}

func (p *proof) findDefinitions() {
	p.defs = map[*types.Var][]definition{}
	for _, name := range slices.Concat(fieldNames(p.decl.Recv), fieldNames(p.decl.Type.Params)) {
		p.define(name, parameter, nil)
	}
	for _, name := range fieldNames(p.decl.Type.Results) {
		p.define(name, zero, nil)
	}
	var calls []*ast.CallExpr
	for n := range ast.Preorder(p.decl) {
		switch n := n.(type) {
		case *ast.AssignStmt:
			for i, target := range n.Lhs {
				p.defineNth(target, i, len(n.Lhs), n.Rhs)
			}
		case *ast.ValueSpec:
			for i, name := range n.Names {
				p.defineNth(name, i, len(n.Names), n.Values)
			}
		case *ast.RangeStmt:
			p.define(n.Key, unknown, nil)
			p.define(n.Value, assigned, n.X)
		case *ast.UnaryExpr:
			// The variable may be assigned through the pointer.
			if t := p.typeOf(n.X); n.Op == token.AND && (isPointer(t) || isFunc(t) || types.IsInterface(t)) {
				p.define(n.X, unknown, nil)
			}
		case *ast.CallExpr:
			calls = append(calls, n)
		}
	}
	// A closure's parameters are defined by the arguments of its calls.
	for _, call := range calls {
		v, ok := p.calledObject(call).(*types.Var)
		if !ok || p.closure(v) == nil {
			continue
		}
		if params := fieldNames(p.closure(v).Type.Params); len(params) == len(call.Args) {
			for i, name := range params {
				p.define(name, assigned, call.Args[i])
			}
		} else {
			for _, name := range params {
				p.define(name, unknown, nil)
			}
		}
	}
}

// closure returns the function literal that is a variable's only value, or nil.
func (p *proof) closure(v *types.Var) *ast.FuncLit {
	if defs := p.definitions(v); len(defs) == 1 {
		lit, _ := defs[0].value.(*ast.FuncLit)
		return lit
	}
	return nil
}

func fieldNames(list *ast.FieldList) []*ast.Ident {
	var names []*ast.Ident
	if list != nil {
		for _, field := range list.List {
			names = append(names, field.Names...)
		}
	}
	return names
}
