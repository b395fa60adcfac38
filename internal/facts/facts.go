// Package facts lowers the packages that matter and carries them to their importers.
package facts

import (
	"go/ast"

	"golang.org/x/tools/go/analysis"
)

// Analyzer must run on every package, dependencies first. It looks at function bodies and
// pass.TypesInfo only where [Matters] holds.
var Analyzer = &analysis.Analyzer{
	Name: "reconcilefacts",
	Doc:  "summarize what functions do to Kubernetes status",
	Run:  func(*analysis.Pass) (any, error) { return nil, nil },
}

// MayMatter is the part of [Matters] that needs no source: where it is false, so is that.
func MayMatter(path string, own bool, imports []string) bool { return own }

// Matters reports whether the function bodies of a package are needed. It reads only imports and
// declarations.
func Matters(path string, own bool, files []*ast.File) bool { return own }
