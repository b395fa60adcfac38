package load

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"os"
	"slices"
	"sync"

	"github.com/reconcilelint/reconcilelint/internal/engine/boilerplate"
	"github.com/reconcilelint/reconcilelint/internal/gofiles"
)

// A Digest identifies the contents of a file, or of all the files of a package.
type Digest [sha256.Size]byte

// Syntax is a parsed package.
type Syntax struct {
	Files []*ast.File
	// Text is the source of each file, if the package was parsed whole.
	Text map[string][]byte
	// Needs are the imports whose types must be known to check it.
	Needs []*Package
	// Digest is that of the text that was parsed. It differs from [Package.Digest] if a file was
	// saved in between.
	Digest   Digest
	Problems []Problem

	pkg    *Package
	fset   *token.FileSet
	bodies bool
}

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// eachFile reads the files in turn, and returns the digest of them all. The text is valid only
// during the call of use.
func eachFile(names []string, use func(name string, text []byte)) (Digest, error) {
	buf := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(buf)
	all := sha256.New()
	for _, name := range names {
		f, err := os.Open(name)
		if err != nil {
			return Digest{}, err
		}
		buf.Reset()
		_, err = buf.ReadFrom(f)
		if err := errors.Join(err, f.Close()); err != nil {
			return Digest{}, err
		}
		all.Write(fmt.Appendf(nil, "%q %d\n", name, buf.Len()))
		all.Write(buf.Bytes())
		use(name, buf.Bytes())
	}
	return Digest(all.Sum(nil)), nil
}

// Digest hashes the names and contents of the package's files.
func (p *Package) Digest() (Digest, error) {
	return eachFile(p.Files, func(string, []byte) {})
}

// DigestNeighbours hashes the other Go files in the package's directory: its tests, and those that the build
// constraints leave out.
func (p *Package) DigestNeighbours() (Digest, error) {
	names, err := gofiles.In(p.Dir)
	if err != nil {
		return Digest{}, err
	}
	names = slices.DeleteFunc(names, func(name string) bool { return slices.Contains(p.Files, name) })
	return eachFile(names, func(string, []byte) {})
}

// ParseAll parses the package with its comments and function bodies. One that uses cgo is first run
// through it, since Go code that calls C has no types otherwise. A dependency is spared the bodies that are never lowered.
func (p *Package) ParseAll(ctx context.Context, fset *token.FileSet) *Syntax {
	s := &Syntax{Text: map[string][]byte{}, Needs: p.Deps, pkg: p, fset: fset, bodies: true}
	names := p.Files
	if p.Cgo {
		var err error
		if names, err = p.cgoOutput(ctx); err != nil {
			s.Problems = []Problem{{Message: err.Error()}}
			return s
		}
	}
	s.read(names, func(name string, text []byte) {
		s.Text[name] = bytes.Clone(text)
		s.parse(name, text, parser.ParseComments)
	})
	if !p.Own {
		for i, file := range s.Files {
			s.Files[i] = boilerplate.Without(fset, file)
		}
	}
	if p.Cgo {
		s.read(p.Files, func(string, []byte) {}) // the digest is that of cgo's input
	}
	return s
}

// ParseDeclarations parses only what importers see: no comments, and nothing inside function bodies
// and composite literals.
func (p *Package) ParseDeclarations(fset *token.FileSet) *Syntax {
	s := &Syntax{Needs: p.Deps, pkg: p, fset: fset}
	buf := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(buf)
	s.read(p.Files, func(name string, text []byte) {
		buf.Reset()
		buf.Grow(len(text))
		s.parse(name, strip(buf.AvailableBuffer(), text), 0)
	})
	return s
}

func (s *Syntax) read(names []string, use func(name string, text []byte)) {
	var err error
	if s.Digest, err = eachFile(names, use); err != nil {
		s.Problems = append(s.Problems, Problem{Message: err.Error()})
	}
}

func (s *Syntax) parse(name string, text []byte, mode parser.Mode) {
	file, err := parser.ParseFile(s.fset, name, text, mode|parser.SkipObjectResolution)
	if file != nil {
		s.Files = append(s.Files, file)
	}
	if list, ok := errors.AsType[scanner.ErrorList](err); ok {
		for _, e := range list {
			s.Problems = append(s.Problems, Problem{At: e.Pos, Message: e.Msg})
		}
	} else if err != nil {
		s.Problems = append(s.Problems, Problem{Message: err.Error()})
	}
}

// cgoOutput returns the files that the compiler would be given. Without -deps, the go command runs
// cgo for this package and compiles nothing.
func (p *Package) cgoOutput(ctx context.Context) ([]string, error) {
	flags := []string{"-compiled", "-json=ImportPath,Dir,CompiledGoFiles,Error"}
	if p.ForTest {
		flags = append(flags, "-test")
	}
	patterns := []string{p.Path}
	if p.Path == NamedFiles {
		patterns = p.Files
	}
	all, err := p.lister.list(ctx, flags, patterns)
	if err != nil {
		return nil, fmt.Errorf("running cgo on %s: %w", p.Path, err)
	}
	i := slices.IndexFunc(all, func(l *listed) bool { return l.ImportPath == p.ID })
	switch {
	case i >= 0 && all[i].Error != nil:
		return nil, fmt.Errorf("running cgo on %s: %s", p.Path, bytes.TrimSpace([]byte(all[i].Error.Err)))
	case i < 0 || len(all[i].CompiledGoFiles) == 0:
		return nil, fmt.Errorf("cgo gave no output for %s; run go build on it to see why", p.Path)
	}
	return absolute(all[i].Dir, all[i].CompiledGoFiles), nil
}
