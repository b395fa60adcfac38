package fix

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/model"
)

// compiles reports whether a file would type-check with a new text. That finds a goto over a new variable,
// a hidden result, an unused import and whatever else a fix did not think of, also under a driver that
// applies fixes unseen.
func (f *Fixer) compiles(src *Source, text string) bool {
	// The driver's file set and types are shared with other analyzers, so both are made anew.
	fset := token.NewFileSet()
	var files []*ast.File
	for _, file := range f.Pass.Files {
		fset.AddExistingFiles(f.Pass.Fset.File(file.FileStart))
		if file != src.Syntax {
			files = append(files, withoutBodies(file))
		}
	}
	edited, err := parser.ParseFile(fset, src.lines.Name(), text, parser.SkipObjectResolution)
	if err != nil {
		return false
	}
	sound := true
	config := types.Config{
		Importer: importer{f.Pass.Pkg}, Sizes: f.Pass.TypesSizes, GoVersion: f.Pass.Pkg.GoVersion(),
		Error: func(err error) {
			// Without their bodies, the other files have errors of their own.
			if e, ok := errors.AsType[types.Error](err); !ok || edited.FileStart <= e.Pos && e.Pos <= edited.FileEnd {
				sound = false
			}
		},
	}
	_, _ = config.Check(f.Pass.Pkg.Path(), fset, append(files, edited), nil) // config.Error has seen them all
	return sound
}

func withoutBodies(file *ast.File) *ast.File {
	stripped := *file
	stripped.Decls = slices.Clone(file.Decls)
	for i, decl := range file.Decls {
		if decl, ok := decl.(*ast.FuncDecl); ok {
			bodiless := *decl
			bodiless.Body = nil
			stripped.Decls[i] = &bodiless
		}
	}
	return &stripped
}

// An importer yields what a package imports already. Any other import may be one that the module does
// not provide, or may close a cycle.
type importer struct{ from *types.Package }

func (i importer) Import(path string) (*types.Package, error) {
	for _, pkg := range i.from.Imports() {
		if model.Canonical(pkg.Path()) == path {
			return pkg, nil
		}
	}
	return nil, fmt.Errorf("%s does not import %s", i.from.Path(), path)
}
