// Package declname names declarations from their syntax alone, for code that has no types yet or needs none.
package declname

import "go/ast"

// Func returns the name of a function as a user would give it: "Func" or "Type.Method".
func Func(fn *ast.FuncDecl) string {
	if fn.Recv.NumFields() == 0 {
		return fn.Name.Name
	}
	return Receiver(fn.Recv.List[0].Type) + "." + fn.Name.Name
}

// Receiver returns the T of a type written as T, *T, (T) or T[P, Q], and "_" for any type that
// cannot be a receiver, such as one of another package.
func Receiver(typ ast.Expr) string {
	for {
		switch t := typ.(type) {
		case *ast.Ident:
			return t.Name
		case *ast.StarExpr:
			typ = t.X
		case *ast.ParenExpr:
			typ = t.X
		case *ast.IndexExpr:
			typ = t.X
		case *ast.IndexListExpr:
			typ = t.X
		default:
			return "_"
		}
	}
}
