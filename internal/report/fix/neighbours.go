package fix

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/gofiles"
)

// A Neighbour is a Go file in the package's directory that a pass may not hold: a test, or one that the build
// constraints leave out. It has no types, and its positions are not the pass's.
type Neighbour struct {
	Name string
	// Syntax has as much of the file as parses.
	Syntax *ast.File
	text   []byte
}

// Neighbours returns the files that a fix could break unseen, of those whose text has a word. They come from the disk
// even if the pass holds some, so that every driver offers the same fixes.
func (f *Fixer) Neighbours(src *Source, word string) []*Neighbour {
	if f.neighbours == nil {
		f.neighbours = f.readNeighbours(filepath.Dir(src.lines.Name()))
	}
	var found []*Neighbour
	for _, n := range f.neighbours {
		if !bytes.Contains(n.text, []byte(word)) {
			continue
		}
		if n.Syntax == nil {
			n.Syntax, _ = parser.ParseFile(token.NewFileSet(), n.Name, n.text, parser.SkipObjectResolution)
		}
		found = append(found, n)
	}
	return found
}

// readNeighbours leaves out what it cannot read, which no test run could either.
func (f *Fixer) readNeighbours(dir string) []*Neighbour {
	found := []*Neighbour{}
	paths, _ := gofiles.In(dir)
	for _, path := range paths {
		name := filepath.Base(path)
		loaded := slices.ContainsFunc(f.Pass.Files, func(file *ast.File) bool { return filepath.Base(f.Pass.Fset.File(file.FileStart).Name()) == name })
		if loaded && !ir.IsTestFile(name) {
			continue
		}
		if text, err := os.ReadFile(path); err == nil {
			found = append(found, &Neighbour{Name: name, text: text})
		}
	}
	return found
}
