// Package load lists, parses and type-checks Go packages without compiling any of them.
//
// [List] asks the go command for metadata only. A package is then read at one of two depths:
// [Package.ParseAll] for those whose function bodies are needed, and the far cheaper
// [Package.ParseDeclarations] and [Syntax.Prune] for the rest. Scheduling is left to the caller.
package load

import (
	"go/types"
	"slices"
)

// A Graph is the packages that some patterns name, with everything that they import.
type Graph struct {
	// Packages has every import before its importers. An import that closes a cycle is left out.
	Packages []*Package
	// Named are the packages that the patterns match, sorted by ID.
	Named []*Package
	// Problems are those of the patterns themselves, such as one that matches nothing.
	Problems []Problem
	// Toolchain describes the go command that listed the packages.
	Toolchain Toolchain
}

// NamedFiles is the path of the package that the go command makes of .go files on the command line.
const NamedFiles = "command-line-arguments"

// A Package is what the go command knows about a package before it is parsed.
type Package struct {
	// ID is unique in a graph. It differs from Path for a package rebuilt for a test.
	ID    string
	Path  string
	Name  string
	Dir   string
	Files []string // absolute; those that import "C" are included

	// Imports is keyed by the path as the source spells it.
	Imports map[string]*Package
	// Deps holds the values of Imports, sorted by ID.
	Deps []*Package

	Module    *Module // nil in the standard library and in GOPATH mode
	GoVersion string  // the language version, as "go1.24", or "" for the newest
	Standard  bool
	Cgo       bool
	ForTest   bool

	// Own marks the user's code: see [markOwn].
	Own bool
	// Root is the directory of the module, or in GOPATH mode of the repository, of an own package.
	Root string

	// Problem is why the go command could not load the package.
	Problem *Problem

	gopathSrc string
	sizes     types.Sizes
	lister    *lister
}

// A Module is the module that provides a package.
type Module struct {
	Path      string
	Version   string
	Dir       string
	GoVersion string
	Main      bool
	Replace   *Module
}

// ImportPaths returns the paths of the direct imports, sorted, with any vendor prefix.
func (p *Package) ImportPaths() []string {
	paths := make([]string, len(p.Deps))
	for i, dep := range p.Deps {
		paths[i] = dep.Path
	}
	slices.Sort(paths)
	return paths
}

// Sizes returns the sizes of types on the target architecture.
func (p *Package) Sizes() types.Sizes { return p.sizes }
