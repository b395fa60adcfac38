// Package fix writes the suggested fixes. The engine says what is wrong and where; this package
// works on syntax and types, and copies what it adds from the project's own code.
//
// Every method returns one fix or none. A fix lies in the file of its finding, because golangci-lint
// drops other edits, and is formatted and has its imports, because gopls sees to neither. Two
// findings with one mend get the very same edits, which every driver makes once.
package fix

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/engine/sideeffect"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/settings"
)

// A Mender writes the fixes for one package. It does no work until one is asked for, and is not safe
// for concurrent use.
type Mender struct {
	pass     *analysis.Pass
	info     *types.Info
	engine   *trace.Package
	settings *settings.Settings

	sources map[*ast.File]*source
	checker *sideeffect.Checker
	callees map[*ast.FuncDecl][]*ast.FuncDecl
	// exits holds the fix for each return, which many paths may share.
	exits map[token.Pos][]analysis.SuggestedFix
}

// New returns a Mender for the package that the engine's result is about. The pass is a rule's.
func New(pass *analysis.Pass, engine *trace.Package) *Mender {
	return &Mender{
		pass: pass, info: pass.TypesInfo, engine: engine, settings: pass.ResultOf[settings.Analyzer].(*settings.Settings),
		sources: map[*ast.File]*source{}, callees: map[*ast.FuncDecl][]*ast.FuncDecl{},
		exits: map[token.Pos][]analysis.SuggestedFix{},
	}
}
