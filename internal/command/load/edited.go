package load

import (
	"context"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strconv"
)

// ParseEdited is like [Package.ParseAll], with new text for some files, by name. The new text may only
// import what the package does already, since the go command has listed the files on disk.
func (p *Package) ParseEdited(ctx context.Context, fset *token.FileSet, edited map[string][]byte) *Syntax {
	s := p.ParseAll(ctx, fset)
	for _, name := range p.Files {
		if text, ok := edited[name]; ok {
			s.Files = slices.DeleteFunc(s.Files, func(f *ast.File) bool { return fset.File(f.FileStart).Name() == name })
			s.Text[name] = text
			s.parse(name, text, parser.ParseComments)
		}
	}
	for _, file := range s.Files {
		for _, spec := range file.Imports {
			if path, _ := strconv.Unquote(spec.Path.Value); p.Imports[path] == nil {
				s.Problems = append(s.Problems, Problem{At: fset.Position(spec.Pos()), Message: fmt.Sprintf("%s is a new dependency of the package", path)})
			}
		}
	}
	return s
}
