package lower

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"
)

// createImports creates the packages that one imports, with only the members that it names. Left to itself, ssa
// makes a function for each of the thousands of methods in an API package, for each importer anew. It takes the
// members from a file if it is given one, and for a constant's name goes by the object that this is said to define.
func createImports(prog *ssa.Program, pkg *types.Package, info *types.Info) {
	names, seen := map[*types.Package][]*ast.Ident{}, map[types.Object]bool{}
	defs := &types.Info{Defs: map[*ast.Ident]types.Object{}}
	for _, obj := range info.Uses {
		if from := obj.Pkg(); from != nil && from != pkg && from != types.Unsafe && obj.Parent() == from.Scope() && !seen[obj] {
			name := ast.NewIdent(obj.Name())
			names[from], defs.Defs[name], seen[obj] = append(names[from], name), obj, true
		}
	}
	for _, imported := range pkg.Imports() {
		decl := &ast.GenDecl{Tok: token.CONST, Specs: []ast.Spec{&ast.ValueSpec{Names: names[imported]}}}
		prog.CreatePackage(imported, []*ast.File{{Decls: []ast.Decl{decl}}}, defs, true)
	}
}
