package createdupdated

import (
	"go/ast"
	"go/constant"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"
)

// Graphs leave out the arguments of fmt.Sprintf, and the bodies of functions that only build an object. In the
// package's own code, the names that those make are read from the syntax.

// nameWritten returns the name that an expression spells.
func (c *code) nameWritten(e ast.Expr, depth int) name {
	info := c.pass.TypesInfo
	if v := info.Types[e].Value; v != nil && v.Kind() == constant.String {
		return wordsOf(constant.StringVal(v))
	} else if fields := selected(info, e); fields != nil {
		return fieldsOf(fields)
	}
	switch e := e.(type) {
	case *ast.BinaryExpr:
		return c.nameWritten(e.X, depth).with(c.nameWritten(e.Y, depth))
	case *ast.CallExpr:
		if e == nil {
			break
		}
		if fn := typeutil.StaticCallee(info, e); fn == nil || fn.FullName() != "fmt.Sprintf" {
			return c.nameReturned(e, nil, depth)
		}
		var n name
		for _, arg := range e.Args {
			n = n.with(c.nameWritten(arg, depth))
		}
		return n
	}
	return name{vague: true}
}

// nameReturned returns the name that a call returns or, given the fields that lead there, that of the object which
// it builds. The callee must spell that in one place.
func (c *code) nameReturned(call *ast.CallExpr, fields []string, depth int) name {
	if call == nil || depth == 0 {
		return name{vague: true}
	}
	fn := typeutil.StaticCallee(c.pass.TypesInfo, call)
	if fn == nil || fn.Pkg() != c.pass.Pkg || declaration(c.enclosing(fn.Pos())) == nil {
		return name{vague: true}
	}
	var spellings []ast.Expr
	for n := range ast.Preorder(declaration(c.enclosing(fn.Pos()))) {
		if ret, ok := n.(*ast.ReturnStmt); ok && fields == nil && len(ret.Results) > 0 {
			spellings = append(spellings, ret.Results[0])
		} else if literal, ok := n.(*ast.CompositeLit); ok && len(fields) > 0 && c.builds(literal, fn) {
			spellings = append(spellings, fieldIn(literal, fields))
		}
	}
	if len(spellings) != 1 {
		return name{vague: true}
	}
	return c.nameWritten(spellings[0], depth-1)
}

// builds reports whether a literal is of the type that a function returns, or returns a pointer to.
func (c *code) builds(literal *ast.CompositeLit, fn *types.Func) bool {
	t, results := c.pass.TypesInfo.TypeOf(literal), fn.Signature().Results()
	return results.Len() > 0 && (types.Identical(t, results.At(0).Type()) || types.Identical(types.NewPointer(t), results.At(0).Type()))
}

// fieldIn returns what nested literals give a field, or nil.
func fieldIn(e ast.Expr, fields []string) ast.Expr {
	for _, field := range fields {
		literal, ok := e.(*ast.CompositeLit)
		if !ok {
			return nil
		}
		i := slices.IndexFunc(literal.Elts, func(element ast.Expr) bool {
			pair, ok := element.(*ast.KeyValueExpr)
			return ok && types.ExprString(pair.Key) == field
		})
		if i < 0 {
			return nil
		}
		e = literal.Elts[i].(*ast.KeyValueExpr).Value
	}
	return e
}

// selected returns the fields that an expression selects from a variable, with GetName() as Name.
func selected(info *types.Info, e ast.Expr) []string {
	if call, ok := e.(*ast.CallExpr); ok && call != nil {
		if sel, ok := call.Fun.(*ast.SelectorExpr); ok && sel.Sel.Name == "GetName" {
			return []string{"Name"}
		}
	}
	if sel, ok := e.(*ast.SelectorExpr); ok && info.Selections[sel] != nil {
		return append(selected(info, sel.X), sel.Sel.Name)
	}
	return nil
}
