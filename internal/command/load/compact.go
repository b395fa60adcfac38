package load

import "go/ast"

// BlankNames spares the type checker a map for nearly each signature of declarations that are yet to be checked, which
// would be a tenth of a run's memory. It leaves the names of strings and other plain values, since only those say what
// such a parameter is for.
func (s *Syntax) BlankNames() {
	for _, file := range s.Files {
		ast.Inspect(file, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.FuncDecl:
				blank(n.Recv)
			case *ast.FuncType:
				blank(n.Params)
				blank(n.Results)
				return false
			}
			return true
		})
	}
}

func blank(list *ast.FieldList) {
	if list == nil {
		return
	}
	for _, field := range list.List {
		selector, qualified := field.Type.(*ast.SelectorExpr)
		if _, plain := field.Type.(*ast.Ident); plain || qualified && selector.Sel.Name != "Context" {
			continue
		}
		for _, name := range field.Names {
			name.Name = "_"
		}
	}
}

// DropLines forgets where the lines of the files begin. No message names a line of a dependency once its
// declarations are checked, and an SDK has millions.
func (s *Syntax) DropLines() {
	for _, file := range s.Files {
		if f := s.fset.File(file.FileStart); f != nil {
			f.SetLines([]int{0})
		}
	}
}
