// Package boilerplate tells the function bodies that generators write by the thousand, and that are either modelled
// or have nothing to do with status.
package boilerplate

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"
)

// Without returns a file without those bodies. It does not change the file.
func Without(fset *token.FileSet, f *ast.File) *ast.File {
	name := fset.File(f.FileStart).Name()
	bulk := ast.IsGenerated(f) &&
		(strings.HasSuffix(name, ".pb.go") || strings.Contains(name, "openapi") || strings.HasSuffix(name, "conversion.go"))
	trimmed := f
	for i, decl := range f.Decls {
		fn, ok := decl.(*ast.FuncDecl)
		if !ok || fn.Name.Name == "init" || !bulk && (fn.Recv == nil || !isCopyMethod(fn.Name.Name)) {
			continue
		}
		if trimmed == f {
			clone := *f
			clone.Decls = slices.Clone(f.Decls)
			trimmed = &clone
		}
		bodiless := *fn
		bodiless.Body = nil
		trimmed.Decls[i] = &bodiless
	}
	return trimmed
}

func isCopyMethod(name string) bool {
	return name == "DeepCopy" || name == "DeepCopyInto" || name == "DeepCopyObject"
}
