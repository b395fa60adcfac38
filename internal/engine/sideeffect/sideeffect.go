// Package sideeffect proves that code does nothing but compute, edit status, write status, log and
// send events. Only such code may be copied or moved by a suggested fix.
//
// It is an allow-list over syntax: a statement, a callee or a store that is not listed fails the
// proof. The effect graphs cannot serve, since they leave out what does not bear on status, such as
// a lock. A function of another package is known by its [ir.StatusOnly] and [ir.ReadOnly] traits.
//
// Known imprecision: a nil dereference or an index out of range is not seen, and the Error or String
// method of a value that is only known by an interface is trusted.
package sideeffect

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
)

// Effects is what code that has passed the proof does, besides logging and sending events.
type Effects struct {
	Edits []Edit
	// Contexts are the parameters with whose context status is written. Nothing in their function
	// cancels them or gives them a deadline.
	Contexts []*types.Var
}

// An Edit is a change to the status that a variable leads to.
type Edit struct {
	Var *types.Var
	// Object is the type whose status it is. It is nil if the variable is only a status, or a part of one.
	Object types.Type
	// Written is set if the status is also sent to the API server.
	Written bool
}

// A Checker checks the code of one package. It is not safe for concurrent use.
type Checker struct {
	info    *types.Info
	files   []*ast.File
	imports *ir.Program
	decls   map[*types.Func]*ast.FuncDecl
	// effects holds nil for a function that failed, and for one being checked, so recursion fails.
	effects map[*ast.FuncDecl]*Effects
}

// NewChecker returns a Checker for a package, given the lowered packages that it imports.
func NewChecker(info *types.Info, files []*ast.File, imports *ir.Program) *Checker {
	c := &Checker{info: info, files: files, imports: imports, decls: map[*types.Func]*ast.FuncDecl{}, effects: map[*ast.FuncDecl]*Effects{}}
	for _, file := range files {
		for _, decl := range file.Decls {
			if decl, ok := decl.(*ast.FuncDecl); ok && decl.Body != nil {
				if fn, ok := info.Defs[decl.Name].(*types.Func); ok {
					c.decls[fn] = decl
				}
			}
		}
	}
	return c
}

// Decl returns the declaration of a function of the package, or nil if it has no body here.
func (c *Checker) Decl(fn *types.Func) *ast.FuncDecl { return c.decls[fn.Origin()] }

// Proof returns what importers need to know of a function of the package.
func (c *Checker) Proof(fn *types.Func) ir.Proof {
	switch effects := c.function(fn); {
	case effects == nil:
		return ir.Unproven
	case len(effects.Edits) == 0:
		return ir.ReadOnly
	}
	return ir.StatusOnly
}

// Code returns what a part of a function would do if it ran at a position, or nil if that may be
// anything else. The nodes for which omit holds are taken to be replaced by something harmless.
func (c *Checker) Code(n ast.Node, at token.Pos, omit func(ast.Node) bool) *Effects {
	p := c.newProof(n, at)
	if p.decl == nil {
		return nil
	}
	p.omit = omit
	p.walk(n)
	return p.result()
}

// Context returns the parameters that a context comes from. It reports false if the context may have
// been cancelled or given a deadline on the way.
func (c *Checker) Context(e ast.Expr) ([]*types.Var, bool) {
	p := c.newProof(e, e.Pos())
	if p.decl == nil {
		return nil, false
	}
	p.useContext(e)
	return p.Contexts, !p.failed
}

// HasPlainAccessors reports whether those of an object's methods that are called through an interface, such
// as SetConditions, pass the proof. [Effects] hold for an object only if they do. The object's package
// must be among the Checker's imports.
func (c *Checker) HasPlainAccessors(object ir.TypeName) bool {
	return !slices.ContainsFunc(accessors, func(name string) bool {
		f := c.imports.Func(ir.FuncName(string(object) + "." + name))
		return f != nil && f.Proof == ir.Unproven
	})
}

// function returns the effects of a call in terms of the callee's parameters, or nil.
func (c *Checker) function(fn *types.Func) *Effects {
	decl := c.Decl(fn)
	if decl == nil {
		return c.imported(fn.Origin())
	}
	if effects, ok := c.effects[decl]; ok {
		return effects
	}
	c.effects[decl] = nil
	p := &proof{Checker: c, decl: decl, own: []ast.Node{decl}, at: decl.End()}
	p.walk(decl.Body)
	p.checkResults(fn.Origin().Signature())
	c.effects[decl] = p.result()
	return c.effects[decl]
}

// imported takes a function that edits any status to edit all that its parameters lead to.
func (c *Checker) imported(fn *types.Func) *Effects {
	f := c.lowered(fn)
	if f == nil || f.Proof == ir.Unproven {
		return nil
	}
	effects := &Effects{}
	if f.Proof == ir.ReadOnly {
		return effects
	}
	written := f.Traits&ir.WritesStatus != 0
	for _, v := range parameters(fn.Signature()) {
		switch t := v.Type(); {
		case model.IsObjectLike(t):
			effects.Edits = append(effects.Edits, Edit{v, t, written})
		case isStatus(t):
			effects.Edits = append(effects.Edits, Edit{Var: v})
		case model.Struct(t) != nil:
			for _, object := range objectsIn(t) {
				effects.Edits = append(effects.Edits, Edit{v, object, written})
			}
		}
	}
	return effects
}

func (c *Checker) lowered(fn *types.Func) *ir.Func {
	if fn.Pkg() == nil {
		return nil
	}
	name := model.Canonical(fn.Pkg().Path()) + "."
	if receiver := model.NewCallee(fn, fn.Signature(), nil).Receiver; receiver != "" {
		name += receiver + "."
	}
	return c.imports.Func(ir.FuncName(name + fn.Name()))
}

// parameters returns the receiver, if there is one, and the parameters.
func parameters(sig *types.Signature) []*types.Var {
	params := slices.Collect(sig.Params().Variables())
	if sig.Recv() != nil {
		return append([]*types.Var{sig.Recv()}, params...)
	}
	return params
}

// Callee describes what a call calls. Its name is empty for a conversion or a computed function.
func (c *Checker) Callee(call *ast.CallExpr) model.Callee {
	obj := c.calledObject(call)
	sig, ok := c.typeOf(call.Fun).Underlying().(*types.Signature)
	if obj == nil || !ok {
		return model.Callee{}
	}
	var on types.Type
	if sel, selection := c.method(call); selection != nil {
		on = c.typeOf(sel.X)
		// A promoted method is called on the embedded field that has it.
		if len(selection.Index()) > 1 {
			on = obj.(*types.Func).Signature().Recv().Type()
		}
	}
	return model.NewCallee(obj, sig, on)
}

// Model returns what the engine knows about a library call.
func (c *Checker) Model(call *ast.CallExpr) ir.Model {
	if callee := c.Callee(call); callee.Name != "" {
		return model.Lookup(callee)
	}
	return ir.Model{}
}

// typeOf is never nil.
func (c *Checker) typeOf(e ast.Expr) types.Type {
	if t := c.info.TypeOf(e); t != nil {
		return t
	}
	return types.Typ[types.Invalid]
}

func holds(n ast.Node, pos token.Pos) bool { return n.Pos() <= pos && pos < n.End() }
