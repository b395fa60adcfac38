package fix

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"honnef.co/go/tools/pattern"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
)

// Variable returns the local variable or parameter that an expression names, or nil.
func (f *Fixer) Variable(e ast.Expr) *types.Var {
	if id, ok := ast.Unparen(e).(*ast.Ident); ok {
		if v, ok := f.Info.ObjectOf(id).(*types.Var); ok && !v.IsField() && v.Pkg() == f.Pass.Pkg && v.Parent() != v.Pkg().Scope() {
			return v
		}
	}
	return nil
}

// Root returns the variable at the start of a chain of selections, or nil.
func (f *Fixer) Root(e ast.Expr) *types.Var {
	for Inner(e) != nil {
		e = Inner(e)
	}
	return f.Variable(e)
}

// Mentions reports whether a tree uses a variable, which may be nil.
func (f *Fixer) Mentions(n ast.Node, v *types.Var) bool {
	return v != nil && Has(n, func(id *ast.Ident) bool { return f.Info.Uses[id] == v })
}

// Assignments returns the statements in a tree that give a variable a value after its declaration.
func (f *Fixer) Assignments(root ast.Node, v *types.Var) []*ast.AssignStmt {
	var found []*ast.AssignStmt
	for assign := range All[*ast.AssignStmt](root) {
		if v != nil && slices.ContainsFunc(assign.Lhs, func(e ast.Expr) bool { return f.Variable(e) == v && e.Pos() != v.Pos() }) {
			found = append(found, assign)
		}
	}
	return found
}

// Lookup returns what a name means at a position, or nil.
func (f *Fixer) Lookup(name string, pos token.Pos) types.Object {
	scope := f.Pass.Pkg.Scope().Innermost(pos)
	if scope == nil {
		return nil
	}
	_, obj := scope.LookupParent(name, pos)
	return obj
}

// ConstantOf returns the named constant that an expression is, or nil.
func (f *Fixer) ConstantOf(e ast.Expr) *types.Const {
	var c *types.Const
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		c, _ = f.Info.Uses[e].(*types.Const)
	case *ast.SelectorExpr:
		c, _ = f.Info.Uses[e.Sel].(*types.Const)
	}
	return c
}

// StringOf returns the value of a constant string.
func (f *Fixer) StringOf(e ast.Expr) (string, bool) { return StringValue(f.Info.Types[e].Value) }

// StringValue returns a constant, if it is a string.
func StringValue(v constant.Value) (string, bool) {
	if v == nil || v.Kind() != constant.String {
		return "", false
	}
	return constant.StringVal(v), true
}

// IsNil reports whether an expression is the predeclared nil.
func (f *Fixer) IsNil(e ast.Expr) bool { return f.Info.Types[e].IsNil() }

// TypeOf is never nil.
func (f *Fixer) TypeOf(e ast.Expr) types.Type {
	if t := f.Info.TypeOf(e); t != nil {
		return t
	}
	return types.Typ[types.Invalid]
}

// Signature returns nil for a conversion.
func (f *Fixer) Signature(call *ast.CallExpr) *types.Signature {
	if f.Info.Types[call.Fun].IsType() {
		return nil
	}
	sig, _ := f.TypeOf(call.Fun).Underlying().(*types.Signature)
	return sig
}

// Callee describes what is called. Its name is empty if that is not known.
func (f *Fixer) Callee(call *ast.CallExpr) model.Callee { return f.effects().Callee(call) }

// ModelOf returns what the engine knows about a library call.
func (f *Fixer) ModelOf(call *ast.CallExpr) ir.Model { return f.effects().Model(call) }

// Does reports whether the model of a call has one of the effects.
func (f *Fixer) Does(call *ast.CallExpr, effects ...ir.Effect) bool {
	return slices.Contains(effects, f.ModelOf(call).Effect)
}

// IsContext reports whether a type is context.Context.
func IsContext(t types.Type) bool { return model.Is(t, "context", "Context") }

// IsBasic reports whether a type is a basic one of a kind, or is defined as one.
func IsBasic(t types.Type, kind types.BasicInfo) bool {
	b, ok := t.Underlying().(*types.Basic)
	return ok && b.Info()&kind != 0
}

// Field returns the field of a type with that name, promoted or not, or nil.
func (f *Fixer) Field(t types.Type, name string) *types.Var {
	obj, _, _ := types.LookupFieldOrMethod(t, true, f.Pass.Pkg, name)
	v, _ := obj.(*types.Var)
	return v
}

var singleAssignment = pattern.MustParse(`(AssignStmt [_] _ [value])`)

// Initial returns the value with which a variable is declared by :=, or nil.
func (f *Fixer) Initial(v *types.Var) ast.Expr {
	if src := f.SourceAt(v.Pos()); src != nil {
		return f.Match(singleAssignment, src.PathTo(v.Pos())[1]).Expr("value")
	}
	return nil
}

// Variables returns the variables of a function, with its parameters and receiver, whose type passes a test.
func (f *Fixer) Variables(decl *ast.FuncDecl, test func(types.Type) bool) []*types.Var {
	var found []*types.Var
	for id := range All[*ast.Ident](decl) {
		if v, ok := f.Info.Defs[id].(*types.Var); ok && !v.IsField() && id.Name != "_" && test(v.Type()) {
			found = append(found, v)
		}
	}
	return found
}

// ParameterType returns the type that the i-th argument of a call must have.
func ParameterType(sig *types.Signature, i int) types.Type {
	last := sig.Params().Len() - 1
	if list, ok := sig.Params().At(last).Type().(*types.Slice); ok && sig.Variadic() && i >= last {
		return list.Elem()
	}
	return sig.Params().At(min(i, last)).Type()
}

// NamesReason reports whether a constant is named as a condition's reason.
func NamesReason(obj types.Object) bool {
	return strings.Contains(strings.ToLower(obj.Name()), "reason")
}

// IsReference reports whether a value of the type lets its holder edit what it came from. Staticcheck's
// IsPointerLike is not in the version that golangci-lint pins.
func IsReference(t types.Type) bool {
	switch t.Underlying().(type) {
	case *types.Pointer, *types.Map, *types.Slice, *types.Interface:
		return true
	}
	return false
}
